//! Finds the browser profiles that run, and picks the one that a call goes to.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use futures::future::{BoxFuture, join_all};
use tabhand_installer::Home;
use tabhand_protocol::{Failure, Hello, Quoted, Setup, listed};
use tokio::time::{Instant, sleep};

use super::link::{Link, LinkError};
use super::names::Names;
use crate::socket;

/// How long a call waits for a browser to appear.
const PATIENCE: Duration = Duration::from_secs(4);

/// How long after losing a relay the server looks for its successor. The worker keeps the grants for longer.
const RECONNECTING: Duration = Duration::from_secs(20);

/// How often the folder of relays is listed while waiting.
const POLL: Duration = Duration::from_millis(50);

/// Which browser a call wants.
pub enum Wanted {
    /// The one that the agent last used; else the one that the person last used.
    Any,
    Run(String),
    Profile(String),
}

pub struct Browsers {
    home: Home,
    setup: Setup,
    hello: OnceLock<Hello>,
    links: Mutex<Vec<Arc<Link>>>,
    /// Held while connecting, so that no relay is joined twice.
    scanning: tokio::sync::Mutex<()>,
    names: Mutex<Names>,
}

impl Browsers {
    pub fn new(home: Home, setup: Setup) -> Arc<Self> {
        let (hello, links, scanning, names) = Default::default();
        Arc::new(Self { home, setup, hello, links, scanning, names })
    }

    /// Says who the agent is. The first call decides.
    pub fn introduce(&self, name: impl FnOnce() -> String) {
        self.hello.get_or_init(|| Hello {
            agent: uuid::Uuid::new_v4().simple().to_string(),
            name: name(),
            folder: std::env::current_dir().unwrap_or_default().display().to_string(),
            network: None,
            setup: self.setup.clone(),
        });
    }

    pub fn names(&self) -> MutexGuard<'_, Names> {
        self.names.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn links(&self) -> MutexGuard<'_, Vec<Arc<Link>>> {
        let mut links = self.links.lock().unwrap_or_else(PoisonError::into_inner);
        links.retain(|link| link.is_open());
        links
    }

    pub fn is_running(&self, run: &str) -> bool {
        self.links().iter().any(|link| link.browser.run == run)
    }

    pub async fn reach(self: &Arc<Self>, wanted: &Wanted) -> Result<Arc<Link>, Failure> {
        let deadline = Instant::now() + PATIENCE;
        let last = self.names().last_run();
        let exact = |link: &&Arc<Link>| match wanted {
            Wanted::Any => Some(&link.browser.run) == last.as_ref(),
            Wanted::Run(run) => link.browser.run == *run,
            Wanted::Profile(name) => link.browser.profile.eq_ignore_ascii_case(name),
        };
        if let Some(link) = self.links().iter().find(exact) {
            return Ok(link.clone());
        }
        loop {
            let trouble = self.scan().await;
            let links = self.links().clone();
            let latest = links.iter().max_by(|a, b| a.browser.used_at.total_cmp(&b.browser.used_at));
            let late = Instant::now() >= deadline;
            match (links.iter().find(exact), latest, wanted, trouble) {
                (Some(link), ..) | (_, Some(link), Wanted::Any, _) => return Ok(link.clone()),
                (_, Some(_), Wanted::Run(_), _) if late => return Err(Failure::NoSuchTab),
                (_, Some(_), Wanted::Profile(_), _) => {
                    let names: Vec<_> = links.iter().map(|link| Quoted::new(&link.browser.profile)).collect();
                    return Err(Failure::argument("profile", format!("must be one of {}", listed(&names))));
                }
                (_, None, _, Some(failure)) => return Err(failure),
                _ if late => return Err(Failure::NotConnected { diagnosis: self.missing_link() }),
                _ => sleep(POLL).await,
            }
        }
    }

    /// Joins each relay that is new. Gives the reason if one that runs could not be joined.
    fn scan(self: &Arc<Self>) -> BoxFuture<'_, Option<Failure>> {
        Box::pin(async move {
            let _alone = self.scanning.lock().await;
            let hello = self.hello.get()?;
            let mut entries = match socket::entries(&self.home) {
                Ok(entries) => entries,
                Err(error) => {
                    let diagnosis = format!("Tabhand cannot use its folder {}: {error}.", self.home.root().display());
                    return Some(Failure::NotConnected { diagnosis });
                }
            };
            entries.retain(|entry| !self.links().iter().any(|link| link.entry == *entry));
            let mut trouble = None;
            for opened in join_all(entries.iter().map(|entry| Link::open(entry, hello.clone()))).await {
                match opened {
                    Ok(link) => {
                        tracing::info!("joined a browser");
                        self.links().push(link.clone());
                        tokio::spawn(self.clone().rejoin_when_lost(link));
                    }
                    Err(LinkError::Dead) => {}
                    Err(LinkError::Mismatch(failure)) => trouble = Some(failure),
                    Err(LinkError::Silent) => trouble = Some(Failure::NotConnected { diagnosis: SILENT.into() }),
                }
            }
            trouble
        })
    }

    /// The worker forgets an agent that does not come back, so this cannot wait for the agent's next call.
    async fn rejoin_when_lost(self: Arc<Self>, lost: Arc<Link>) {
        lost.closed().await;
        let deadline = Instant::now() + RECONNECTING;
        while Instant::now() < deadline && !self.links().iter().any(|link| link.browser.run == lost.browser.run) {
            sleep(POLL).await;
            self.scan().await;
        }
    }

    fn missing_link(&self) -> String {
        let extension = self.home.extension();
        let extension = extension.display();
        if !self.home.is_installed() {
            "The native host is not registered with any browser. Ask the person to run `tabhand install` and follow its \
             steps."
                .into()
        } else if self.home.logs().join("relay.log").exists() {
            "No browser is running with the Tabhand extension, though one has been. Ask the person to open their \
             browser, and to check that Tabhand is switched on at chrome://extensions."
                .into()
        } else {
            format!(
                "The native host is registered, but the extension has never connected. Ask the person to open \
                 chrome://extensions, switch on Developer mode, press \"Load unpacked\" and choose {extension}."
            )
        }
    }
}

const SILENT: &str = "A browser is running, but its Tabhand extension does not answer. Ask the person to reload \
                      Tabhand at chrome://extensions.";
