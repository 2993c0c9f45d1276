//! The tools that the server answers by itself.

use rmcp::RoleServer;
use rmcp::service::RequestContext;
use tabhand_protocol::{Failure, Operation, clip};

use super::Server;
use super::arguments::Asked;
use crate::reply::Answer;

impl Server {
    /// `None` if the steps are for a browser.
    pub(super) async fn answer_alone(
        &self,
        steps: &[Asked],
        batch: bool,
        context: &RequestContext<RoleServer>,
    ) -> Result<Option<Answer>, Failure> {
        let is_own = |step: &Asked| matches!(step.operation, Operation::GetConfig(_) | Operation::Shutdown(_));
        let Some(index) = steps.iter().position(is_own) else { return Ok(None) };
        let text = match (&steps[index].operation, &self.launcher) {
            _ if batch => return Err(Failure::argument(format!("steps[{index}].tool"), "cannot be part of a batch")),
            (Operation::Shutdown(_), Some(launcher)) => self.shut_down(launcher, context).await.into(),
            (Operation::Shutdown(_), None) => {
                return Err(Failure::Unsupported { why: "Tabhand did not launch this browser.".into() });
            }
            _ => clip(&self.config.describe(), self.config.limits().reply_chars - 20),
        };
        Ok(Some(Answer { text: format!("### Result\n{text}"), ..Answer::default() }))
    }
}
