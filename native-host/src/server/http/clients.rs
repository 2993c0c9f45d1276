//! Which agent an HTTP request belongs to.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use hyper::http::request::Parts;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, ListToolsResult, PaginatedRequestParams, ProtocolVersion, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};

use crate::server::{Common, Server};

/// How long a client may be silent, with no stream open, before its agent ends.
pub const IDLE: Duration = Duration::from_secs(30 * 60);

/// The most agents that clients without a session may have.
const SESSIONLESS: usize = 64;

/// Where a request came from.
#[derive(Clone, Copy)]
pub struct Peer(pub IpAddr);

pub struct Clients {
    common: Arc<Common>,
    /// The agents that no session holds, each with the time of its last call.
    kept: Mutex<HashMap<String, (Arc<Server>, Instant)>>,
}

impl Clients {
    pub fn new(common: Arc<Common>) -> Self {
        Self { common, kept: Mutex::default() }
    }

    fn kept(&self) -> MutexGuard<'_, HashMap<String, (Arc<Server>, Instant)>> {
        self.kept.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn end_idle_agents(&self) {
        if !self.common.config.shared_browser_context {
            self.kept().retain(|_, (agent, called)| Arc::strong_count(agent) > 1 || called.elapsed() < IDLE);
        }
    }
}

/// Serves one session; or, in the revision of MCP that has none, one request.
pub struct Session {
    clients: Arc<Clients>,
    own: OnceLock<Arc<Server>>,
}

impl Session {
    pub fn new(clients: Arc<Clients>) -> Self {
        Self { clients, own: OnceLock::new() }
    }

    fn agent(&self, context: &RequestContext<RoleServer>) -> Result<Arc<Server>, ErrorData> {
        let request = context.extensions.get::<Parts>();
        let from = request.and_then(|request| request.extensions.get::<Peer>());
        let from = from.map_or("an unknown address".into(), |peer| peer.0.to_canonical().to_string());
        let new = || Arc::new(Server::new(&self.clients.common, Some(from.clone())));
        // The header alone is no proof: the revision without sessions ignores it.
        let has_session = request.is_some_and(|request| request.headers.contains_key("mcp-session-id"))
            && context.protocol_version().is_none_or(|version| version < ProtocolVersion::V_2026_07_28);
        let key = if self.clients.common.config.shared_browser_context {
            String::new()
        } else if has_session {
            return Ok(self.own.get_or_init(new).clone());
        } else {
            let name = context.client_info().map(|client| client.name);
            format!("{from} {name:?} {:?}", request.and_then(|request| request.uri.query()))
        };
        let mut kept = self.clients.kept();
        if kept.len() >= SESSIONLESS && !kept.contains_key(&key) {
            return Err(ErrorData::invalid_request(format!("Tabhand already serves {SESSIONLESS} agents"), None));
        }
        let (agent, called) = kept.entry(key).or_insert_with(|| (new(), Instant::now()));
        *called = Instant::now();
        Ok(agent.clone())
    }
}

impl ServerHandler for Session {
    fn get_info(&self) -> ServerConfig {
        crate::server::introduction()
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(crate::server::listing(&self.clients.common.config))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        self.agent(&context)?.call_tool(request, context).await
    }
}
