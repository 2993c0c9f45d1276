//! Streamable HTTP, for agents in WSL, in containers or on other machines.

mod clients;
mod gate;

use std::convert::Infallible;
use std::io;
use std::net::{Ipv4Addr, Ipv6Addr};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use http_body_util::combinators::BoxBody;
use http_body_util::{BodyExt, Full};
use hyper::body::{Bytes, Incoming};
use hyper::header::{CONTENT_TYPE, HeaderValue, WWW_AUTHENTICATE};
use hyper::{Request, Response, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::streamable_http_server::{StreamableHttpServerConfig, StreamableHttpService};
use tokio::net::TcpListener;
use tokio::sync::Semaphore;

use self::clients::{Clients, IDLE, Peer};
use self::gate::Gate;
use super::ServeError;
use super::handler::Handler;
use crate::calls::Common;
use crate::config::ConfigError;

const BODY_BYTES: usize = 4 << 20;

const CONNECTIONS: usize = 256;

/// How long a connection may take to send a request's headers, or lie idle.
const HEADERS_DEADLINE: Duration = Duration::from_secs(30);

struct Endpoint {
    gate: Gate,
    mcp: StreamableHttpService<Handler, LocalSessionManager>,
    room: Arc<Semaphore>,
}

pub async fn serve(common: Arc<Common>, port: u16) -> Result<(), ServeError> {
    let (config, gate) = (&common.config, Gate::new(&common.home, &common.config)?);
    let unusable = |error| ConfigError::Given(format!("cannot listen on port {port} of {}: {error}", config.host));
    let listeners = bind(&config.host, port).await.map_err(unusable)?;
    let address = listeners[0].local_addr().map_err(unusable)?;
    let stored = || format!("in {}", common.home.http_token().display());
    eprintln!("Listening on http://{address}/mcp");
    eprintln!("Clients must send the bearer token {}.", config.token.as_ref().map_or_else(stored, |_| "given".into()));
    if !address.ip().is_loopback() {
        tracing::warn!("other machines can reach this port, and plain HTTP hides neither the token nor any page");
    }

    let clients = Arc::new(Clients::new(common.clone()));
    let mut sessions = LocalSessionManager::default();
    sessions.session_config.keep_alive = Some(IDLE);
    // The gate has checked both headers.
    let options = StreamableHttpServerConfig::default().disable_allowed_hosts().disable_allowed_origins();
    let (all, shared) = (clients.clone(), common.clone());
    let new_session = move || {
        let (all, own) = (all.clone(), OnceLock::new());
        Ok(Handler::new(shared.clone(), Box::new(move |context| all.agent(&own, context))))
    };
    let mcp =
        StreamableHttpService::new(new_session, Arc::new(sessions), options.with_max_request_body_bytes(BODY_BYTES));
    let endpoint = Arc::new(Endpoint { gate, mcp, room: Arc::new(Semaphore::new(CONNECTIONS)) });
    for listener in listeners {
        tokio::spawn(endpoint.clone().accept(listener));
    }
    loop {
        tokio::time::sleep(IDLE / 30).await;
        clients.end_idle_agents();
    }
}

/// Clients differ in which address they take `localhost` for, so it gets both where the system has both.
async fn bind(host: &str, port: u16) -> io::Result<Vec<TcpListener>> {
    if !host.eq_ignore_ascii_case("localhost") {
        return Ok(vec![TcpListener::bind((host.trim_matches(['[', ']']), port)).await?]);
    }
    let four = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await?;
    match TcpListener::bind((Ipv6Addr::LOCALHOST, four.local_addr()?.port())).await {
        // Whatever listens there would be sent the token.
        Err(error) if error.kind() == io::ErrorKind::AddrInUse && port != 0 => Err(error),
        six => Ok([four].into_iter().chain(six).collect()),
    }
}

impl Endpoint {
    async fn accept(self: Arc<Self>, listener: TcpListener) {
        while let Ok(place) = self.room.clone().acquire_owned().await {
            let Ok((stream, peer)) = listener.accept().await else {
                // Running out of descriptors fails every accept at once, which must not spin.
                tokio::time::sleep(Duration::from_millis(50)).await;
                continue;
            };
            let _ = stream.set_nodelay(true);
            let endpoint = self.clone();
            tokio::spawn(async move {
                let service = hyper::service::service_fn(|request| endpoint.answer(request, Peer(peer.ip())));
                let mut http = hyper::server::conn::http1::Builder::new();
                http.timer(TokioTimer::new()).header_read_timeout(HEADERS_DEADLINE);
                let _ = http.serve_connection(TokioIo::new(stream), service).await;
                drop(place);
            });
        }
    }

    async fn answer(&self, mut request: Request<Incoming>, peer: Peer) -> Result<Answer, Infallible> {
        let declared = hyper::body::Body::size_hint(request.body()).lower();
        Ok(match self.gate.admit(request.headers()) {
            Err((status, why)) => refusal(status, why),
            Ok(()) if !["/mcp", "/mcp/", "/"].contains(&request.uri().path()) => {
                refusal(StatusCode::NOT_FOUND, "Tabhand serves Streamable HTTP at /mcp, and has no /sse.")
            }
            Ok(()) if declared > BODY_BYTES as u64 => refusal(StatusCode::PAYLOAD_TOO_LARGE, "The body is over 4 MiB."),
            Ok(()) => {
                request.extensions_mut().insert(peer);
                self.mcp.handle(request).await
            }
        })
    }
}

type Answer = Response<BoxBody<Bytes, Infallible>>;

fn refusal(status: StatusCode, why: &'static str) -> Answer {
    tracing::info!(status = status.as_u16(), "refused a request");
    let mut response = Response::new(Full::from(why).boxed());
    *response.status_mut() = status;
    response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static("text/plain; charset=utf-8"));
    if status == StatusCode::UNAUTHORIZED {
        response.headers_mut().insert(WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
    }
    response
}
