//! The folders that the MCP client says it works in.
// Roots are deprecated in the stateless revision, but clients still rely on them.
#![allow(deprecated)]

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use futures::FutureExt;
use futures::future::{BoxFuture, Shared};
use rmcp::RoleServer;
use rmcp::model::{
    CallToolRequestParams, InputRequest, InputRequiredResult, ListRootsRequest, ListRootsResult, ProtocolVersion,
};
use rmcp::service::RequestContext;
use serde::Deserialize;
use tokio::time::{Instant, timeout_at};
use url::Url;

/// Some clients offer roots and answer late or never. Calls wait this long in all, and then go on without.
pub const PATIENCE: Duration = Duration::from_secs(1);

/// The key of the question in a result, and of its answer in the call that is then made again.
const KEY: &str = "roots";

/// The client's answer, and when it was asked for.
type Asked = (Shared<BoxFuture<'static, Vec<PathBuf>>>, Instant);

pub struct Roots {
    may_ask: bool,
    asked: Mutex<Option<Asked>>,
}

impl Roots {
    pub fn new(may_ask: bool) -> Self {
        Self { may_ask, asked: Mutex::default() }
    }

    fn asked(&self) -> MutexGuard<'_, Option<Asked>> {
        self.asked.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn were_asked(&self) -> bool {
        self.asked().is_some()
    }

    fn are_offered(&self, context: &RequestContext<RoleServer>) -> bool {
        self.may_ask && context.client_capabilities().is_some_and(|offered| offered.roots.is_some())
    }

    /// In the stateless revision a server sends no requests. It asks in a call's result, and the client calls again with
    /// the answer. This takes that answer from a call, or gives the result that asks for it.
    pub fn question(
        &self,
        call: &CallToolRequestParams,
        context: &RequestContext<RoleServer>,
        are_needed: impl FnOnce() -> bool,
    ) -> Option<InputRequiredResult> {
        if !self.are_offered(context) || !is_stateless(context) {
            return None;
        }
        if call.input_responses.is_some() || call.request_state.is_some() {
            let answer = call.input_responses.as_ref().and_then(|answers| answers.get(KEY));
            let folders = answer.and_then(|answer| ListRootsResult::deserialize(answer).ok()).map(folders_of);
            *self.asked() = Some((std::future::ready(folders.unwrap_or_default()).boxed().shared(), Instant::now()));
            return None;
        }
        // The state comes back even from a client that has no answer, which must not be asked for ever.
        let request = (KEY.into(), InputRequest::ListRoots(ListRootsRequest::default()));
        are_needed().then(|| InputRequiredResult::new(Some([request].into()), Some(KEY.into())))
    }

    /// The client's roots, else the working folder. An answer that comes late counts from then on.
    pub async fn folders(&self, context: &RequestContext<RoleServer>, patience: Duration) -> Vec<PathBuf> {
        let asked = match self.are_offered(context) {
            false => None,
            true if is_stateless(context) => self.asked().clone(),
            true => Some(self.asked().get_or_insert_with(|| ask(context)).clone()),
        };
        let roots = match asked {
            Some((answer, when)) => timeout_at(when + patience, answer).await.unwrap_or_default(),
            None => Vec::new(),
        };
        if roots.is_empty() { vec![".".into()] } else { roots }
    }

    pub fn forget(&self) {
        *self.asked() = None;
    }
}

fn is_stateless(context: &RequestContext<RoleServer>) -> bool {
    context.protocol_version().is_some_and(|version| version >= ProtocolVersion::V_2026_07_28)
}

fn ask(context: &RequestContext<RoleServer>) -> Asked {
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
