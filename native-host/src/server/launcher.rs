//! An agent's hold on the browser that Tabhand launches for it. The first call that needs the browser starts it.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use rmcp::RoleServer;
use rmcp::service::RequestContext;
use tabhand_protocol::Failure;
use tokio::sync::Mutex;

use super::Server;
use super::browsers::Wanted;
use super::link::Link;
use super::seeding::Seed;
use crate::config::Launched;
use crate::launch::{Lease, Profile, Spec};

/// The roots choose the profile, and with it the logins, for the whole session. So they are worth a longer wait.
const ROOTS_PATIENCE: Duration = Duration::from_secs(10);

pub struct Launcher {
    mode: Launched,
    profile: OnceLock<Profile>,
    /// Locked while the browser starts or ends.
    lease: Mutex<Option<Lease>>,
}

impl Launcher {
    pub fn new(mode: Launched) -> Self {
        Self { mode, profile: OnceLock::new(), lease: Mutex::default() }
    }

    pub fn needs_roots(&self) -> bool {
        self.mode == Launched::OfWorkspace && self.profile.get().is_none()
    }

    pub async fn release(&self) {
        if let Some(lease) = self.lease.lock().await.take() {
            lease.release().await;
        }
    }
}

impl Server {
    async fn profile<'a>(&self, launcher: &'a Launcher, context: &RequestContext<RoleServer>) -> &'a Profile {
        let roots = if launcher.needs_roots() { self.roots.folders(context, ROOTS_PATIENCE).await } else { Vec::new() };
        let workspace = self.config.workspace.clone().or(roots.into_iter().next()).unwrap_or_default();
        launcher.profile.get_or_init(|| Profile::new(&self.home, &launcher.mode, &workspace))
    }

    pub(super) async fn launched_browser(
        &self,
        launcher: &Launcher,
        wanted: &Wanted,
        context: &RequestContext<RoleServer>,
    ) -> Result<Arc<Link>, Failure> {
        let mut held = launcher.lease.lock().await;
        let link = match (self.browsers.any_link().filter(|_| held.is_some()), wanted) {
            (_, Wanted::Profile(_)) => return Err(Failure::argument("profile", "has no use in a launched browser")),
            (Some(link), _) => link,
            (None, _) => {
                let spec = Spec::new(&self.config, self.profile(launcher, context).await.clone())?;
                let seed = self.config.storage_state.as_deref().map(Seed::read).transpose()?;
                self.browsers.tune_to(spec.profile.relay_channel());
                // A browser that has just crashed may still give a lease.
                let (lease, link) = match self.join(&spec).await {
                    Err(Failure::NotConnected { .. }) => self.join(&spec).await,
                    joined => joined,
                }?;
                if let Some(seed) = seed.filter(|_| lease.is_first)
                    && let Err(failure) = seed.plant(&link.entry, spec.timeout_ms).await
                {
                    // The next call must not find it running with half of the state.
                    lease.shut_down().await;
                    self.browsers.hang_up();
                    return Err(failure);
                }
                *held = Some(lease);
                link
            }
        };
        match wanted {
            Wanted::Run(run) if *run != link.browser.run => Err(Failure::NoSuchTab),
            _ => Ok(link),
        }
    }

    async fn join(&self, spec: &Spec) -> Result<(Lease, Arc<Link>), Failure> {
        let lease = Lease::take(&self.home, spec).await?;
        let link = self.browsers.reach(&Wanted::Any).await?.pop().ok_or(Failure::LinkLost)?;
        Ok((lease, link))
    }

    /// Says what was done.
    pub(super) async fn shut_down(&self, launcher: &Launcher, context: &RequestContext<RoleServer>) -> &'static str {
        let mut held = launcher.lease.lock().await;
        let profile = self.profile(launcher, context).await;
        let Some(lease) = Lease::of_running(&self.home, profile).await else {
            return "The browser was not running. The next call starts it.";
        };
        lease.shut_down().await;
        *held = None;
        self.browsers.hang_up();
        match profile.is_throwaway {
            true => "Ended the browser and threw its profile away. The next call starts a new one.",
            false => "Ended the browser. Its profile is kept, without session cookies. The next call starts it again.",
        }
    }
}
