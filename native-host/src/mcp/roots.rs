//! The folders that the MCP client says it works in.
// Roots are deprecated in the stateless revision, but clients still rely on them.
#![allow(deprecated)]

use std::path::{Path, PathBuf};
use std::time::Duration;

use futures::FutureExt;
use futures::future::{BoxFuture, Shared};
use parking_lot::Mutex;
use rmcp::model::{
    CallToolRequestParams, InputRequest, InputRequiredResult, ListRootsRequest, ListRootsResult, ProtocolVersion,
};
use serde::Deserialize;
use tokio::time::{Instant, timeout_at};
use url::Url;

use super::handler::Context;

/// The key of the question in a result, and of its answer in the call that is then made again.
const KEY: &str = "roots";

/// The client's answer, and when it was asked for.
type Asked = (Shared<BoxFuture<'static, Vec<PathBuf>>>, Instant);

#[derive(Default)]
pub struct Roots(Mutex<Option<Asked>>);

impl Roots {
    pub fn were_asked(&self) -> bool {
        self.0.lock().is_some()
    }

    /// In the stateless revision a server sends no requests. It asks in a call's result, and the client calls again with
    /// the answer. This takes that answer from a call, or gives the result that asks for it.
    pub fn question(
        &self,
        call: &CallToolRequestParams,
        context: &Context,
        are_needed: impl FnOnce() -> bool,
    ) -> Option<InputRequiredResult> {
        if !are_offered(context) || !is_stateless(context) {
            return None;
        }
        if call.input_responses.is_some() || call.request_state.is_some() {
            let answer = call.input_responses.as_ref().and_then(|answers| answers.get(KEY));
            let folders = answer.and_then(|answer| ListRootsResult::deserialize(answer).ok()).map(folders_of);
            *self.0.lock() = Some((std::future::ready(folders.unwrap_or_default()).boxed().shared(), Instant::now()));
            return None;
        }
        // The state comes back even from a client that has no answer, which must not be asked for ever.
        let request = (KEY.into(), InputRequest::ListRoots(ListRootsRequest::default()));
        are_needed().then(|| InputRequiredResult::new(Some([request].into()), Some(KEY.into())))
    }

    /// An answer that comes late counts from then on.
    pub async fn folders(&self, context: &Context, patience: Duration) -> Vec<PathBuf> {
        let asked = match are_offered(context) {
            false => None,
            true if is_stateless(context) => self.0.lock().clone(),
            true => Some(self.0.lock().get_or_insert_with(|| ask(context)).clone()),
        };
        let Some((answer, when)) = asked else { return Vec::new() };
        timeout_at(when + patience, answer).await.unwrap_or_default()
    }

    pub fn forget(&self) {
        *self.0.lock() = None;
    }
}

fn are_offered(context: &Context) -> bool {
    context.client_capabilities().is_some_and(|offered| offered.roots.is_some())
}

pub fn is_stateless(context: &Context) -> bool {
    context.protocol_version().is_some_and(|version| version >= ProtocolVersion::V_2026_07_28)
}

fn ask(context: &Context) -> Asked {
    let client = context.peer.clone();
    let answer = async move { client.list_roots().await.map(folders_of).unwrap_or_default() };
    (answer.boxed().shared(), Instant::now())
}

fn folders_of(answer: ListRootsResult) -> Vec<PathBuf> {
    answer.roots.iter().filter_map(|root| folder_of(&root.uri)).collect()
}

/// A root should be a `file:` URL, but Cursor sends paths: `/work/shop`, `C:\work\shop` or `/c:/work/shop`.
fn folder_of(root: &str) -> Option<PathBuf> {
    let path = [root, root.trim_start_matches('/')].map(Path::new).into_iter().find(|path| path.is_absolute());
    path.map(Path::to_owned).or_else(|| Url::parse(root).ok().filter(|url| url.scheme() == "file")?.to_file_path().ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_root_is_a_file_url_or_an_absolute_path() {
        let (folder, forms): (_, &[_]) = match cfg!(windows) {
            true => (r"C:\my shop", &[r"C:\my shop", "C:/my shop", "/c:/my shop", "file:///c%3A/my%20shop"]),
            false => ("/my shop", &["/my shop", "file:///my%20shop", "file://localhost/my%20shop/"]),
        };
        for form in forms {
            assert_eq!(folder_of(form), Some(folder.into()), "{form}");
        }
        for other in ["", "shop", "untitled:/shop", "vscode-remote://ssh/shop"] {
            assert_eq!(folder_of(other), None, "{other}");
        }
    }
}
