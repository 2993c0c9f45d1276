//! Asks `extension/upgrade.js` to look for a newer build. An upgrade ends the relay, so each new connection is the time.

use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "../upgrade.js")]
extern "C" {
    #[wasm_bindgen(js_name = reloadIfUpgraded)]
    pub fn reload_if_upgraded();
}
