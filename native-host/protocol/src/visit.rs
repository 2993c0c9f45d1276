//! Reaches each text in a reply, so that secrets can be hidden wherever a page has put them.

use std::collections::BTreeMap;

use serde_json::{Map, Value};

/// Every type in a reply derives it, so a new field is visited unless it is marked `#[verbatim]`. That is for what is
/// no text, such as Base64, or would no longer work if it were changed.
pub trait VisitText {
    fn visit_text(&mut self, _visit: &dyn Fn(&mut String)) {}
}

macro_rules! without_text {
    ($($type:ty),*) => { $(impl VisitText for $type {})* };
}

without_text!(bool, u16, u32, u64, usize, i32, i64, f64);

macro_rules! with_text {
    ($(<$($inner:ident),*> $type:ty => |$this:pat_param, $visit:ident| $body:expr;)*) => {$(
        impl<$($inner: VisitText),*> VisitText for $type {
            fn visit_text(&mut self, $visit: &dyn Fn(&mut String)) {
                let $this = self;
                $body;
            }
        }
    )*};
}

with_text! {
    <> String => |text, visit| visit(text);
    <T> Box<T> => |inner, visit| T::visit_text(inner, visit);
    <T> Option<T> => |inner, visit| inner.iter_mut().for_each(|inner| inner.visit_text(visit));
    <T> Vec<T> => |items, visit| items.iter_mut().for_each(|item| item.visit_text(visit));
    <T> BTreeMap<String, T> => |map, visit| map.values_mut().for_each(|value| value.visit_text(visit));
    <> Map<String, Value> => |map, visit| map.values_mut().for_each(|value| value.visit_text(visit));
    <A, B> (A, B) => |(a, b), visit| (a.visit_text(visit), b.visit_text(visit));
    <A, B, C> (A, B, C) => |(a, b, c), visit| (a.visit_text(visit), b.visit_text(visit), c.visit_text(visit));
    <T, E> Result<T, E> => |result, visit| match result {
        Ok(value) => value.visit_text(visit),
        Err(error) => error.visit_text(visit),
    };
    <> Value => |value, visit| match value {
        Value::String(text) => visit(text),
        Value::Array(items) => items.visit_text(visit),
        Value::Object(members) => members.visit_text(visit),
        Value::Null | Value::Bool(_) | Value::Number(_) => {}
    };
}
