//! `--storage-state`: the cookies, localStorage and IndexedDB that a launched browser starts with.

use std::path::Path;

use tabhand_protocol::args::{Nothing, SetStorageState, Tabs, TabsAction};
use tabhand_protocol::{Failure, Hello, Limits, Operation, Outcome, Request, Setup, Step, Stored};

use super::link::Link;
use crate::output::formats::storage_state;

pub struct InitialState(SetStorageState);

impl InitialState {
    pub fn read(file: &Path) -> Result<Self, Failure> {
        Ok(Self(SetStorageState { filename: String::new(), state: storage_state::read(file)? }))
    }

    /// Restores the state as an agent of its own, to which the real one's tab limit, origin lists and scripts do not
    /// apply, and which leaves it no tab, ref or event.
    pub async fn restore(self, relay: &Path, timeout_ms: u32) -> Result<(), Failure> {
        let failed = |failure: Failure| {
            let why = format!("--storage-state could not be applied: {failure}");
            Failure::LaunchFailed { why: why.trim_end_matches('.').to_owned() }
        };
        let agent = uuid::Uuid::new_v4().simple().to_string();
        let hello =
            Hello { agent, name: "Tabhand".into(), folder: String::new(), network: None, setup: Setup::default() };
        let link = Link::open(relay, hello).await.map_err(|_| failed(Failure::LinkLost))?;
        // Also when the call that launched the browser is cancelled.
        scopeguard::defer!(link.hang_up());

        if let passkeys @ 1.. = self.0.state.passkeys.len() {
            tracing::warn!(passkeys, "left out of --storage-state: passkeys are not restored");
        }
        let new_tab = Operation::Tabs(Tabs { action: TabsAction::New, ..Tabs::default() });
        let steps = [new_tab, Operation::SetStorageState(self.0), Operation::Close(Nothing {})];
        let request = Request {
            steps: steps.map(|operation| Step { operation, tab: None }).into(),
            batch: true,
            limits: Limits { action: timeout_ms, navigation: timeout_ms, ..Limits::default() },
            ..Request::default()
        };
        for result in super::call::exchange(&link, request, None).await.map_err(failed)?.results {
            if let Outcome::Stored(Stored::Restored { cookies, items, skipped, refused, databases, .. }) =
                result.map_err(failed)?
            {
                tracing::info!(cookies, items, databases, "applied --storage-state");
                let (origins, cookies) = (skipped.len(), refused.len());
                if origins + cookies > 0 {
                    let why = "expired or invalid cookies, and origins that are not http or https";
                    tracing::warn!(cookies, origins, "left out of --storage-state: {why}");
                }
            }
        }
        Ok(())
    }
}
