//! The MCP client's lines. `rmcp` skips one that it cannot parse, and its sender would wait for ever.

use std::borrow::Cow;
use std::io;
use std::time::Duration;

use rmcp::transport::async_rw::DEFAULT_MAX_LINE_LENGTH;
use serde::de::IgnoredAny;
use serde_json::Value;
use tabhand_protocol::json;
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWriteExt, BufReader, DuplexStream};

/// JSON that is no message, which `rmcp` answers with an error.
const INVALID: &[u8] = b"{}\n";

/// The lines, and what ends once the client is gone. One that has only closed its input still gets its answers.
pub fn mended() -> (impl AsyncRead + Send + Unpin + 'static, impl Future<Output = ()>) {
    let (reader, writer) = tokio::io::duplex(1 << 16);
    let passing = tokio::spawn(pass_on(writer));
    let gone = async {
        let _ = passing.await;
        while is_output_read() {
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
    };
    (reader, gone)
}

#[cfg(unix)]
fn is_output_read() -> bool {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    let stdout = io::stdout();
    let mut polled = [PollFd::new(&stdout, PollFlags::OUT)];
    poll(&mut polled, Some(&Timespec::default())).is_err()
        || !polled[0].revents().intersects(PollFlags::ERR | PollFlags::HUP)
}

/// Windows tells only by failing a write.
#[cfg(not(unix))]
fn is_output_read() -> bool {
    true
}

async fn pass_on(mut server: DuplexStream) -> io::Result<()> {
    let (mut client, mut at_start) = (BufReader::new(tokio::io::stdin()), true);
    loop {
        let mut piece = Vec::new();
        if (&mut client).take(DEFAULT_MAX_LINE_LENGTH as u64).read_until(b'\n', &mut piece).await? == 0 {
            return Ok(());
        }
        // The pieces of a line that is too long go as they are. `rmcp` refuses that by its id.
        let at_end = piece.ends_with(b"\n");
        server.write_all(&if at_start && at_end { mend(&piece) } else { Cow::from(&piece) }).await?;
        at_start = at_end;
    }
}

/// A client that cuts a string through an emoji sends half a surrogate pair.
fn mend(line: &[u8]) -> Cow<'_, [u8]> {
    let is_json = |text: &str| text.trim().is_empty() || serde_json::from_str::<IgnoredAny>(text).is_ok();
    match str::from_utf8(line).map(|text| text.trim_start_matches('\u{feff}')) {
        Ok(text) if is_json(text) => {
            let mended = json::mend_surrogates(text);
            too_deep(mended.as_deref().unwrap_or(text)).or(mended).map_or(line.into(), |text| text.into_bytes().into())
        }
        _ => INVALID.into(),
    }
}

/// For JSON that nests deeper than `rmcp` can read, a request that it refuses under the same id.
fn too_deep(text: &str) -> Option<String> {
    #[derive(Default, serde::Deserialize)]
    struct Addressed {
        id: Value,
    }
    text.matches(['[', '{']).nth(json::NESTING)?;
    serde_json::from_str::<Value>(text).err()?;
    let Addressed { id } = serde_json::from_str(text).unwrap_or_default();
    Some(format!("{}\n", serde_json::json!({ "jsonrpc": "2.0", "id": id, "method": "the request nests too deeply" })))
}
