//! An element's ARIA role, by its `role` attribute and HTML-AAM.

use crate::dom::Node;
use crate::facts::Flags;

/// Roles that a person operates.
const CONTROLS: &[&str] = &[
    "button", "checkbox", "combobox", "link", "listbox", "menuitem", "menuitemcheckbox", "menuitemradio", "option",
    "radio", "scrollbar", "searchbox", "slider", "spinbutton", "switch", "tab", "textbox", "treeitem",
];

const LANDMARKS: &[&str] =
    &["banner", "complementary", "contentinfo", "form", "main", "navigation", "region", "search"];

/// Roles that are worth a ref, as something to look into or to aim at.
const SCOPES: &[&str] = &[
    "alert", "alertdialog", "application", "article", "dialog", "document", "feed", "figure", "grid", "group",
    "heading", "img", "list", "listitem", "log", "menu", "menubar", "radiogroup", "row", "status", "table", "tablist",
    "tabpanel", "toolbar", "tree", "treegrid",
];

/// Roles that get a line, but no ref.
const STRUCTURE: &[&str] = &[
    "blockquote", "cell", "columnheader", "deletion", "gridcell", "marquee", "math", "meter", "note", "paragraph",
    "progressbar", "rowheader", "separator", "term", "timer", "tooltip",
];

/// Roles that get no line unless they are named.
const WRAPPERS: &[&str] = &[
    "caption", "code", "definition", "emphasis", "generic", "insertion", "mark", "none", "rowgroup", "strong",
    "subscript", "superscript", "time",
];

pub fn is_control(role: &str) -> bool {
    CONTROLS.contains(&role)
}

pub fn is_landmark(role: &str) -> bool {
    LANDMARKS.contains(&role)
}

pub fn is_scope(role: &str) -> bool {
    is_landmark(role) || SCOPES.contains(&role) || matches!(role, "iframe" | "canvas" | "video" | "audio")
}

pub fn is_wrapper(role: &str) -> bool {
    WRAPPERS.contains(&role)
}

pub fn is_cell(role: &str) -> bool {
    matches!(role, "cell" | "gridcell" | "columnheader" | "rowheader")
}

pub fn is_table(role: &str) -> bool {
    matches!(role, "table" | "grid" | "treegrid")
}

pub fn is_dialog(role: &str) -> bool {
    matches!(role, "dialog" | "alertdialog")
}

pub fn is_range(role: &str) -> bool {
    matches!(role, "slider" | "spinbutton" | "scrollbar" | "progressbar" | "meter")
}

/// Rows and cells may be named by their content too, but a snapshot shows that content as their value.
pub fn is_named_by_content(role: &str) -> bool {
    matches!(
        role,
        "button" | "checkbox" | "heading" | "link" | "option" | "radio" | "switch" | "tab" | "tooltip" | "treeitem"
    ) || role.starts_with("menuitem")
}

impl Node<'_> {
    pub fn role(self) -> &'static str {
        match self.explicit_role() {
            // ARIA ignores `none` on what can be focused or is labelled.
            Some("none") if is_control(self.implicit_role()) || self.is_labelled() => self.implicit_role(),
            Some("region") if !self.is_labelled() && self.filled("title").is_none() => self.implicit_role(),
            Some(role) => role,
            None => self.implicit_role(),
        }
    }

    fn explicit_role(self) -> Option<&'static str> {
        self.attr("role")?.split_ascii_whitespace().find_map(|token| {
            let token = token.to_ascii_lowercase();
            let token = match token.as_str() {
                "presentation" => "none",
                "image" | "graphics-symbol" => "img",
                "directory" => "list",
                "doc-backlink" | "doc-biblioref" | "doc-glossref" | "doc-noteref" => "link",
                other => other,
            };
            [CONTROLS, LANDMARKS, SCOPES, STRUCTURE, WRAPPERS]
                .into_iter()
                .flatten()
                .copied()
                .find(|role| *role == token)
        })
    }

    pub(crate) fn is_labelled(self) -> bool {
        self.filled("aria-label").is_some() || self.more().is_some_and(|more| !more.labelledby.is_empty())
    }

    fn implicit_role(self) -> &'static str {
        let named = || self.is_labelled() || self.filled("title").is_some();
        let in_section = || {
            let sections = ["article", "aside", "main", "nav", "section"];
            let roles = [Some("article"), Some("complementary"), Some("main"), Some("navigation"), Some("region")];
            self.and_ancestors()
                .skip(1)
                .any(|node| sections.contains(&node.tag()) || roles.contains(&node.explicit_role()))
        };
        match self.tag() {
            _ if self.has(Flags::EDITABLE) => "textbox",
            "a" | "area" if self.attr("href").is_some() => "link",
            "article" => "article",
            "aside" => "complementary",
            "audio" => "audio",
            "blockquote" => "blockquote",
            "button" => "button",
            "canvas" => "canvas",
            "del" | "s" => "deletion",
            "details" | "fieldset" | "optgroup" => "group",
            "dialog" => "dialog",
            "dt" => "term",
            "figure" => "figure",
            "footer" if !in_section() => "contentinfo",
            "form" => "form",
            "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => "heading",
            "header" if !in_section() => "banner",
            "hr" => "separator",
            "iframe" | "frame" | "object" | "embed" => "iframe",
            "img" if self.attr("alt") == Some("") && !named() => "none",
            "img" => "img",
            "input" => self.input_role(),
            "li" if self.parent().is_some_and(|list| list.explicit_role() == Some("none")) => "none",
            "li" => "listitem",
            "main" => "main",
            "math" => "math",
            "menu" | "ol" | "ul" => "list",
            "meter" => "meter",
            "nav" => "navigation",
            "option" => "option",
            "output" => "status",
            "p" => "paragraph",
            "progress" => "progressbar",
            "search" => "search",
            "section" if named() => "region",
            "select" if self.is_list_box() => "listbox",
            "select" => "combobox",
            "summary" if self.parent().is_some_and(|parent| parent.tag() == "details") => "button",
            "svg" if named() => "img",
            "table" => "table",
            "tbody" | "tfoot" | "thead" => "rowgroup",
            "td" | "th" | "tr" => self.role_in_table(),
            "textarea" => "textbox",
            "video" => "video",
            _ => "generic",
        }
    }

    fn is_list_box(self) -> bool {
        self.attr("multiple").is_some() || self.attr("size").and_then(|size| size.parse::<u32>().ok()) > Some(1)
    }

    fn input_role(self) -> &'static str {
        match self.input_type() {
            "button" | "file" | "image" | "reset" | "submit" => "button",
            "checkbox" => "checkbox",
            "radio" => "radio",
            "range" => "slider",
            "email" | "search" | "tel" | "text" | "url" if self.attr("list").is_some() => "combobox",
            "number" => "spinbutton",
            "search" => "searchbox",
            _ => "textbox",
        }
    }

    fn role_in_table(self) -> &'static str {
        let table = self.and_ancestors().find(|node| node.tag() == "table").map_or("table", Node::role);
        let beside_data = || self.parent().is_some_and(|row| row.children().any(|cell| cell.tag() == "td"));
        let in_head = || self.and_ancestors().nth(2).is_some_and(|group| group.tag() == "thead");
        match (self.tag(), self.attr("scope")) {
            _ if !is_table(table) => "none",
            ("tr", _) => "row",
            ("td", _) if table == "table" => "cell",
            ("td", _) => "gridcell",
            (_, Some("row" | "rowgroup")) => "rowheader",
            (_, None) if beside_data() && !in_head() => "rowheader",
            _ => "columnheader",
        }
    }
}
