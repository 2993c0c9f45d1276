//! The agent's own JavaScript. It runs in a page's main world, never in one that has `chrome.*`.

use tabhand_protocol::args::Evaluate;
use tabhand_protocol::mask::masked;
use tabhand_protocol::{Failure, Level, Outcome, Quoted};

use super::read::wait_ms;
use crate::access::{self, GrantedTab, Undo};
use crate::agents::Purpose;
use crate::consent::Site;
use crate::debugger::{Frame, Full, cdp};
use crate::page::{Cause, Handle, frames, handles, settle, stop_script, targets};
use crate::platform::{Deadline, Result, chrome, clock};

/// The least time that a script gets, unless it says otherwise.
const SCRIPT_MS: u32 = 30_000;

/// A page that cannot answer in this time is still running the script.
const STUCK_MS: f64 = 2000.0;

/// What stack traces call the agent's script.
const NAME: &str = "agent-script";

/// Only an expression can be given a timeout, and it takes no arguments. So the element waits for it on the window.
const LEAVE: &str = "function () { window[Symbol.for('element')] = this }";
const TAKE: &str = "[window[Symbol.for('element')], delete window[Symbol.for('element')]][0]";

const RUNNER: &str = include_str!("../../../extension/page/evaluate.js");

pub async fn evaluate(tab: &GrantedTab<Full>, request: &Evaluate) -> Result<Outcome> {
    let asked = request.time.map(wait_ms).transpose()?;
    let ms = asked.map_or(tab.call().limits.action.max(SCRIPT_MS), |ms| (ms as u32).max(1));
    let target = targets::resolve_checked(tab, request.target.as_deref()).await?;
    let frame = match &target {
        Some(element) => element.frame.clone(),
        None => frames::page(tab).await?,
    };
    let no_scripts = || Failure::unsupported("That frame runs no scripts.");
    let (world, origin) = tab.state().main_world(&frame).ok_or_else(no_scripts)?;
    // A blank page has the origin of whichever frame opened it.
    if frame.parent.is_some() || (frame.url.starts_with("about:") && origin.starts_with("http")) {
        access::require(tab.call(), tab.id(), site_of(&frame, &origin)?, Purpose::Frame, Level::Full).await?;
    }
    if let Some(target) = &target {
        let backend_node_id = handles::describe(tab, &frame, target.id).await?.backend_node_id;
        let resolved = tab
            .send(
                &frame.session,
                cdp::ResolveNode { backend_node_id, execution_context_id: world.id, object_group: None },
            )
            .await?;
        let element = Handle::new(tab, &frame.session, resolved.object.object_id);
        let leave =
            cdp::CallOn { function_declaration: LEAVE, object_id: element.object.clone(), ..Default::default() };
        tab.send(&frame.session, leave).await?;
    }

    let command = cdp::RunScript {
        expression: format!(
            "((element) => ((given, run) => run(given, element))((\n{}\n), {}))({})\n//# sourceURL={NAME}\n",
            chrome::expression(&request.function),
            chrome::expression(RUNNER),
            if target.is_some() { TAKE } else { "" }
        ),
        unique_context_id: world.unique,
        timeout: ms,
        await_promise: true,
        return_by_value: true,
    };
    let needs_stopper = stop_script::may_loop_later(&request.function);
    let stopper = if needs_stopper { Some(stop_script::prepare(tab, &frame.session).await?) } else { None };
    let deadline = Deadline::after(ms);
    let evaluated =
        match settle::after_in(tab, Some(&frame), Cause::Script, tab.send_within(&frame.session, command, ms.into()))
            .await
        {
            // The browser tells of a script that it has stopped as an internal error.
            Err(Failure::Stuck { .. } | Failure::Browser { .. }) if deadline.has_passed() => {
                return Err(overdue(tab, &frame, stopper, ms).await);
            }
            other => other?,
        };
    if let Some(exception) = evaluated.exception_details {
        let thrown = exception.describe();
        let at = position(&exception, request.function.lines().count());
        return Err(Failure::Script {
            error: Quoted::new(masked(thrown.split("\n    at ").next().unwrap_or(&thrown))),
            at,
        });
    }
    let json = evaluated.result.value.as_str().map(str::to_owned);
    let size = json.as_ref().filter(|_| request.filename.is_none()).map_or(0, String::len);
    tab.call().report().spent += size.min(tab.call().step_room());
    Ok(Outcome::Value { json })
}

/// Stops a script that still blocks its page, and says how things stand.
async fn overdue(tab: &GrantedTab<Full>, frame: &Frame, stopper: Option<Undo>, ms: u32) -> Failure {
    let is_blocked = clock::within(STUCK_MS, frames::ping(tab, frame)).await.is_none();
    match !is_blocked || (stopper.is_some() && stop_script::stop(tab, &frame.session).await) {
        true => Failure::timeout("the script to return", ms),
        false => Failure::Stuck { ms },
    }
}

/// Where in the agent's own `lines` the exception came from. They begin on the second line of what was run.
fn position(exception: &cdp::Exception, lines: usize) -> Option<(u32, u32)> {
    let description = &exception.exception.description;
    let frames = description.split(NAME).skip(1).filter_map(|frame| {
        let mut numbers = frame.split([':', ')', '\n']).skip(1).map(str::parse::<u32>);
        Some((numbers.next()?.ok()?.checked_sub(1)?, numbers.next()?.ok()?))
    });
    // An error in its syntax has no stack.
    let unparsed = (exception.text == "Uncaught").then_some((exception.line_number, exception.column_number + 1));
    frames.chain(unparsed).find(|(line, _)| (1..=lines).contains(&(*line as usize)))
}

/// The site whose data a frame's scripts can reach. A sandboxed frame has no origin, and counts as where it is from.
fn site_of(frame: &Frame, origin: &str) -> Result<Site> {
    let addresses = [origin, &frame.url].into_iter().chain(frame.owners().map(|(parent, _)| parent.url.as_str()));
    let mut sites = addresses.filter_map(|address| Site::of(address).ok());
    sites.find(|site| !site.is_blank()).ok_or(Failure::Restricted { what: "frames that have no site".into() })
}
