//! The names that most of the worker uses. None is a layer's own, so each file's other imports show what it depends on.

pub use std::cell::{Cell, RefCell};
pub use std::collections::{HashMap, HashSet};
pub use std::rc::Rc;

pub use futures::future::join_all;
pub use serde_json::{Value, json};
pub use tabhand_protocol::{Event, Failure, Level, Outcome, TabId};
pub use wasm_bindgen::JsValue;

pub use super::{Deadline, Result, chrome, clock};
