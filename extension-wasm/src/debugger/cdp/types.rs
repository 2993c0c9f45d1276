//! What the commands give back. No enum here is closed, so that a newer Chrome breaks nothing.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Serialize;
use tabhand_protocol::Body;
use tabhand_protocol::args::SameSite;

use crate::platform::prelude::*;

/// A child target's session. `None` is the tab's own.
pub type Session = Option<String>;
pub type FrameId = String;

chrome::incoming! {
    Evaluated { result: RemoteObject, exception_details: Option<Exception> }
    RemoteObject { value: Value, object_id: String, description: String }
    Exception { text: String, exception: RemoteObject, line_number: u32, column_number: u32 }
    CreatedWorld { execution_context_id: i64 }
    FrameTreeReply { frame_tree: FrameTree }
    FrameTree { frame: FrameInfo, child_frames: Vec<FrameTree> }
    FrameInfo { id: FrameId, loader_id: String, parent_id: Option<FrameId>, url: String, unreachable_url: Option<String> }
    DescribedNode { node: NodeInfo }
    NodeInfo { backend_node_id: i64, frame_id: Option<FrameId>, children: Vec<NodeInfo>, shadow_roots: Vec<NodeInfo> }
    ResolvedNode { object: RemoteObject }
    Listeners { listeners: Vec<Listener> }
    Listener { r#type: String, backend_node_id: i64, handler: ObjectId }
    ObjectId { object_id: String }
    EvaluatedNodes { result: NodeList }
    NodeList { object_id: String, deep_serialized_value: SerializedList }
    SerializedList { value: Vec<SerializedNode> }
    SerializedNode { value: NodeInfo }
    LayoutMetrics { css_visual_viewport: VisualViewport }
    VisualViewport { zoom: Option<f64> }
    AddedScript { identifier: String }
    Captured { data: String }
    Navigated { error_text: Option<String>, is_download: bool }
    History { current_index: usize, entries: Vec<HistoryEntry> }
    HistoryEntry { id: i64, url: String }
    FetchedBody { body: String, post_data: String, base64_encoded: bool }
    Invoked { invocation_id: String }
    Cookies { cookies: Vec<CookieInfo> }
    CookieInfo {
        name: String, value: String, domain: String, path: String, expires: f64, http_only: bool, secure: bool,
        same_site: Option<SameSite>, partition_key: Option<Partition>, partition_key_opaque: bool,
    }
}

#[derive(Debug, Clone, Default, Serialize, serde::Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Partition {
    pub top_level_site: String,
    pub has_cross_site_ancestor: bool,
}

impl From<FetchedBody> for Body {
    fn from(FetchedBody { body, post_data, base64_encoded }: FetchedBody) -> Self {
        match body + &post_data {
            data if data.is_empty() => Self::None,
            data if base64_encoded => body_of(&[&data]),
            text => Self::Text(text),
        }
    }
}

/// A body from its parts in Base64: as text, if that is what it is.
pub fn body_of(parts: &[&str]) -> Body {
    let bytes: Vec<u8> = parts.iter().flat_map(|part| BASE64_STANDARD.decode(part).unwrap_or_default()).collect();
    match String::from_utf8(bytes) {
        Ok(text) if !text.contains('\0') => Body::Text(text),
        Ok(text) => Body::Base64(BASE64_STANDARD.encode(text)),
        Err(error) => Body::Base64(BASE64_STANDARD.encode(error.into_bytes())),
    }
}

#[derive(Debug, Clone, Copy, Default, Serialize)]
pub struct Clip {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
    pub scale: f64,
}

impl FrameTree {
    pub fn find(&self, id: &str) -> Option<&FrameInfo> {
        if self.frame.id == id { Some(&self.frame) } else { self.child_frames.iter().find_map(|child| child.find(id)) }
    }
}

impl FrameInfo {
    /// An error page counts as the page that could not be loaded.
    pub fn address(&self) -> &str {
        self.unreachable_url.as_deref().unwrap_or(&self.url)
    }
}

impl Exception {
    pub fn describe(&self) -> String {
        match (&self.exception.value, self.exception.description.as_str()) {
            (Value::Null, "") => self.text.clone(),
            (Value::Null, description) => description.to_owned(),
            (thrown, _) => thrown.to_string(),
        }
    }
}

impl Evaluated {
    /// The result, unless our own script threw.
    pub fn returned(self, script: &str) -> Result<RemoteObject> {
        self.exception_details.map_or(Ok(self.result), |exception| Err(thrown_by(script, &exception.describe())))
    }
}

/// A node that has left the page reads as a changed page.
pub fn thrown_by(script: &str, thrown: &str) -> Failure {
    if thrown.contains("tabhand:gone") { Failure::PageChanged } else { chrome::refused(script, thrown) }
}
