//! Tool schemas in the small subset of JSON Schema that every client accepts.

use schemars::generate::SchemaSettings;
use serde_json::{Value, json};
use tabhand_protocol::Tool;

use super::JsonObject;

pub fn of(tool: &Tool) -> JsonObject {
    let mut generator = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true).into_generator();
    let mut schema = portable((tool.schema)(&mut generator).as_value());
    let properties = schema.entry("properties").or_insert(json!({}));
    if tool.level.is_some() {
        properties["tab"] = json!({ "type": "string" });
    }
    schema
}

/// Keeps the keywords that are safe everywhere. That an argument is optional shows only in `required`.
fn portable(schema: &Value) -> JsonObject {
    let not_null = |value: &&Value| !value.is_null() && *value != "null";
    let mut kept = JsonObject::new();
    for (keyword, value) in schema.as_object().into_iter().flatten() {
        let value = match (keyword.as_str(), value) {
            ("type", Value::Array(types)) => types.iter().find(not_null).cloned().unwrap_or_default(),
            ("enum", Value::Array(choices)) => choices.iter().filter(not_null).cloned().collect(),
            ("properties", Value::Object(properties)) => {
                properties.iter().map(|(name, property)| (name.clone(), Value::from(portable(property)))).collect()
            }
            ("items" | "additionalProperties", Value::Object(_)) => portable(value).into(),
            ("description", _) if schema.get("properties").is_none() && !is_type_comment(schema) => value.clone(),
            ("type" | "required", _) => value.clone(),
            _ => continue,
        };
        kept.insert(keyword.clone(), value);
    }
    kept
}

/// Whether the description is a Rust type's own comment, which `schemars` passes on to the fields of that type.
fn is_type_comment(schema: &Value) -> bool {
    schema["description"].as_str().is_some_and(|text| text.ends_with('.'))
}
