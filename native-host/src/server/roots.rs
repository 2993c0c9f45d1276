//! The folders that the MCP client says it works in.
// Roots are deprecated in the stateless revision, but clients of the earlier ones rely on them.
#![allow(deprecated)]

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use futures::FutureExt;
use futures::future::{BoxFuture, Shared};
use rmcp::RoleServer;
use rmcp::service::RequestContext;
use tokio::time::{Instant, timeout_at};

/// Some clients offer roots and answer late or never. Calls wait this long in all, and then go on without.
const PATIENCE: Duration = Duration::from_secs(1);

/// The client's answer, and until when it is waited for.
type Asked = (Shared<BoxFuture<'static, Vec<PathBuf>>>, Instant);

pub struct Roots {
    may_ask: bool,
    asked: Mutex<Option<Asked>>,
}

impl Roots {
    pub fn new(may_ask: bool) -> Self {
        Self { may_ask, asked: Mutex::default() }
    }

    /// The client's roots, else the working folder. An answer that comes late counts from then on.
    pub async fn folders(&self, context: &RequestContext<RoleServer>) -> Vec<PathBuf> {
        let mut roots = Vec::new();
        if self.may_ask && context.client_capabilities().is_some_and(|offered| offered.roots.is_some()) {
            let (answer, deadline) =
                self.asked.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert_with(|| ask(context)).clone();
            roots = timeout_at(deadline, answer).await.unwrap_or_default();
        }
        if roots.is_empty() { vec![".".into()] } else { roots }
    }

    pub fn forget(&self) {
        *self.asked.lock().unwrap_or_else(PoisonError::into_inner) = None;
    }
}

fn ask(context: &RequestContext<RoleServer>) -> Asked {
    let client = context.peer.clone();
    let answer = async move {
        let roots = client.list_roots().await.map(|answer| answer.roots).unwrap_or_default();
        roots.iter().filter_map(|root| url::Url::parse(&root.uri).ok()?.to_file_path().ok()).collect()
    };
    (answer.boxed().shared(), Instant::now() + PATIENCE)
}
