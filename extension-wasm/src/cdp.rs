//! The few DevTools-protocol commands in use. Each names its reply and the level of consent that it needs.
//!
//! Incoming types have no closed enums, so that a newer Chrome breaks nothing.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Serialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::Value;
use tabhand_protocol::Body;
use tabhand_protocol::args::{ImageType, SameSite};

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
    Look PrintToPdf = "Page.printToPDF" { print_background: bool, prefer_c_s_s_page_size: bool } -> Captured;
    Look WatchPageTools = "WebMCP.enable" {} -> IgnoredAny;
    /// These two fill a journal, which shows bodies only under Full control.
    Look GetRequestBody = "Network.getRequestPostData" { request_id: String } -> FetchedBody;
    Look GetResponseBody = "Network.getResponseBody" { request_id: String } -> FetchedBody;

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
    Act InvokePageTool = "WebMCP.invokeTool" { frame_id: FrameId, tool_name: String, input: Value } -> Invoked;
    Act CancelPageTool = "WebMCP.cancelInvocation" { invocation_id: String } -> IgnoredAny;

    /// Runs the agent's code, always in a page's main world.
    Full RunScript = "Runtime.evaluate" {
        expression: String, unique_context_id: String, timeout: u32, await_promise: bool, return_by_value: bool,
    } -> Evaluated;
    Full StartDebugging = "Debugger.enable" { max_scripts_cache_size: u32 } -> IgnoredAny;
    Full SetBreakpoints = "Debugger.setBreakpointsActive" { active: bool } -> IgnoredAny;
    Full PauseScript = "Debugger.pause" {} -> IgnoredAny;
    Full EndPausedScript = "Debugger.resume" { terminate_on_resume: bool } -> IgnoredAny;
    Full StopDebugging = "Debugger.disable" {} -> IgnoredAny;
    Full CompileScript = "Runtime.compileScript" { expression: String, source_u_r_l: &'static str, persist_script: bool } -> Evaluated;
    /// Gives the cookies of the whole profile.
    Full GetCookies = "Network.getAllCookies" {} -> Cookies;
    Full SetCookie = "Network.setCookie" {
        name: String, value: String, url: String, domain: Option<String>, path: String, secure: bool, http_only: bool,
        same_site: Option<SameSite>, expires: Option<f64>, partition_key: Option<Partition>,
    } -> IgnoredAny;
    Full DeleteCookie = "Network.deleteCookies" { name: String, domain: String, path: String, partition_key: Option<Partition> } -> IgnoredAny;
    /// Never for cookies: it would take those of every host under the same registered domain.
    Full ClearData = "Storage.clearDataForOrigin" { origin: String, storage_types: &'static str } -> IgnoredAny;
}

incoming! {
    Evaluated { result: RemoteObject, exception_details: Option<Exception> }
    RemoteObject { value: Value, object_id: String, description: String }
    Exception { text: String, exception: RemoteObject, line_number: u32, column_number: u32 }
    CreatedWorld { execution_context_id: i64 }
    FrameTreeReply { frame_tree: FrameTree }
    FrameTree { frame: FrameInfo, child_frames: Vec<FrameTree> }
    FrameInfo { id: FrameId, loader_id: String, parent_id: Option<FrameId>, url: String, unreachable_url: Option<String> }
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
