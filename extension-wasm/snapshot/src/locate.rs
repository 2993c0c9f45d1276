//! Finding elements by role and name, as a test script does.

use crate::dom::{Dom, Node};
use crate::text::collapse;

/// A longer name makes a brittle locator.
const NAME_CHARS: usize = 80;

impl Dom {
    /// The elements of this document that have `role`, and that assistive technology is told of.
    pub fn with_role<'a>(&'a self, role: &'a str) -> impl Iterator<Item = Node<'a>> {
        self.nodes().filter(move |node| node.role() == role && !node.and_ancestors().any(Node::is_hidden))
    }

    /// The node's role and name, if they are standard and no other element of this document has both.
    pub fn unique_role(&self, node: Node) -> Option<(&'static str, String)> {
        let (role, name) = (node.role(), collapse(&node.name()));
        // ARIA gives these inputs no role, and tools differ in which they make up.
        let is_standard =
            !matches!(node.input_type(), "color" | "date" | "datetime-local" | "file" | "month" | "time" | "week")
                && !matches!(node.tag(), "summary" | "iframe" | "frame" | "canvas" | "video" | "audio" | "svg")
                && !matches!(role, "" | "generic" | "none" | "text")
                && (role != "textbox" || matches!(node.tag(), "input" | "textarea") || node.attr("role").is_some());
        if !is_standard || name.is_empty() || name.chars().count() > NAME_CHARS {
            return None;
        }
        let mut alike = self.with_role(role).filter(|other| collapse(&other.name()) == name);
        (alike.next()?.key() == node.key() && alike.next().is_none()).then_some((role, name))
    }
}
