//! A web server on loopback. The test browser resolves every `*.test` name to it.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::body::Body;
use axum::extract::{Request, State};
use axum::response::Response;
use tokio::net::TcpListener;
use tokio::task::JoinHandle;

use crate::wait::RUNTIME;

/// What one path answers, on every host name.
#[derive(Clone)]
pub struct Route {
    status: u16,
    headers: Vec<(String, String)>,
    body: Vec<u8>,
    delay: Duration,
}

impl Route {
    pub fn bytes(mime: &str, body: impl Into<Vec<u8>>) -> Self {
        Self { status: 200, headers: Vec::new(), body: body.into(), delay: Duration::ZERO }.header("content-type", mime)
    }

    pub fn html(html: &str) -> Self {
        Self::bytes("text/html; charset=utf-8", format!("<!doctype html>{html}"))
    }

    pub fn text(text: &str) -> Self {
        Self::bytes("text/plain; charset=utf-8", text)
    }

    pub fn redirect(to: &str) -> Self {
        Self::text("").status(302).header("location", to)
    }

    /// A request that is never answered, like a long poll.
    pub fn endless() -> Self {
        Self::text("").delay_ms(3_600_000)
    }

    pub fn status(self, status: u16) -> Self {
        Self { status, ..self }
    }

    pub fn header(mut self, name: &str, value: &str) -> Self {
        self.headers.push((name.into(), value.into()));
        self
    }

    pub fn delay_ms(self, ms: u64) -> Self {
        Self { delay: Duration::from_millis(ms), ..self }
    }
}

/// A request as the server got it.
#[derive(Debug, Clone)]
pub struct Received {
    pub url: String,
    pub headers: HashMap<String, String>,
    pub body: String,
}

#[derive(Default)]
struct Content {
    routes: HashMap<String, Route>,
    folders: Vec<(String, PathBuf)>,
    requests: Vec<Received>,
}

impl Content {
    fn file(&self, path: &str) -> Option<Route> {
        let (folder, rest) = self.folders.iter().find_map(|(at, folder)| Some((folder, path.strip_prefix(at)?)))?;
        let rest = Some(rest.trim_start_matches('/')).filter(|rest| !rest.contains(".."))?;
        let mime = match rest.rsplit('.').next() {
            Some("html") => "text/html; charset=utf-8",
            Some("js") => "text/javascript; charset=utf-8",
            Some("css") => "text/css",
            Some("svg") => "image/svg+xml",
            _ => "application/octet-stream",
        };
        Some(Route::bytes(mime, std::fs::read(folder.join(rest)).ok()?))
    }
}

pub struct Site {
    port: u16,
    content: Arc<Mutex<Content>>,
    server: JoinHandle<()>,
}

impl Site {
    pub fn start() -> Self {
        let listener = RUNTIME.block_on(TcpListener::bind("127.0.0.1:0")).expect("cannot listen on loopback");
        let port = listener.local_addr().unwrap().port();
        let content = Arc::<Mutex<Content>>::default();
        let router = axum::Router::new().fallback(answer).with_state(content.clone());
        let server = RUNTIME.spawn(async { axum::serve(listener, router).await.expect("the site stopped") });
        Self { port, content, server }
    }

    pub fn port(&self) -> u16 {
        self.port
    }

    /// The URL of `path` on `shop.test`.
    pub fn url(&self, path: &str) -> String {
        self.url_on("shop.test", path)
    }

    pub fn url_on(&self, host: &str, path: &str) -> String {
        format!("http://{host}:{}{path}", self.port)
    }

    /// Serves `html`, in which `$PORT` stands for this site's port, and gives its URL.
    pub fn page(&self, path: &str, html: &str) -> String {
        self.route(path, Route::html(&html.replace("$PORT", &self.port.to_string())))
    }

    /// A route whose path has a query answers only that query, and goes before one that has none.
    pub fn route(&self, path: &str, route: Route) -> String {
        self.content.lock().unwrap().routes.insert(path.into(), route);
        self.url(path)
    }

    pub fn folder(&self, path: &str, folder: impl Into<PathBuf>) {
        self.content.lock().unwrap().folders.push((path.into(), folder.into()));
    }

    /// How many requests so far have `part` in their URL.
    pub fn hits(&self, part: &str) -> usize {
        self.content.lock().unwrap().requests.iter().filter(|request| request.url.contains(part)).count()
    }

    /// The URLs so far that have `part` in them, in order.
    pub fn urls(&self, part: &str) -> Vec<String> {
        let content = self.content.lock().unwrap();
        content.requests.iter().map(|request| &request.url).filter(|url| url.contains(part)).cloned().collect()
    }

    /// The last request that has `part` in its URL.
    #[track_caller]
    pub fn last(&self, part: &str) -> Received {
        let content = self.content.lock().unwrap();
        content.requests.iter().rev().find(|request| request.url.contains(part)).expect("no such request came").clone()
    }
}

impl Drop for Site {
    fn drop(&mut self) {
        self.server.abort();
    }
}

async fn answer(State(content): State<Arc<Mutex<Content>>>, request: Request) -> Response {
    let (request, body) = request.into_parts();
    let body = String::from_utf8_lossy(&axum::body::to_bytes(body, usize::MAX).await.unwrap_or_default()).into_owned();
    let route = {
        let mut content = content.lock().unwrap();
        let (uri, path) = (request.uri.to_string(), request.uri.path());
        let headers =
            request.headers.iter().map(|(name, value)| (name.to_string(), value.to_str().unwrap_or_default().into()));
        let headers: HashMap<_, String> = headers.collect();
        let url = format!("http://{}{uri}", headers.get("host").map_or("", String::as_str));
        content.requests.push(Received { url, headers, body });
        let route = content.routes.get(&uri).or(content.routes.get(path)).cloned().or_else(|| content.file(path));
        route.unwrap_or_else(|| Route::html("<h1>Not found</h1>").status(404))
    };
    tokio::time::sleep(route.delay).await;
    let response = Response::builder().status(route.status).header("cache-control", "no-cache");
    let response = route.headers.into_iter().fold(response, |response, (name, value)| response.header(name, value));
    response.body(Body::from(route.body)).expect("a route has an invalid header or status")
}
