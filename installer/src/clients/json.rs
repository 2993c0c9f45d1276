//! Edits JSON with comments through its syntax tree, so that all else stays as it was written.

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstObject, CstObjectProp, CstRootNode};

use super::{Entry, SERVER, Syntax, Unusable};

/// Takes comments and trailing commas. Anything looser is a mistake that the client would stumble on too.
pub fn parse(text: &str) -> Result<CstRootNode, Unusable> {
    let options = ParseOptions {
        allow_comments: true,
        allow_trailing_commas: true,
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        allow_hexadecimal_numbers: false,
        allow_unary_plus_numbers: false,
        allow_bare_decimal_point_numbers: false,
        allow_non_finite_numbers: false,
        allow_extended_string_escapes: false,
    };
    CstRootNode::parse(text, &options).map_err(|error| Unusable::Syntax(error.to_string()))
}

/// Readers disagree on which of two equal names counts.
fn property(object: &CstObject, name: &str) -> Result<Option<CstObjectProp>, Unusable> {
    let mut found = object.properties().into_iter().filter(|found| found.decoded_name().as_deref() == Some(name));
    match (found.next(), found.next()) {
        (_, Some(_)) => Err(Unusable::Repeated(name.into())),
        (found, None) => Ok(found),
    }
}

/// `null` counts as absent.
fn object(within: &CstObject, name: &str) -> Result<Option<CstObject>, Unusable> {
    let value =
        property(within, name)?.and_then(|found| found.value()).filter(|value| value.as_null_keyword().is_none());
    value.map(|value| value.as_object().ok_or_else(|| Unusable::NotATable(format!("`{name}`")))).transpose()
}

fn top(root: &CstRootNode) -> Result<CstObject, Unusable> {
    root.object_value_or_create().ok_or_else(|| Unusable::NotATable("the whole file".into()))
}

fn ours(top: &CstObject, key: &str) -> Result<Option<CstObject>, Unusable> {
    object(top, key)?.map_or(Ok(None), |servers| object(&servers, SERVER))
}

pub struct Json {
    pub key: &'static str,
    /// Whether an entry also says `"type": "stdio"`.
    pub is_typed: bool,
}

impl Syntax for Json {
    fn has_servers_key(&self, text: &str) -> bool {
        parse(text).is_ok_and(|root| root.object_value().is_some_and(|top| top.get(self.key).is_some()))
    }

    fn entry(&self, text: &str) -> Result<Option<Entry>, Unusable> {
        let root = parse(text)?;
        Ok(ours(&top(&root)?, self.key)?.and_then(|entry| entry.to_serde_value()).map(|entry| Entry {
            command: entry["command"].as_str().map(str::to_owned),
            is_disabled: entry["disabled"] == true || entry["enabled"] == false,
        }))
    }

    fn with_command(&self, text: &str, command: &str) -> Result<String, Unusable> {
        let root = parse(text)?;
        let top = top(&root)?;
        let command = CstInputValue::String(command.into());
        if let Some(present) = ours(&top, self.key)?.and_then(|entry| entry.get("command")) {
            present.set_value(command);
        } else {
            let entry = top.object_value_or_set(self.key).object_value_or_set(SERVER);
            if self.is_typed {
                entry.append("type", CstInputValue::String("stdio".into()));
            }
            entry.append("command", command);
            entry.append("args", CstInputValue::Array(Vec::new()));
        }
        Ok(root.to_string())
    }

    fn without_entry(&self, text: &str, and_key: bool) -> Result<String, Unusable> {
        let root = parse(text)?;
        let top = top(&root)?;
        if let Some(servers) = object(&top, self.key)? {
            property(&servers, SERVER)?.into_iter().for_each(CstObjectProp::remove);
            let is_empty = servers.properties().is_empty() && !servers.children().iter().any(|node| node.is_comment());
            top.get(self.key).filter(|_| and_key && is_empty).into_iter().for_each(CstObjectProp::remove);
        }
        Ok(root.to_string())
    }
}
