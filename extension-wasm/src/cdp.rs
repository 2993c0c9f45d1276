//! The few DevTools-protocol commands in use. Each names its reply and the level of consent that it needs.
//!
//! Incoming types have no closed enums, so that a newer Chrome breaks nothing.

use serde::Serialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::Value;
use tabhand_protocol::args::ImageType;

use crate::chrome::incoming;
use crate::consent::{Act, Full, Look};

/// A child target's session. `None` is the tab's own.
pub type Session = Option<String>;
pub type FrameId = String;

pub trait Command: Serialize {
    const METHOD: &str;
    type Reply: DeserializeOwned;
    type Needs;

    /// CDP refuses `null` for an optional parameter.
    fn params(&self) -> Value {
        let mut params = serde_json::json!(self);
        params.as_object_mut().into_iter().for_each(|params| params.retain(|_, value| !value.is_null()));
        params
    }
}

/// Needed by the commands that only move a tab, and so may be sent while it is on a site that is not granted.
pub enum Passage {}

macro_rules! commands {
    ($($(#[$meta:meta])* $needs:ident $name:ident = $method:literal { $($field:ident: $type:ty),* $(,)? } -> $reply:ty;)*) => {$(
        $(#[$meta])*
        #[derive(Debug, Clone, Default, Serialize)]
        #[serde(rename_all = "camelCase")]
        pub struct $name {
            $(pub $field: $type,)*
        }

        impl Command for $name {
            const METHOD: &str = $method;
            type Reply = $reply;
            type Needs = $needs;
        }
    )*};
}

commands! {
    /// Runs the extension's own code: the probe, or a file of `extension/page`.
    Look Evaluate = "Runtime.evaluate" {
        expression: String, unique_context_id: String, await_promise: bool,
    } -> Evaluated;
    /// Calls the extension's own code on an object.
    Look CallOn = "Runtime.callFunctionOn" {
        function_declaration: &'static str, object_id: String, arguments: Vec<Value>, await_promise: bool, return_by_value: bool,
    } -> Evaluated;
    Look ReleaseObject = "Runtime.releaseObject" { object_id: String } -> IgnoredAny;
    Look CreateWorld = "Page.createIsolatedWorld" { frame_id: FrameId, world_name: &'static str } -> CreatedWorld;
    Look GetFrameTree = "Page.getFrameTree" {} -> FrameTreeReply;
    Look DescribeNode = "DOM.describeNode" { object_id: String } -> DescribedNode;
    Look ResolveNode = "DOM.resolveNode" { backend_node_id: i64, execution_context_id: i64 } -> ResolvedNode;
    Look GetListeners = "DOMDebugger.getEventListeners" { object_id: String, depth: i32 } -> Listeners;
    Look GetLayoutMetrics = "Page.getLayoutMetrics" {} -> LayoutMetrics;
    Look Capture = "Page.captureScreenshot" {
        format: ImageType, quality: Option<u8>, clip: Option<Clip>, capture_beyond_viewport: bool, optimize_for_speed: bool,
    } -> Captured;
    Look InterceptChoosers = "Page.setInterceptFileChooserDialog" { enabled: bool } -> IgnoredAny;

    Passage Navigate = "Page.navigate" { url: String } -> Navigated;
    Passage GetHistory = "Page.getNavigationHistory" {} -> History;
    Passage GoToEntry = "Page.navigateToHistoryEntry" { entry_id: i64 } -> IgnoredAny;
    Passage Reload = "Page.reload" {} -> IgnoredAny;
    Passage StopLoading = "Page.stopLoading" {} -> IgnoredAny;
    Passage ResetHistory = "Page.resetNavigationHistory" {} -> IgnoredAny;

    Act MouseEvent = "Input.dispatchMouseEvent" {
        r#type: &'static str, x: f64, y: f64, modifiers: u8, button: &'static str, buttons: u8, click_count: u32,
        force: f64, delta_x: Option<f64>, delta_y: Option<f64>,
    } -> IgnoredAny;
    Act KeyEvent = "Input.dispatchKeyEvent" {
        r#type: &'static str, modifiers: u8, key: String, code: String, windows_virtual_key_code: u32, text: String,
        location: u8, commands: Vec<&'static str>,
    } -> IgnoredAny;
    Act InsertText = "Input.insertText" { text: String } -> IgnoredAny;
    Act InterceptDrags = "Input.setInterceptDrags" { enabled: bool } -> IgnoredAny;
    Act DragEvent = "Input.dispatchDragEvent" { r#type: &'static str, x: f64, y: f64, data: Value } -> IgnoredAny;
    Act SetFiles = "DOM.setFileInputFiles" { files: Vec<String>, object_id: String } -> IgnoredAny;
    Act HandleDialog = "Page.handleJavaScriptDialog" { accept: bool, prompt_text: String } -> IgnoredAny;
    Act SetViewport = "Emulation.setDeviceMetricsOverride" { width: u32, height: u32, device_scale_factor: f64, mobile: bool } -> IgnoredAny;
    Act ClearViewport = "Emulation.clearDeviceMetricsOverride" {} -> IgnoredAny;

    /// Runs the agent's code, always in a page's main world.
    Full RunScript = "Runtime.callFunctionOn" {
        function_declaration: String, unique_context_id: String, arguments: Vec<Value>, await_promise: bool, return_by_value: bool,
    } -> Evaluated;
    Full StopScript = "Runtime.terminateExecution" {} -> IgnoredAny;
}

incoming! {
    Evaluated { result: RemoteObject, exception_details: Option<Exception> }
    RemoteObject { value: Value, object_id: String, description: String }
    Exception { text: String, exception: RemoteObject }
    CreatedWorld { execution_context_id: i64 }
    FrameTreeReply { frame_tree: FrameTree }
    FrameTree { frame: FrameInfo, child_frames: Vec<FrameTree> }
    FrameInfo { id: FrameId, parent_id: Option<FrameId>, url: String, unreachable_url: Option<String> }
    DescribedNode { node: NodeInfo }
    NodeInfo { backend_node_id: i64, frame_id: Option<FrameId> }
    ResolvedNode { object: RemoteObject }
    Listeners { listeners: Vec<Listener> }
    Listener { r#type: String, backend_node_id: i64 }
    LayoutMetrics { css_visual_viewport: VisualViewport }
    VisualViewport { zoom: Option<f64> }
    Captured { data: String }
    Navigated { error_text: Option<String>, is_download: bool }
    History { current_index: usize, entries: Vec<HistoryEntry> }
    HistoryEntry { id: i64, url: String }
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
