//! Stops a script that blocks its page.
//!
//! An extension may not call `Runtime.terminateExecution`. An evaluation's own timeout ends with its first task, so a
//! loop in a later one must be paused and then ended. For that the JavaScript debugger has to be on beforehand, which
//! can take a large app most of a second.

use crate::Result;
use crate::cdp::{EndPausedScript, PauseScript, Session, SetBreakpoints, StartDebugging, StopDebugging};
use crate::clock::Deadline;
use crate::consent::{COMMAND_MS, Full, GrantedTab};

/// How long a running script is given to pause.
const PAUSING_MS: f64 = 2000.0;

pub struct Brake<'a> {
    tab: &'a GrantedTab<Full>,
    session: &'a Session,
}

/// Whether a script has a loop of its own that it could reach in a later task.
pub fn may_loop_later(source: &str) -> bool {
    let has = |words: &[&str]| source.split(|c: char| !c.is_alphanumeric()).any(|word| words.contains(&word));
    has(&["while", "for"]) && has(&["await", "then", "Promise"])
}

impl<'a> Brake<'a> {
    pub async fn fit(tab: &'a GrantedTab<Full>, session: &'a Session) -> Result<Self> {
        let brake = Self { tab, session };
        // Sent together, so that no `debugger` statement of the page's comes between them.
        futures::try_join!(
            tab.script(session, StartDebugging { max_scripts_cache_size: 0 }, COMMAND_MS),
            tab.script(session, SetBreakpoints { active: false }, COMMAND_MS),
        )?;
        Ok(brake)
    }

    /// Ends the script that is running. False if none could be.
    pub async fn pull(&self) -> bool {
        let (Self { tab, session }, deadline) = (self, Deadline::after(PAUSING_MS));
        if tab.script(session, PauseScript {}, PAUSING_MS).await.is_err() {
            return false;
        }
        while tab.script(session, EndPausedScript { terminate_on_resume: true }, PAUSING_MS).await.is_err() {
            if !deadline.allows_retry().await {
                return false;
            }
        }
        true
    }
}

impl Drop for Brake<'_> {
    fn drop(&mut self) {
        self.tab.undo(self.session, StopDebugging {});
    }
}

#[cfg(test)]
mod tests {
    use super::may_loop_later;

    #[test]
    fn only_a_script_that_waits_and_loops_needs_a_brake() {
        assert!(may_loop_later("async () => { await pause(); while(!ready); }"));
        assert!(may_loop_later("() => fetch('/').then(() => { for (;;); })"));
        assert!(!may_loop_later("() => { for (const row of rows) row.remove() }"));
        assert!(!may_loop_later("async () => (await load()).forEach(format)"));
    }
}
