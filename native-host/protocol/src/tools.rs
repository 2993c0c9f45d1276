//! Every tool, declared once. Its schema, its entry in `docs/tools.md` and all that guards it derive from its row:
//!
//! - its description, its variant of [`Operation`], its name, and its [`Group`], [`Level`] and [`Effect`];
//! - `targets`: the arguments that hold a ref or a selector. The first that is given decides the tab;
//! - `files`: what it does with local [`Files`];
//! - `secrets`: the arguments in which the name of a secret stands for its value;
//! - `debugger`: whether it needs the debugger `Always`, `Never`, or only `With` one argument;
//! - `arguments`: their struct.

use crate::args::*;
use crate::tool::{Effect, Files, Group, Level, Tool, tools};

tools! {
    /// Ask the person to share a tab that is already open, logins and all. Returns its snapshot.
    RequestTab = "browser_request_tab", Default, None, Adjusts,
    targets [], files None, secrets [], debugger Never, arguments RequestTab;

    /// List, open, close or select your tabs. Selecting does not raise a tab.
    Tabs = "browser_tabs", Default, None, Acts,
    targets [], files None, secrets [], debugger With(url), arguments Tabs;

    /// Load a URL or bare domain in your tab, or in a new tab if you have none. Returns a snapshot.
    Navigate = "browser_navigate", Default, Act, Acts,
    targets [], files None, secrets [], debugger Always, arguments Navigate;

    /// Go back in the tab's history, or forward, or reload.
    NavigateBack = "browser_navigate_back", Default, Act, Acts,
    targets [], files None, secrets [], debugger Always, arguments NavigateBack;

    /// Finish with a tab: close it if you opened it, else hand it back to the person.
    Close = "browser_close", Default, Look, Acts,
    targets [], files None, secrets [], debugger Always, arguments Nothing;

    /// See the page as roles, names and refs. A large page gives what is on screen and an outline of the rest.
    Snapshot = "browser_snapshot", Default, Look, Reads,
    targets [target, from], files SavesIfNamed(filename), secrets [], debugger Never, arguments Snapshot;

    /// Search the whole page and its frames by text or regex. Returns refs with their context.
    Find = "browser_find", Default, Look, Reads,
    targets [], files SavesIfNamed(filename), secrets [], debugger Never, arguments Find;

    /// Read the main article, the whole page, its tables or its links as Markdown.
    Read = "browser_read", Default, Look, Reads,
    targets [target], files SavesIfNamed(filename), secrets [], debugger Never, arguments Read;

    /// Scroll the page or a region. Returns the position and what appeared.
    Scroll = "browser_scroll", Default, Look, Adjusts,
    targets [target], files None, secrets [], debugger Never, arguments Scroll;

    /// Collect a list's items across next links, load-more buttons and endless scrolling.
    Paginate = "browser_paginate", Default, Act, Acts,
    targets [next], files SavesIfNamed(filename), secrets [], debugger Always, arguments Paginate;

    /// Take a picture of the viewport, an element or the full page. To act, use a snapshot's refs.
    TakeScreenshot = "browser_take_screenshot", Default, Look, Reads,
    targets [target], files SavesIfNamed(filename), secrets [], debugger Always, arguments TakeScreenshot;

    /// Wait for text to appear or go, or for a time. Actions already wait for their own effects.
    WaitFor = "browser_wait_for", Default, Look, Reads,
    targets [], files None, secrets [], debugger Never, arguments WaitFor;

    /// Click an element. Returns what changed.
    Click = "browser_click", Default, Act, Acts,
    targets [target], files None, secrets [], debugger Always, arguments Click;

    /// Move the mouse over an element.
    Hover = "browser_hover", Default, Act, Adjusts,
    targets [target], files None, secrets [], debugger Always, arguments Hover;

    /// Drag one element onto another.
    Drag = "browser_drag", Default, Act, Acts,
    targets [start_target, end_target], files None, secrets [], debugger Always, arguments Drag;

    /// Drop files or data on an element, as if from outside the browser.
    Drop = "browser_drop", Default, Act, Acts,
    targets [target], files Uploads(paths), secrets [], debugger Always, arguments DropOn;

    /// Replace the text of a field or editor, and check what it then holds.
    Type = "browser_type", Default, Act, Acts,
    targets [target], files None, secrets [text], debugger Always, arguments Type;

    /// Press a key or chord where the focus is.
    PressKey = "browser_press_key", Default, Act, Acts,
    targets [], files None, secrets [], debugger Always, arguments PressKey;

    /// Choose options in a select, combobox or listbox.
    SelectOption = "browser_select_option", Default, Act, Acts,
    targets [target], files None, secrets [], debugger Always, arguments SelectOption;

    /// Fill several fields in order, and report each.
    FillForm = "browser_fill_form", Default, Act, Acts,
    targets [fields.target], files None, secrets [fields.value], debugger Always, arguments FillForm;

    /// Give files to the open file chooser, or to a target.
    FileUpload = "browser_file_upload", Default, Act, Acts,
    targets [target], files Uploads(paths), secrets [], debugger Always, arguments FileUpload;

    /// Accept or dismiss the open alert, confirm, prompt or beforeunload dialog.
    HandleDialog = "browser_handle_dialog", Default, Act, Acts,
    targets [], files None, secrets [prompt_text], debugger Always, arguments HandleDialog;

    /// Set the tab's viewport size. The window stays as it is; 0 by 0 undoes it.
    Resize = "browser_resize", Default, Act, Adjusts,
    targets [], files None, secrets [], debugger Always, arguments Resize;

    /// Run a JavaScript function in the page and return its result. Needs Full control.
    Evaluate = "browser_evaluate", Default, Full, Acts,
    targets [target], files SavesIfNamed(filename), secrets [], debugger Always, arguments Evaluate;

    /// Override CSS media features, such as dark mode. What is left out stays as it is.
    EmulateMedia = "browser_emulate_media", Default, Act, Adjusts,
    targets [], files None, secrets [], debugger Always, arguments EmulateMedia;

    /// Read the console's messages and uncaught errors since the page loaded.
    ConsoleMessages = "browser_console_messages", Default, Look, Reads,
    targets [], files SavesIfNamed(filename), secrets [], debugger Always, arguments ConsoleMessages;

    /// List the tab's requests since the page loaded, and earlier ones that failed.
    NetworkRequests = "browser_network_requests", Default, Look, Reads,
    targets [], files SavesIfNamed(filename), secrets [], debugger Always, arguments NetworkRequests;

    /// Show one request's headers, bodies, timing and stream messages. Needs Full control.
    NetworkRequest = "browser_network_request", Default, Full, Reads,
    targets [], files Saves(filename), secrets [], debugger Always, arguments NetworkRequest;

    /// Ask the person to log in or pass a check such as 2FA or a CAPTCHA, and wait. Call again to go on waiting.
    WaitForHuman = "browser_wait_for_human", Default, Look, Reads,
    targets [], files None, secrets [], debugger Never, arguments WaitForHuman;

    /// Ask the person to point at an element. Returns its ref and a selector.
    PickElement = "browser_pick_element", Default, Look, Reads,
    targets [], files None, secrets [], debugger Never, arguments PickElement;

    /// Run several tool calls in order, stopping at the first failure. One reply, one diff.
    Batch = "browser_batch", Default, None, Acts,
    targets [], files None, secrets [], debugger Always, arguments Batch;

    /// Show each of Tabhand's options with its value and where that came from.
    GetConfig = "browser_get_config", Config, None, Reads,
    targets [], files None, secrets [], debugger Always, arguments Nothing;

    /// End the browser that Tabhand launched, for every agent that uses it. The next call starts it again.
    Shutdown = "browser_shutdown", Launched, None, Acts,
    targets [], files None, secrets [], debugger Always, arguments Nothing;

    /// Move the mouse to a point of the viewport screenshot.
    MouseMove = "browser_mouse_move_xy", Vision, Act, Adjusts,
    targets [], files None, secrets [], debugger Always, arguments MouseMove;

    /// Click at a point of the viewport screenshot.
    MouseClick = "browser_mouse_click_xy", Vision, Act, Acts,
    targets [], files None, secrets [], debugger Always, arguments MouseClick;

    /// Drag between two points of the viewport screenshot.
    MouseDrag = "browser_mouse_drag_xy", Vision, Act, Acts,
    targets [], files None, secrets [], debugger Always, arguments MouseDrag;

    /// Press a mouse button and hold it.
    MouseDown = "browser_mouse_down", Vision, Act, Acts,
    targets [], files None, secrets [], debugger Always, arguments MouseButton;

    /// Release a mouse button.
    MouseUp = "browser_mouse_up", Vision, Act, Acts,
    targets [], files None, secrets [], debugger Always, arguments MouseButton;

    /// Turn the mouse wheel where the mouse is.
    MouseWheel = "browser_mouse_wheel", Vision, Act, Adjusts,
    targets [], files None, secrets [], debugger Always, arguments MouseWheel;

    /// Save the page as a PDF, as it would print.
    PdfSave = "browser_pdf_save", Pdf, Look, Reads,
    targets [], files Saves(filename), secrets [], debugger Always, arguments ToFile;

    /// Mock, block or redirect the tab's matching requests, or change their headers. The newest rule wins.
    Route = "browser_route", Network, Full, Acts,
    targets [], files None, secrets [], debugger Always, arguments Route;

    /// List the tab's network rules, with how many requests each has hit.
    RouteList = "browser_route_list", Network, Full, Reads,
    targets [], files None, secrets [], debugger Always, arguments Nothing;

    /// Remove the network rules that have this pattern, or all of them.
    Unroute = "browser_unroute", Network, Full, Adjusts,
    targets [], files None, secrets [], debugger Always, arguments Unroute;

    /// Take the tab offline, or back online.
    NetworkStateSet = "browser_network_state_set", Network, Act, Adjusts,
    targets [], files None, secrets [], debugger Always, arguments NetworkStateSet;

    /// Save the tab's network log as a HAR 1.2 file.
    NetworkHar = "browser_network_har", Network, Full, Reads,
    targets [], files Saves(filename), secrets [], debugger Always, arguments NetworkHar;

    /// List the cookies of the granted sites, HttpOnly and partitioned ones too.
    CookieList = "browser_cookie_list", Storage, Full, Reads,
    targets [], files None, secrets [], debugger Always, arguments CookieList;

    /// Show a cookie with its value, unmasked.
    CookieGet = "browser_cookie_get", Storage, Full, Reads,
    targets [], files None, secrets [], debugger Always, arguments CookieGet;

    /// Set a cookie for a granted site.
    CookieSet = "browser_cookie_set", Storage, Full, Acts,
    targets [], files None, secrets [], debugger Always, arguments CookieSet;

    /// Delete the granted sites' cookies of this name.
    CookieDelete = "browser_cookie_delete", Storage, Full, Acts,
    targets [], files None, secrets [], debugger Always, arguments CookieDelete;

    /// Delete the cookies of the page's site, which signs the person out of it. They are asked first.
    CookieClear = "browser_cookie_clear", Storage, Full, Acts,
    targets [], files None, secrets [], debugger Always, arguments Nothing;

    /// List the page's localStorage.
    LocalList = "browser_localstorage_list", Storage, Full, Reads,
    targets [], files None, secrets [], debugger Always, arguments ItemList;

    /// Show one item of localStorage, unmasked.
    LocalGet = "browser_localstorage_get", Storage, Full, Reads,
    targets [], files None, secrets [], debugger Always, arguments ItemKey;

    /// Set one item of localStorage.
    LocalSet = "browser_localstorage_set", Storage, Full, Acts,
    targets [], files None, secrets [], debugger Always, arguments ItemSet;

    /// Remove one item of localStorage.
    LocalDelete = "browser_localstorage_delete", Storage, Full, Acts,
    targets [], files None, secrets [], debugger Always, arguments ItemKey;

    /// Empty the page's localStorage. The person is asked first.
    LocalClear = "browser_localstorage_clear", Storage, Full, Acts,
    targets [], files None, secrets [], debugger Always, arguments Nothing;

    /// List the page's sessionStorage.
    SessionList = "browser_sessionstorage_list", Storage, Full, Reads,
    targets [], files None, secrets [], debugger Always, arguments ItemList;

    /// Show one item of sessionStorage, unmasked.
    SessionGet = "browser_sessionstorage_get", Storage, Full, Reads,
    targets [], files None, secrets [], debugger Always, arguments ItemKey;

    /// Set one item of sessionStorage.
    SessionSet = "browser_sessionstorage_set", Storage, Full, Acts,
    targets [], files None, secrets [], debugger Always, arguments ItemSet;

    /// Remove one item of sessionStorage.
    SessionDelete = "browser_sessionstorage_delete", Storage, Full, Acts,
    targets [], files None, secrets [], debugger Always, arguments ItemKey;

    /// Empty the page's sessionStorage. The person is asked first.
    SessionClear = "browser_sessionstorage_clear", Storage, Full, Acts,
    targets [], files None, secrets [], debugger Always, arguments Nothing;

    /// Save the granted sites' cookies and localStorage in Playwright's format. The file holds live sign-ins.
    StorageState = "browser_storage_state", Storage, Full, Reads,
    targets [], files Saves(filename), secrets [], debugger Always, arguments ToFile;

    /// Replace the granted sites' cookies and localStorage with those in a file. The person is asked first.
    SetStorageState = "browser_set_storage_state", Storage, Full, Acts,
    targets [], files Loads(filename), secrets [], debugger Always, arguments SetStorageState;

    /// Delete what the page's site has stored. `cache` is its Cache Storage. The person is asked first.
    ClearSiteData = "browser_clear_site_data", Storage, Full, Acts,
    targets [], files None, secrets [], debugger Always, arguments ClearSiteData;

    /// Give a Playwright locator that matches only this element.
    GenerateLocator = "browser_generate_locator", Testing, Look, Reads,
    targets [target], files None, secrets [], debugger Never, arguments GenerateLocator;

    /// Check that an element with this role and name is visible.
    VerifyElement = "browser_verify_element_visible", Testing, Look, Reads,
    targets [], files None, secrets [], debugger Never, arguments VerifyElement;

    /// Check that this text is visible.
    VerifyText = "browser_verify_text_visible", Testing, Look, Reads,
    targets [], files None, secrets [], debugger Never, arguments VerifyText;

    /// Check that a list shows each of these items.
    VerifyList = "browser_verify_list_visible", Testing, Look, Reads,
    targets [target], files None, secrets [], debugger Never, arguments VerifyList;

    /// Check a field's value, or whether it is checked.
    VerifyValue = "browser_verify_value", Testing, Look, Reads,
    targets [target], files None, secrets [], debugger Never, arguments VerifyValue;

    /// Run a script before the page's own, on each later load of a granted site in this tab.
    InjectScript = "browser_inject_script", Devtools, Full, Acts,
    targets [], files None, secrets [], debugger Always, arguments InjectScript;

    /// Stop an injected script from running on later loads.
    RemoveScript = "browser_remove_script", Devtools, Full, Adjusts,
    targets [], files None, secrets [], debugger Always, arguments RemoveScript;

    /// Emulate a device, locale, time zone or place, or slow the network or CPU. What is left out stays as it is.
    Emulate = "browser_emulate", Devtools, Act, Adjusts,
    targets [], files None, secrets [], debugger Always, arguments Emulate;

    /// Outline an element for the person to see, until it is hidden.
    Highlight = "browser_highlight", Devtools, Act, Adjusts,
    targets [target], files None, secrets [], debugger Always, arguments Highlight;

    /// Remove an element's outline, or all of them.
    HideHighlight = "browser_hide_highlight", Devtools, Act, Adjusts,
    targets [target], files None, secrets [], debugger Always, arguments HideHighlight;

    /// Start a performance trace of the tab. Load the page afterwards to measure its loading.
    StartTracing = "browser_start_tracing", Devtools, Full, Adjusts,
    targets [], files None, secrets [], debugger Always, arguments Nothing;

    /// Save the trace for Chrome DevTools, and report LCP, CLS and long tasks.
    StopTracing = "browser_stop_tracing", Devtools, Full, Adjusts,
    targets [], files Saves(filename), secrets [], debugger Always, arguments ToFile;

    /// Start to film the tab.
    StartVideo = "browser_start_video", Devtools, Look, Adjusts,
    targets [], files SavesIfNamed(filename), secrets [], debugger Always, arguments StartVideo;

    /// Stop filming, and save the video as WebM.
    StopVideo = "browser_stop_video", Devtools, Look, Adjusts,
    targets [], files SavesEarlierNamed, secrets [], debugger Always, arguments Nothing;

    /// Start to note what the person does in the tab. Stop when they say that they are done.
    StartRecording = "browser_start_recording", Devtools, Look, Adjusts,
    targets [], files None, secrets [], debugger Always, arguments Nothing;

    /// Give what the person did as steps for browser_batch, without their passwords.
    StopRecording = "browser_stop_recording", Devtools, Look, Adjusts,
    targets [], files SavesIfNamed(filename), secrets [], debugger Always, arguments ToFile;

    /// List the tools that the page offers through WebMCP.
    PageTools = "browser_page_tools", Webmcp, Look, Reads,
    targets [], files None, secrets [], debugger Always, arguments Nothing;

    /// Call one of the page's WebMCP tools.
    CallPageTool = "browser_call_page_tool", Webmcp, Act, Acts,
    targets [], files None, secrets [], debugger Always, arguments CallPageTool;
}
