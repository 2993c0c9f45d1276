//! Every tool, declared once. The schemas, `docs/tools.md` and the consent check derive from this table.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::args::*;

/// How much a grant allows. Each level includes those before it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Look,
    Act,
    Full,
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Look => "Look",
            Self::Act => "Act",
            Self::Full => "Full control",
        })
    }
}

/// The capability group that switches a tool on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Group {
    Default,
    Vision,
    Pdf,
    Config,
    Network,
    Storage,
    Testing,
    Devtools,
    Webmcp,
    /// Comes with a launched profile, not with `--caps`.
    Launched,
}

impl Group {
    pub const ALL: [Self; 10] = [
        Self::Default,
        Self::Vision,
        Self::Pdf,
        Self::Config,
        Self::Network,
        Self::Storage,
        Self::Testing,
        Self::Devtools,
        Self::Webmcp,
        Self::Launched,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Default => "default",
            Self::Vision => "vision",
            Self::Pdf => "pdf",
            Self::Config => "config",
            Self::Network => "network",
            Self::Storage => "storage",
            Self::Testing => "testing",
            Self::Devtools => "devtools",
            Self::Webmcp => "webmcp",
            Self::Launched => "launched",
        }
    }
}

/// What a tool does to the world, which gives its MCP annotations.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    /// Changes nothing in the page.
    Reads,
    /// Changes what is shown or shared, and loses nothing.
    Adjusts,
    /// May do anything that the person could do there.
    Acts,
}

#[derive(Debug)]
pub struct Tool {
    pub name: &'static str,
    pub description: &'static str,
    pub group: Group,
    /// The level that the tool needs on its tab. `None` for a tool that works on no single page.
    pub level: Option<Level>,
    pub effect: Effect,
    #[cfg(feature = "schema")]
    pub schema: fn(&mut schemars::SchemaGenerator) -> schemars::Schema,
}

macro_rules! tools {
    (@level None) => { None };
    (@level $level:ident) => { Some(Level::$level) };
    ($($variant:ident($args:ty) = $name:literal, $group:ident, $level:ident, $effect:ident, $description:literal;)*) => {
        /// One tool call. On the wire it is `{"<tool name>": {arguments}}`.
        #[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
        pub enum Operation {
            $(#[serde(rename = $name)] $variant($args),)*
        }

        enum Position {
            $($variant,)*
        }

        pub static TOOLS: &[Tool] = &[$(Tool {
            name: $name,
            description: $description,
            group: Group::$group,
            level: tools!(@level $level),
            effect: Effect::$effect,
            #[cfg(feature = "schema")]
            schema: <$args as schemars::JsonSchema>::json_schema,
        },)*];

        impl Operation {
            pub fn tool(&self) -> &'static Tool {
                match self {
                    $(Self::$variant(_) => &TOOLS[Position::$variant as usize],)*
                }
            }
        }
    };
}

