//! Edits TOML, keeping its comments and layout.

use toml_edit::{DocumentMut, Item, Table, TableLike, Value};

use super::{Entry, SERVER, Syntax, Unusable};
use crate::text::with_line_endings_of;

fn parse(text: &str) -> Result<DocumentMut, Unusable> {
    text.parse().map_err(|error: toml_edit::TomlError| {
        // Its own display quotes the line, which may hold a secret.
        let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
        Unusable::Syntax(format!("{} on line {}", error.message().trim(), before.matches('\n').count() + 1))
    })
}

fn table<'a>(within: &'a mut dyn TableLike, name: &str) -> Result<Option<&'a mut dyn TableLike>, Unusable> {
    let as_table =
        |item: &'a mut Item| item.as_table_like_mut().ok_or_else(|| Unusable::NotATable(format!("`{name}`")));
    within.get_mut(name).map(as_table).transpose()
}

fn ours<'a>(document: &'a mut DocumentMut, key: &str) -> Result<Option<&'a mut dyn TableLike>, Unusable> {
    table(document.as_table_mut(), key)?.map_or(Ok(None), |servers| table(servers, SERVER))
}

pub struct Toml {
    pub key: &'static str,
}

impl Syntax for Toml {
    fn has_servers_key(&self, text: &str) -> bool {
        parse(text).is_ok_and(|document| document.contains_key(self.key))
    }

    fn entry(&self, text: &str) -> Result<Option<Entry>, Unusable> {
        Ok(ours(&mut parse(text)?, self.key)?.map(|entry| Entry {
            command: entry.get("command").and_then(Item::as_str).map(str::to_owned),
            is_disabled: entry.get("enabled").and_then(Item::as_bool) == Some(false),
        }))
    }

    fn with_command(&self, text: &str, command: &str) -> Result<String, Unusable> {
        let mut document = parse(text)?;
        let mut command = Value::from(command);
        if let Some(present) = ours(&mut document, self.key)?.and_then(|entry| entry.get_mut("command")?.as_value_mut())
        {
            *command.decor_mut() = present.decor().clone();
            *present = command;
        } else {
            let mut headless = Table::new();
            headless.set_implicit(true);
            document.entry(self.key).or_insert(Item::Table(headless));
            let entry = Item::Table(Table::from_iter([("command", command)]));
            table(document.as_table_mut(), self.key)?.map(|servers| servers.insert(SERVER, entry));
        }
        Ok(with_line_endings_of(text, &document.to_string()))
    }

    fn without_entry(&self, text: &str, and_key: bool) -> Result<String, Unusable> {
        let mut document = parse(text)?;
        if let Some(servers) = table(document.as_table_mut(), self.key)? {
            servers.remove(SERVER);
            if and_key && servers.is_empty() {
                document.remove(self.key);
            }
        }
        Ok(with_line_endings_of(text, &document.to_string()))
    }
}
