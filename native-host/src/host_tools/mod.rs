//! The one way in for every caller, and the tools that the host answers by itself.

use std::time::Instant;

use tabhand_protocol::{Failure, Operation, clip};

use crate::calls::{Agent, Caller, Common, JsonObject, arguments, transcript};
use crate::config::ImageResponses;
use crate::reply::Answer;

/// Runs one tool call, here or in a browser.
pub async fn dispatch(agent: &Agent, caller: &dyn Caller, name: &str, arguments: JsonObject) -> Answer {
    let (Common { config, secrets, .. }, started) = (&*agent.common, Instant::now());
    let transcript = agent.transcript.as_ref().map(|transcript| (transcript, arguments.clone()));
    let mut answer = run(agent, caller, name, arguments).await.unwrap_or_else(|failure| Answer::failed(&failure));
    let tool = config.tools().find(|tool| tool.name == name).map(|tool| tool.name);
    tracing::info!(tool, error = answer.error, ms = started.elapsed().as_millis(), "call");

    if config.image_responses == ImageResponses::Omit && !std::mem::take(&mut answer.images).is_empty() {
        answer.text += "\n(The image was left out, by --image-responses omit. `filename` saves it.)";
    }
    if let Some((transcript, arguments)) = transcript {
        let arguments = transcript::masked(arguments.into(), &|text| secrets.hide(text));
        transcript.add(&agent.workspace(caller).await, &secrets.hide(name), &arguments, &answer);
    }
    answer
}

async fn run(agent: &Agent, caller: &dyn Caller, name: &str, arguments: JsonObject) -> Result<Answer, Failure> {
    let config = &agent.common.config;
    let (steps, batch) = arguments::parse(name, arguments, &config.tools().collect::<Vec<_>>())?;
    for (index, step) in steps.iter().enumerate() {
        let text = match step.operation {
            Operation::GetConfig(_) | Operation::Shutdown(_) if batch => {
                return Err(Failure::argument(format!("steps[{index}].tool"), "cannot be part of a batch"));
            }
            Operation::GetConfig(_) => clip(&config.describe(), config.limits().reply_chars - 20),
            Operation::Shutdown(_) => agent.shut_down_browser(caller).await?.into(),
            _ => continue,
        };
        return Ok(Answer { text: format!("### Result\n{text}"), ..Answer::default() });
    }
    agent.call(steps, batch, caller).await
}
