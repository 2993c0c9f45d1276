//! Has the browser wake the worker soon after stopping it. Nothing outside the browser can.

use std::cell::Cell;

use serde_json::json;

use super::{chrome, clock};

/// The browser honours so short a period for an unpacked extension. For one from a store it makes it 30 s.
const PERIOD_MINUTES: f64 = 1.0 / 60.0;

/// How long after the last call it goes on. Each ring costs the browser a small write.
const ARMED_MS: f64 = 600_000.0;

thread_local! {
    static LAST_CALL: Cell<Option<f64>> = Cell::default();
}

pub fn note_call() {
    if LAST_CALL.replace(Some(clock::now())).is_none() {
        chrome::fire("alarms.create", json!(["watchdog", { "periodInMinutes": PERIOD_MINUTES }]));
    }
}

/// Alarms outlive the worker, so one may ring that this worker never set.
pub fn review() {
    if LAST_CALL.get().is_none_or(|at| clock::now() - at > ARMED_MS) {
        LAST_CALL.set(None);
        chrome::fire("alarms.clear", json!(["watchdog"]));
    }
}
