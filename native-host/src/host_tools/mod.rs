//! The one way in for every caller, and the tools that the host answers by itself.

use std::time::Instant;

use tabhand_protocol::{Failure, Image, Operation, Outcome, Reply, clip};

use crate::calls::{Agent, Caller, Common, JsonObject, arguments, transcript};
use crate::config::ImageResponses;
use crate::output::{Done, Report, reply};

/// What a caller gets, as data and in words. No listed secret is in either.
pub struct Answer {
    /// An error if the call never reached a browser, or no reply came.
    pub report: Result<Report, Failure>,
    pub text: String,
    /// Those that go with the text.
    pub images: Vec<Image>,
}

impl Answer {
    pub fn failure(&self) -> Option<&Failure> {
        self.report.as_ref().map_or_else(Some, Report::failure)
    }
}

/// Runs one tool call, here or in a browser.
pub async fn dispatch(agent: &Agent, caller: &dyn Caller, name: &str, arguments: JsonObject) -> Answer {
    let (Common { config, secrets, .. }, started) = (&*agent.common, Instant::now());
    let transcript = agent.transcript.as_ref().map(|transcript| (transcript, arguments.clone()));
    let report = run(agent, caller, name, arguments).await.map_err(|failure| secrets.hide_in(failure));

    // A step's own arguments come back in some words.
    let mut sections = reply::sections(&report, config, secrets);
    sections.iter_mut().for_each(|(_, text)| *text = secrets.hide(text));
    let text = reply::within_budget(sections, config.limits().reply_chars);
    let mut answer = Answer { images: report.iter().flat_map(Report::images).cloned().collect(), text, report };
    if config.image_responses == ImageResponses::Omit && !std::mem::take(&mut answer.images).is_empty() {
        answer.text += "\n(The image was left out, by --image-responses omit. `filename` saves it.)";
    }

    let tool = config.tools().find(|tool| tool.name == name).map(|tool| tool.name);
    tracing::info!(tool, error = answer.failure().map(Failure::code), ms = started.elapsed().as_millis(), "call");
    if let Some((transcript, arguments)) = transcript {
        let arguments = transcript::masked(arguments.into(), &|text| secrets.hide(text));
        transcript.add(&agent.workspace(caller).await, &secrets.hide(name), &arguments, &answer.text, &answer.images);
    }
    answer
}

async fn run(agent: &Agent, caller: &dyn Caller, name: &str, arguments: JsonObject) -> Result<Report, Failure> {
    let Common { config, secrets, .. } = &*agent.common;
    let (steps, batch) = arguments::parse(name, arguments, &config.tools().collect::<Vec<_>>())?;
    for (index, step) in steps.iter().enumerate() {
        let text = match step.operation {
            Operation::GetConfig(_) | Operation::Shutdown(_) if batch => {
                return Err(Failure::argument(format!("steps[{index}].tool"), "cannot be part of a batch"));
            }
            Operation::GetConfig(_) => clip(&secrets.hide(&config.describe()), config.limits().reply_chars - 20),
            Operation::Shutdown(_) => agent.shut_down_browser(caller).await?.into(),
            _ => continue,
        };
        let results = vec![Ok(Done::Told(Outcome::Lines { text }))];
        let (operations, no_tabs) = (vec![step.operation.clone()], Box::new(|_| String::new()));
        return Ok(Report::new(operations, false, results, Reply::default(), no_tabs));
    }
    agent.call(steps, batch, caller).await
}
