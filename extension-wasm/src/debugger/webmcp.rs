//! What a tab's WebMCP events have told.

use tabhand_protocol::{PageTool, json};

use super::cdp;
use crate::platform::prelude::*;

/// The most tools, and answers that no call has taken, that are kept.
const KEPT: usize = 200;

chrome::incoming! {
    News { tools: Vec<PageTool>, invocation_id: String, status: String, output: Value, error_text: String, exception: cdp::RemoteObject }
}

#[derive(Default)]
pub struct PageTools {
    pub offered: Vec<PageTool>,
    pub answers: Vec<News>,
    /// Whether any tool was not kept, being one too many or nested too deeply.
    pub has_refused: bool,
}

impl PageTools {
    pub fn event(&mut self, method: &str, news: News) {
        self.offered.retain(|known| {
            !news.tools.iter().any(|tool| (&tool.name, &tool.frame_id) == (&known.name, &known.frame_id))
        });
        match method {
            "WebMCP.toolsAdded" => {
                let all = self.offered.len() + news.tools.len();
                let tools = news.tools.into_iter().filter(|tool| json::depth(&tool.input_schema) <= json::NESTING);
                self.offered.extend(tools.take(KEPT - self.offered.len()));
                self.has_refused |= self.offered.len() < all;
            }
            "WebMCP.toolResponded" => {
                self.answers.drain(..self.answers.len().saturating_sub(KEPT - 1));
                self.answers.push(news);
            }
            _ => {}
        }
    }

    /// Forgets the tools of the frames whose document has gone.
    pub fn keep(&mut self, is_there: impl Fn(&str) -> bool) {
        self.offered.retain(|tool| is_there(&tool.frame_id));
        self.has_refused &= !self.offered.is_empty();
    }
}