tools! {
    RequestTab(RequestTab) = "browser_request_tab", Default, None, Adjusts,
        "Ask the person to share a tab that is already open, logins and all. Returns its snapshot.";
    Tabs(Tabs) = "browser_tabs", Default, None, Acts,
        "List, open, close or select your tabs. Selecting does not raise a tab.";
    Navigate(Navigate) = "browser_navigate", Default, Act, Acts,
        "Load a URL or bare domain in your tab, or in a new tab if you have none. Returns a snapshot.";
    NavigateBack(NavigateBack) = "browser_navigate_back", Default, Act, Acts,
        "Go back in the tab's history, or forward, or reload.";
    Close(Nothing) = "browser_close", Default, Look, Acts,
        "Finish with a tab: close it if you opened it, else hand it back to the person.";
    Snapshot(Snapshot) = "browser_snapshot", Default, Look, Reads,
        "See the page as roles, names and refs. A large page gives what is on screen and an outline of the rest.";
    Find(Find) = "browser_find", Default, Look, Reads,
        "Search the whole page and its frames by text or regex. Returns refs with their context.";
    Read(Read) = "browser_read", Default, Look, Reads,
        "Read the main article, the whole page, its tables or its links as Markdown.";
    Scroll(Scroll) = "browser_scroll", Default, Look, Adjusts,
        "Scroll the page or a region. Returns the position and what appeared.";
    Paginate(Paginate) = "browser_paginate", Default, Act, Acts,
        "Collect a list's items across next links, load-more buttons and endless scrolling.";
    TakeScreenshot(TakeScreenshot) = "browser_take_screenshot", Default, Look, Reads,
        "Take a picture of the viewport, an element or the full page. To act, use a snapshot's refs.";
    WaitFor(WaitFor) = "browser_wait_for", Default, Look, Reads,
        "Wait for text to appear or go, or for a time. Actions already wait for their own effects.";
    Click(Click) = "browser_click", Default, Act, Acts,
        "Click an element. Returns what changed.";
    Hover(Hover) = "browser_hover", Default, Act, Adjusts,
        "Move the mouse over an element.";
    Drag(Drag) = "browser_drag", Default, Act, Acts,
        "Drag one element onto another.";
    Drop(DropOn) = "browser_drop", Default, Act, Acts,
        "Drop files or data on an element, as if from outside the browser.";
    Type(Type) = "browser_type", Default, Act, Acts,
        "Replace the text of a field or editor, and check what it then holds.";
    PressKey(PressKey) = "browser_press_key", Default, Act, Acts,
        "Press a key or chord where the focus is.";
    SelectOption(SelectOption) = "browser_select_option", Default, Act, Acts,
        "Choose options in a select, combobox or listbox.";
    FillForm(FillForm) = "browser_fill_form", Default, Act, Acts,
        "Fill several fields in order, and report each.";
    FileUpload(FileUpload) = "browser_file_upload", Default, Act, Acts,
        "Give files to the open file chooser, or to a target.";
    HandleDialog(HandleDialog) = "browser_handle_dialog", Default, Act, Acts,
        "Accept or dismiss the open alert, confirm, prompt or beforeunload dialog.";
    Resize(Resize) = "browser_resize", Default, Act, Adjusts,
        "Set the tab's viewport size. The window stays as it is; 0 by 0 undoes it.";
    Evaluate(Evaluate) = "browser_evaluate", Default, Full, Acts,
        "Run a JavaScript function in the page and return its result. Needs Full control.";
    EmulateMedia(EmulateMedia) = "browser_emulate_media", Default, Act, Adjusts,
        "Override CSS media features, such as dark mode. What is left out stays as it is.";
    ConsoleMessages(ConsoleMessages) = "browser_console_messages", Default, Look, Reads,
        "Read the console's messages and uncaught errors since the page loaded.";
    NetworkRequests(NetworkRequests) = "browser_network_requests", Default, Look, Reads,
        "List the tab's requests since the page loaded, and earlier ones that failed.";
    NetworkRequest(NetworkRequest) = "browser_network_request", Default, Full, Reads,
        "Show one request's headers, bodies, timing and stream messages. Needs Full control.";
    WaitForHuman(WaitForHuman) = "browser_wait_for_human", Default, Look, Reads,
        "Ask the person to log in or pass a check such as 2FA or a CAPTCHA, and wait. Call again to go on waiting.";
    PickElement(PickElement) = "browser_pick_element", Default, Look, Reads,
        "Ask the person to point at an element. Returns its ref and a selector.";
    Batch(Batch) = "browser_batch", Default, None, Acts,
        "Run several tool calls in order, stopping at the first failure. One reply, one diff.";

    GetConfig(Nothing) = "browser_get_config", Config, None, Reads,
        "Show each of Tabhand's options with its value and where that came from.";
    Shutdown(Nothing) = "browser_shutdown", Launched, None, Acts,
        "End the browser that Tabhand launched, for every agent that uses it. The next call starts it again.";

    MouseMove(MouseMove) = "browser_mouse_move_xy", Vision, Act, Adjusts,
        "Move the mouse to a point of the viewport screenshot.";
    MouseClick(MouseClick) = "browser_mouse_click_xy", Vision, Act, Acts,
        "Click at a point of the viewport screenshot.";
    MouseDrag(MouseDrag) = "browser_mouse_drag_xy", Vision, Act, Acts,
        "Drag between two points of the viewport screenshot.";
    MouseDown(MouseButton) = "browser_mouse_down", Vision, Act, Acts,
        "Press a mouse button and hold it.";
    MouseUp(MouseButton) = "browser_mouse_up", Vision, Act, Acts,
        "Release a mouse button.";
    MouseWheel(MouseWheel) = "browser_mouse_wheel", Vision, Act, Adjusts,
        "Turn the mouse wheel where the mouse is.";

    PdfSave(ToFile) = "browser_pdf_save", Pdf, Look, Reads,
        "Save the page as a PDF, as it would print.";

    Route(Route) = "browser_route", Network, Full, Acts,
        "Mock, block or redirect the tab's matching requests, or change their headers. The newest rule wins.";
    RouteList(Nothing) = "browser_route_list", Network, Full, Reads,
        "List the tab's network rules, with how many requests each has hit.";
    Unroute(Unroute) = "browser_unroute", Network, Full, Adjusts,
        "Remove the network rules that have this pattern, or all of them.";
    NetworkStateSet(NetworkStateSet) = "browser_network_state_set", Network, Act, Adjusts,
        "Take the tab offline, or back online.";
    NetworkHar(NetworkHar) = "browser_network_har", Network, Full, Reads,
        "Save the tab's network log as a HAR 1.2 file.";

    CookieList(CookieList) = "browser_cookie_list", Storage, Full, Reads,
        "List the cookies of the granted sites, HttpOnly and partitioned ones too.";
    CookieGet(CookieGet) = "browser_cookie_get", Storage, Full, Reads,
        "Show a cookie with its value, unmasked.";
    CookieSet(CookieSet) = "browser_cookie_set", Storage, Full, Acts,
        "Set a cookie for a granted site.";
    CookieDelete(CookieDelete) = "browser_cookie_delete", Storage, Full, Acts,
        "Delete the granted sites' cookies of this name.";
    CookieClear(Nothing) = "browser_cookie_clear", Storage, Full, Acts,
        "Delete the cookies of the page's site, which signs the person out of it. They are asked first.";
    LocalList(ItemList) = "browser_localstorage_list", Storage, Full, Reads,
        "List the page's localStorage.";
    LocalGet(ItemKey) = "browser_localstorage_get", Storage, Full, Reads,
        "Show one item of localStorage, unmasked.";
    LocalSet(ItemSet) = "browser_localstorage_set", Storage, Full, Acts,
        "Set one item of localStorage.";
    LocalDelete(ItemKey) = "browser_localstorage_delete", Storage, Full, Acts,
        "Remove one item of localStorage.";
    LocalClear(Nothing) = "browser_localstorage_clear", Storage, Full, Acts,
        "Empty the page's localStorage. The person is asked first.";
    SessionList(ItemList) = "browser_sessionstorage_list", Storage, Full, Reads,
        "List the page's sessionStorage.";
    SessionGet(ItemKey) = "browser_sessionstorage_get", Storage, Full, Reads,
        "Show one item of sessionStorage, unmasked.";
    SessionSet(ItemSet) = "browser_sessionstorage_set", Storage, Full, Acts,
        "Set one item of sessionStorage.";
    SessionDelete(ItemKey) = "browser_sessionstorage_delete", Storage, Full, Acts,
        "Remove one item of sessionStorage.";
    SessionClear(Nothing) = "browser_sessionstorage_clear", Storage, Full, Acts,
        "Empty the page's sessionStorage. The person is asked first.";
    StorageState(ToFile) = "browser_storage_state", Storage, Full, Reads,
        "Save the granted sites' cookies and localStorage in Playwright's format. The file holds live sign-ins.";
    SetStorageState(SetStorageState) = "browser_set_storage_state", Storage, Full, Acts,
        "Replace the granted sites' cookies and localStorage with those in a file. The person is asked first.";
    ClearSiteData(ClearSiteData) = "browser_clear_site_data", Storage, Full, Acts,
        "Delete what the page's site has stored. `cache` is its Cache Storage. The person is asked first.";

    GenerateLocator(GenerateLocator) = "browser_generate_locator", Testing, Look, Reads,
        "Give a Playwright locator that matches only this element.";
    VerifyElement(VerifyElement) = "browser_verify_element_visible", Testing, Look, Reads,
        "Check that an element with this role and name is visible.";
    VerifyText(VerifyText) = "browser_verify_text_visible", Testing, Look, Reads,
        "Check that this text is visible.";
    VerifyList(VerifyList) = "browser_verify_list_visible", Testing, Look, Reads,
        "Check that a list shows each of these items.";
    VerifyValue(VerifyValue) = "browser_verify_value", Testing, Look, Reads,
        "Check a field's value, or whether it is checked.";

    InjectScript(InjectScript) = "browser_inject_script", Devtools, Full, Acts,
        "Run a script before the page's own, on each later load of a granted site in this tab.";
    RemoveScript(RemoveScript) = "browser_remove_script", Devtools, Full, Adjusts,
        "Stop an injected script from running on later loads.";
    Emulate(Emulate) = "browser_emulate", Devtools, Act, Adjusts,
        "Emulate a device, locale, time zone or place, or slow the network or CPU. What is left out stays as it is.";
    Highlight(Highlight) = "browser_highlight", Devtools, Act, Adjusts,
        "Outline an element for the person to see, until it is hidden.";
    HideHighlight(HideHighlight) = "browser_hide_highlight", Devtools, Act, Adjusts,
        "Remove an element's outline, or all of them.";
    StartTracing(Nothing) = "browser_start_tracing", Devtools, Full, Adjusts,
        "Start a performance trace of the tab. Load the page afterwards to measure its loading.";
    StopTracing(ToFile) = "browser_stop_tracing", Devtools, Full, Adjusts,
        "Save the trace for Chrome DevTools, and report LCP, CLS and long tasks.";
    StartVideo(StartVideo) = "browser_start_video", Devtools, Look, Adjusts,
        "Start to film the tab.";
    StopVideo(Nothing) = "browser_stop_video", Devtools, Look, Adjusts,
        "Stop filming, and save the video as WebM.";
    StartRecording(Nothing) = "browser_start_recording", Devtools, Look, Adjusts,
        "Start to note what the person does in the tab. Stop when they say that they are done.";
    StopRecording(ToFile) = "browser_stop_recording", Devtools, Look, Adjusts,
        "Give what the person did as steps for browser_batch, without their passwords.";

    PageTools(Nothing) = "browser_page_tools", Webmcp, Look, Reads,
        "List the tools that the page offers through WebMCP.";
    CallPageTool(CallPageTool) = "browser_call_page_tool", Webmcp, Act, Acts,
        "Call one of the page's WebMCP tools.";
}

impl Tool {
    /// The name as a person reads it: `take screenshot`.
    pub fn in_words(&self) -> String {
        self.name.trim_start_matches("browser_").trim_end_matches("_xy").replace('_', " ")
    }
}
