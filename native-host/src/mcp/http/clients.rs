//! Which agent an HTTP request belongs to.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use hyper::http::request::Parts;
use parking_lot::Mutex;
use rmcp::ErrorData;

use crate::calls::{Agent, Common};
use crate::mcp::handler::Context;
use crate::mcp::roots::is_stateless;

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
    kept: Mutex<HashMap<String, (Arc<Agent>, Instant)>>,
}

impl Clients {
    pub fn new(common: Arc<Common>) -> Self {
        Self { common, kept: Mutex::default() }
    }

    pub fn end_idle_agents(&self) {
        if !self.common.config.shared_browser_context {
            self.kept.lock().retain(|_, (agent, called)| Arc::strong_count(agent) > 1 || called.elapsed() < IDLE);
        }
    }

    /// `own` is the agent of the request's session.
    pub fn agent(&self, own: &OnceLock<Arc<Agent>>, context: &Context) -> Result<Arc<Agent>, ErrorData> {
        let request = context.extensions.get::<Parts>();
        let from = request.and_then(|request| request.extensions.get::<Peer>());
        let from = from.map_or("an unknown address".into(), |peer| peer.0.to_canonical().to_string());
        let new = || Arc::new(Agent::new(&self.common, Some(from.clone())));
        // The header alone is no proof: the revision without sessions ignores it.
        let has_session =
            request.is_some_and(|request| request.headers.contains_key("mcp-session-id")) && !is_stateless(context);
        let key = if self.common.config.shared_browser_context {
            String::new()
        } else if has_session {
            return Ok(own.get_or_init(new).clone());
        } else {
            let name = context.client_info().map(|client| client.name);
            format!("{from} {name:?} {:?}", request.and_then(|request| request.uri.query()))
        };
        let mut kept = self.kept.lock();
        if kept.len() >= SESSIONLESS && !kept.contains_key(&key) {
            return Err(ErrorData::invalid_request(format!("Tabhand already serves {SESSIONLESS} agents"), None));
        }
        let (agent, called) = kept.entry(key).or_insert_with(|| (new(), Instant::now()));
        *called = Instant::now();
        Ok(agent.clone())
    }
}
