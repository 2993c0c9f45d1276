//! Greets the extension behind each relay, without joining it as an agent.

use std::path::Path;
use std::time::{Duration, Instant};

use futures::future::join_all;
use serde_json::Value;
use tabhand_home::Home;
use tabhand_installer::doctor::{Answer, Relays};
use tabhand_protocol::{Greeting, PROTOCOL, ToWorker, VERSION, json};

use crate::transport::{framing, socket};

const DEADLINE: Duration = Duration::from_secs(3);

pub fn relays(home: &Home) -> Relays {
    // Listing the relays would make the home.
    if !home.root().exists() {
        return Ok(Vec::new());
    }
    let entries = socket::entries(home)?;
    Ok(super::block_on(join_all(entries.iter().map(|entry| relay(entry))))?.into_iter().flatten().collect())
}

/// `None` if the relay is dead, and `Some(None)` if its extension is silent.
async fn relay(entry: &Path) -> Option<Option<Answer>> {
    let exchange = async {
        let (mut reader, mut writer) = socket::connect(entry).await.ok()?;
        // The worker answers a greeting that has no body, and lists no agent for it.
        let hello = ToWorker::Hello(Greeting { protocol: PROTOCOL, version: VERSION.into(), body: None }.into());
        let sent = Instant::now();
        framing::write_json(&mut writer, &hello).await.ok()?;
        let welcome = framing::read(&mut reader).await.ok()??;
        Some(answer(&welcome, sent.elapsed()))
    };
    tokio::time::timeout(DEADLINE, exchange).await.unwrap_or(Some(None))
}

/// Reads only what every revision's welcome has.
fn answer(welcome: &str, took: Duration) -> Option<Answer> {
    let message: Value = json::parse(welcome).ok()?;
    let Greeting::<Value> { protocol, version, body } = json::parse(&message.get("welcome")?.to_string()).ok()?;
    let profile = body.as_ref().and_then(|body| body["profile"].as_str()).unwrap_or_default().to_owned();
    Some(Answer { protocol, version, profile, took })
}
