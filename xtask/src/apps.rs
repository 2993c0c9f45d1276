//! Installs real applications into `target/apps`, and runs the jobs of `tests/tests/apps` in them.

use anyhow::{Context, Result, ensure};

use crate::locate::on_path;
use crate::run::{command, run, workspace};
use crate::{lint, setup};

const GITEA: &str = "gitea=1.25.5";
const JUPYTER: [&str; 2] = ["jupyterlab==4.7.0", "ipykernel==7.4.0"];

/// Each job is done `rounds` times. `filters` choose the applications and libraries.
pub fn test(rounds: &str, filters: &[&str]) -> Result<()> {
    ensure!(cfg!(unix), "the applications are started as on Linux and macOS");
    ensure!(rounds.parse::<u32>().is_ok_and(|rounds| rounds > 0), "--rounds takes a number above 0");
    setup::for_testing()?()?;
    setup::for_running()?;
    install()?;
    // This builds the program with the features that the tests have, so that no dependency is built twice.
    run(lint::linting_cargo().args(["test", "--workspace", "--test", "host", "--no-run"]))?;
    let arguments = ["test", "--workspace", "--test", "apps", "--", "--nocapture"];
    run(lint::linting_cargo().args(arguments).args(filters).env("TABHAND_ROUNDS", rounds))
}

fn install() -> Result<()> {
    let folder = workspace().join("target/apps");
    setup::pinned_node_modules("tests/apps", &folder, "Node-RED and TiddlyWiki")?;
    if !folder.join("gitea/bin/gitea").exists() {
        let conda = setup::conda().context("Install micromamba, so that conda-forge can supply Gitea.")?;
        setup::from_conda_forge(&conda, &folder.join("gitea"), [GITEA.to_owned()])?;
    }
    if !folder.join("jupyter/bin/jupyter-lab").exists() {
        let python = on_path("python3").context("Install Python 3.10 or later, for JupyterLab.")?;
        run(command(python).args(["-m", "venv"]).arg(folder.join("jupyter")))?;
        run(command(folder.join("jupyter/bin/pip")).args(["install", "--quiet"]).args(JUPYTER))?;
    }
    Ok(())
}
