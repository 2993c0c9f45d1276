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
}

impl Tool {
    /// The name as a person reads it: `take screenshot`.
    pub fn in_words(&self) -> String {
        self.name.trim_start_matches("browser_").trim_end_matches("_xy").replace('_', " ")
    }
}

impl Operation {
    /// The target whose ref, if it is one, names the operation's tab.
    pub fn target(&self) -> Option<&str> {
        match self {
            Self::Click(Click { target, .. })
            | Self::Hover(Hover { target, .. })
            | Self::Drag(Drag { start_target: target, .. })
            | Self::Drop(DropOn { target, .. })
            | Self::Type(Type { target, .. })
            | Self::SelectOption(SelectOption { target, .. }) => Some(target),
            Self::Read(Read { target, .. })
            | Self::Scroll(Scroll { target, .. })
            | Self::Paginate(Paginate { next: target, .. })
            | Self::TakeScreenshot(TakeScreenshot { target, .. })
            | Self::FileUpload(FileUpload { target, .. })
            | Self::Evaluate(Evaluate { target, .. }) => target.as_deref(),
            Self::Snapshot(snapshot) => snapshot.target.as_deref().or(snapshot.from.as_deref()),
            Self::FillForm(form) => form.fields.first().map(|field| field.target.as_str()),
            _ => None,
        }
    }

    /// The file that takes the whole result.
    pub fn filename(&self) -> Option<&str> {
        match self {
            Self::Snapshot(Snapshot { filename, .. })
            | Self::Find(Find { filename, .. })
            | Self::Read(Read { filename, .. })
            | Self::Paginate(Paginate { filename, .. })
            | Self::TakeScreenshot(TakeScreenshot { filename, .. })
            | Self::Evaluate(Evaluate { filename, .. }) => filename.as_deref(),
            _ => None,
        }
    }

    /// The local files that the operation gives to the page.
    pub fn uploads(&self) -> &[String] {
        match self {
            Self::FileUpload(FileUpload { paths, .. }) | Self::Drop(DropOn { paths, .. }) => {
                paths.as_deref().unwrap_or_default()
            }
            _ => &[],
        }
    }
}
