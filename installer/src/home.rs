//! The one folder that holds all of Tabhand's state.

use std::env;
use std::path::{self, Path, PathBuf};

use crate::Error;

#[derive(Debug, Clone)]
pub struct Home(PathBuf);

impl Home {
    /// `TABHAND_HOME`; else the home that this program was installed into; else `~/.tabhand`.
    ///
    /// A browser passes the relay none of the installing shell's variables, and MCP clients strip the `XDG_*` ones.
    /// So nothing else in the environment may matter.
    pub fn locate() -> Result<Self, Error> {
        let named = env::var_os("TABHAND_HOME").and_then(|named| path::absolute(named).ok());
        let root = named.or_else(Self::around_this_program).or_else(|| Some(env::home_dir()?.join(".tabhand")));
        root.map(Self).ok_or(Error::NoHome)
    }

    pub fn at(root: PathBuf) -> Self {
        Self(root)
    }

    fn around_this_program() -> Option<PathBuf> {
        let program = env::current_exe().ok()?;
        let home = Self(program.parent()?.parent()?.to_owned());
        (home.program() == program && home.is_installed()).then_some(home.0)
    }

    pub fn root(&self) -> &Path {
        &self.0
    }

    pub fn extension(&self) -> PathBuf {
        self.0.join("extension")
    }

    /// The copy of the binary that browsers start.
    pub fn program(&self) -> PathBuf {
        self.programs().join(format!("tabhand{}", env::consts::EXE_SUFFIX))
    }

    pub(crate) fn programs(&self) -> PathBuf {
        self.0.join("bin")
    }

    pub fn sockets(&self) -> PathBuf {
        self.0.join("run")
    }

    pub(crate) fn receipt(&self) -> PathBuf {
        self.0.join("installed.json")
    }

    /// An empty file that says that a person's own browser has connected at some time.
    pub fn connection_mark(&self) -> PathBuf {
        self.0.join("has-connected")
    }

    /// What is locked on Windows, which cannot lock a folder.
    pub(crate) fn lock(&self) -> PathBuf {
        self.0.join("install.lock")
    }

    /// Copies of MCP clients' settings from before they were changed.
    pub(crate) fn backups(&self) -> PathBuf {
        self.0.join("backups")
    }

    /// What only `uninstall --purge` removes. It goes by name, because `TABHAND_HOME` may be a folder with other uses.
    pub(crate) fn data(&self) -> Vec<PathBuf> {
        vec![self.logs(), self.backups(), self.sockets(), self.profiles(), self.outputs(), self.http_token()]
    }

    /// What no agent may read or write.
    pub fn shielded(&self) -> impl Iterator<Item = PathBuf> {
        let data = self.data().into_iter().filter(|path| *path != self.logs());
        data.chain([self.extension(), self.programs(), self.receipt(), self.host_manifest()])
    }

    /// Those of launched browsers.
    pub fn profiles(&self) -> PathBuf {
        self.0.join("profiles")
    }

    /// The lists of the files that may be evicted from output folders.
    pub fn outputs(&self) -> PathBuf {
        self.0.join("outputs")
    }

    pub fn http_token(&self) -> PathBuf {
        self.0.join("http-token")
    }

    /// The manifest that the Windows registry points at. Elsewhere each browser gets a copy.
    pub fn host_manifest(&self) -> PathBuf {
        self.0.join(format!("{}.json", tabhand_protocol::HOST_NAME))
    }

    pub fn logs(&self) -> PathBuf {
        self.0.join("logs")
    }

    pub fn is_installed(&self) -> bool {
        self.host_manifest().is_file()
    }
}
