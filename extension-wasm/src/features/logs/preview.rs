//! Console arguments as text, from what the debugger's events say of them.

use serde_json::Value;

use crate::platform::chrome::incoming;

incoming! {
    Argument {
        r#type: String, subtype: String, value: Value, description: Option<String>, object_id: Option<String>,
        preview: Option<Preview>,
    }
    Preview { subtype: String, description: String, overflow: bool, properties: Vec<Property>, entries: Vec<Value> }
    Property { name: String, r#type: String, value: String }
}

impl Argument {
    /// Whether the event left out some of it.
    pub fn is_partial(&self) -> bool {
        let has_more = |preview: &Preview| {
            let is_deep = |property: &Property| {
                (property.r#type == "object" && property.value != "null") || property.value.contains('…')
            };
            preview.overflow || !preview.entries.is_empty() || preview.properties.iter().any(is_deep)
        };
        self.has_members() && self.preview.as_ref().is_none_or(has_more)
    }

    fn has_members(&self) -> bool {
        self.r#type == "object" && matches!(self.subtype.as_str(), "" | "array" | "map" | "set" | "typedarray")
    }

    pub fn text(&self) -> String {
        match (&self.value, self.preview.as_ref().filter(|_| self.has_members()), &self.description) {
            (Value::String(text), ..) => text.clone(),
            (_, Some(preview), _) => preview.text(),
            (_, _, Some(description)) => description.clone(),
            _ if self.r#type == "undefined" => "undefined".into(),
            (value, ..) => value.to_string(),
        }
    }
}

impl Preview {
    fn text(&self) -> String {
        let is_list = matches!(self.subtype.as_str(), "array" | "typedarray");
        let members = self.properties.iter().map(|Property { name, r#type, value }| {
            let value = match r#type.as_str() {
                "string" => Value::from(value.as_str()).to_string(),
                "function" | "accessor" => format!("[{type}]"),
                _ => value.clone(),
            };
            if is_list && name.parse::<u32>().is_ok() { value } else { format!("{name}: {value}") }
        });
        let members = members.chain(self.overflow.then(|| "…".into())).collect::<Vec<_>>().join(", ");
        match self.description.as_str() {
            _ if is_list => format!("[{members}]"),
            "Object" => format!("{{{members}}}"),
            class => format!("{class} {{{members}}}"),
        }
    }
}

/// Joins the arguments' texts, with those that a format string asks for put into it.
pub fn join(arguments: &[Argument], texts: Vec<String>) -> String {
    let mut texts = texts.into_iter();
    let mut line = texts.next().unwrap_or_default();
    if arguments.len() > 1 && arguments[0].r#type == "string" {
        let format = std::mem::take(&mut line);
        let mut chars = format.chars().peekable();
        while let Some(c) = chars.next() {
            match chars.next_if(|next| c == '%' && (*next == '%' || (texts.len() > 0 && "sdifoOc".contains(*next)))) {
                Some('%') | None => line.push(c),
                Some('c') => drop(texts.next()),
                Some(_) => line.extend(texts.next()),
            }
        }
    }
    texts.fold(line, |line, text| line + " " + &text)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn check(arguments: Value, expected: &str) {
        let arguments: Vec<Argument> = serde_json::from_value(arguments).unwrap();
        assert_eq!(join(&arguments, arguments.iter().map(Argument::text).collect()), expected);
    }

    #[test]
    fn formats_and_previews_read_as_in_devtools() {
        let text = |text| json!({ "type": "string", "value": text });
        check(
            json!([text("%c%s is 100%% %d %s"), text("color: red"), text("it"), { "type": "number", "description": "NaN" }]),
            "it is 100% NaN %s",
        );
        let properties =
            json!([{ "name": "a", "type": "string", "value": "x" }, { "name": "b", "type": "number", "value": "1" }]);
        let object = json!({ "type": "object", "preview": { "description": "Cart", "overflow": true, "properties": properties } });
        check(
            json!([object, { "type": "undefined" }, { "type": "object", "subtype": "null" }]),
            r#"Cart {a: "x", b: 1, …} undefined null"#,
        );
    }
}
