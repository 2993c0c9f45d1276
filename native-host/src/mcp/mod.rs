//! The MCP server: one agent over stdio, or any number over HTTP.

mod handler;
mod http;
mod roots;
mod stdio;

use std::sync::Arc;

use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;
use tabhand_home::Home;
use tabhand_protocol::VERSION;

use self::handler::Handler;
use crate::base::{IoError, cannot};
use crate::calls::{Agent, Common};
use crate::config::{Config, ConfigError};

#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub enum ServeError {
    Config(#[from] ConfigError),
    Io(#[from] IoError),
    #[error("the MCP client did not start a session: {0}")]
    Session(String),
}

pub async fn serve(home: Home, config: Config) -> Result<(), ServeError> {
    tracing::info!(version = VERSION, pid = std::process::id(), "server started");
    let common = Common::new(home, config)?;
    if let Some(port) = common.config.port {
        return http::serve(common, port).await;
    }
    let agent = Arc::new(Agent::new(&common, None));
    let (only_agent, (transport, client_gone)) = (agent.clone(), stdio::open());
    let ended = match Handler::new(common, Box::new(move |_| Ok(only_agent.clone()))).serve(transport).await {
        Ok(session) => tokio::select! {
            ended = session.waiting() => ended.map(drop).map_err(|error| cannot("serve")(error).into()),
            // `rmcp` would let the calls in flight go on for five more seconds.
            () = client_gone => {
                tracing::info!("the client is gone");
                agent.hang_up();
                Ok(())
            }
        },
        Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
        Err(error) => Err(ServeError::Session(error.to_string())),
    };
    agent.release_browser().await;
    ended
}
