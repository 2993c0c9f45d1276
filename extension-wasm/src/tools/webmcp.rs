//! The tools that a page offers through WebMCP.

use tabhand_protocol::args::{CallPageTool, Nothing};
use tabhand_protocol::{Failure, Level, Outcome, PageTool, Quoted, Shortfall, listed};

use crate::access::{Cleanup, GrantedTab};
use crate::debugger::{Act, News, cdp, probe};
use crate::features::tab_state;
use crate::page::{Cause, frames, settle, snapshot};
use crate::platform::{Result, clock};

/// The least time that a page's tool gets.
const CALL_MS: u32 = 30_000;

/// The tools of the frames in which the agent has `level`.
async fn offered(tab: &GrantedTab, level: Level) -> Result<Vec<PageTool>> {
    let has_feature = tab.ask(&*frames::page(tab).await?, probe::HasModelContext {}).await?;
    match tab.send(&None, cdp::WatchPageTools {}).await {
        Ok(_) if has_feature => {}
        Ok(_) | Err(Failure::Browser { .. }) => {
            let why = "This browser lacks WebMCP on this page. It needs a secure page, and a Chrome that has the feature \
                       switched on (chrome://flags/#enable-webmcp-testing).";
            return Err(Failure::Unsupported { why: why.into() });
        }
        Err(failure) => return Err(failure),
    }
    let (state, tab_state) = (tab.state(), tab_state::of(tab));
    if state.page_tools.has_refused {
        snapshot::tell_shortfall(tab, Shortfall::PageTools);
    }
    let may = |tool: &&PageTool| state.site_of_frame(&tool.frame_id).is_some_and(|site| tab_state.may(level, &site));
    Ok(state.page_tools.offered.iter().filter(may).cloned().collect())
}

pub async fn list(tab: &GrantedTab, _: &Nothing) -> Result<Outcome> {
    Ok(Outcome::PageTools(offered(tab, Level::Look).await?))
}

/// Cancels a call of a page's tool, unless that has been answered.
struct Invocation<'a>(&'a GrantedTab, Option<String>);

impl Drop for Invocation<'_> {
    fn drop(&mut self) {
        self.1.take().into_iter().for_each(|invocation_id| self.0.clean_up(Cleanup::PageTool(invocation_id)));
    }
}

pub async fn call(tab: &GrantedTab<Act>, request: &CallPageTool) -> Result<Outcome> {
    let tools = offered(tab, Level::Act).await?;
    let tool = tools.iter().find(|tool| tool.name == request.name).ok_or_else(|| {
        let names: Vec<_> = tools.iter().take(20).map(|tool| Quoted::new(&tool.name)).collect();
        let advice = if names.is_empty() { "It offers none.".into() } else { format!("It offers {}.", listed(&names)) };
        Failure::Missing { what: format!("tool {} on the page", Quoted::new(&request.name)), advice }
    })?;
    let input = request.input.clone().unwrap_or_default().into();
    let command = cdp::InvokePageTool { frame_id: tool.frame_id.clone(), tool_name: tool.name.clone(), input };
    let ms = tab.call().limits.action.max(CALL_MS);
    let top = frames::page(tab).await?;
    let answer = settle::after_in(tab, Some(&top), Cause::Any, async {
        let mut invocation = Invocation(tab, Some(tab.send(&None, command).await?.invocation_id));
        tab.call().note_input();
        let commits = tab.state().commits;
        let answered = clock::until(|| {
            let is_it = |news: &mut News| Some(&news.invocation_id) == invocation.1.as_ref();
            let answer = tab.state_mut().page_tools.answers.extract_if(.., is_it).next();
            let moved_on = (tab.state().commits != commits).then_some(Ok(None));
            tab.usable().err().map(Err).or(answer.map(|answer| Ok(Some(answer)))).or(moved_on)
        });
        let answer =
            clock::within(ms.into(), answered).await.ok_or(Failure::timeout("the page's tool to answer", ms))??;
        invocation.1 = None;
        Ok(answer)
    });
    match answer.await? {
        None => Ok(Outcome::Value { json: None }),
        Some(answer) if answer.status == "Completed" => Ok(Outcome::Value { json: Some(answer.output.to_string()) }),
        Some(News { error_text, exception, status, .. }) => {
            let why =
                [exception.description, error_text, status].into_iter().find(|why| !why.is_empty()).unwrap_or_default();
            Err(Failure::PageTool { error: Quoted::new(why.split("\n    at ").next().unwrap_or_default()) })
        }
    }
}
