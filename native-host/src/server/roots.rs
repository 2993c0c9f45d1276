//! The folders that the MCP client says it works in.
// Roots are deprecated in the stateless revision, but clients of the earlier ones rely on them.
#![allow(deprecated)]

use std::path::PathBuf;
use std::time::Duration;

use rmcp::RoleServer;
use rmcp::service::RequestContext;
use tokio::sync::Mutex;

/// Some clients offer roots and never answer the request.
const DEADLINE: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct Roots(Mutex<Option<Vec<PathBuf>>>);

impl Roots {
    /// The client's roots, else the working folder.
    pub async fn folders(&self, context: &RequestContext<RoleServer>) -> Vec<PathBuf> {
        let mut known = self.0.lock().await;
        if known.is_none() {
            *known = Some(ask(context).await.unwrap_or_default());
        }
        known.clone().filter(|roots| !roots.is_empty()).unwrap_or_else(|| vec![".".into()])
    }

    pub async fn forget(&self) {
        *self.0.lock().await = None;
    }
}

async fn ask(context: &RequestContext<RoleServer>) -> Option<Vec<PathBuf>> {
    context.client_capabilities()?.roots?;
    let answer = tokio::time::timeout(DEADLINE, context.peer.list_roots()).await.ok()?.ok()?;
    Some(answer.roots.iter().filter_map(|root| url::Url::parse(&root.uri).ok()?.to_file_path().ok()).collect())
}
