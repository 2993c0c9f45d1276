//! How much memory each part of Tabhand holds during the soak.

use std::process::Command;
use std::sync::atomic::Ordering::Relaxed;

use tabhand_tests::{Tab, json};

use super::{AGENTS, Soak, work};

const PARTS: [&str; 5] = ["Largest server", "Relay", "WASM", "Worker's JavaScript", "Noisy page with its probe"];

/// The most that a host process may hold.
const HOST_MB: f64 = 30.0;

/// In megabytes, in the order of [`PARTS`].
pub struct Sample {
    /// The calls and seconds so far.
    at: (usize, u64),
    /// Its process id. It ends with the worker, and with a WASM that crashes.
    relay: u32,
    sizes: [f64; 5],
}

impl Sample {
    pub fn take(soak: &Soak) -> Self {
        // The last agent is the one that is killed.
        let servers = soak.pids[..AGENTS - 1].iter().map(|pid| resident(pid.load(Relaxed)));
        let (server, relay) = (servers.fold(0.0, f64::max), soak.browser.relay().unwrap());
        let (worker, page) = (soak.browser.worker(), soak.browser.tab(&work::path(0)));
        let sizes = [server, resident(relay as usize), wasm(&worker), heap(&worker), heap(&page)];
        [worker, page].iter().for_each(Tab::let_go);
        Self { at: (soak.begun.load(Relaxed), soak.started.elapsed().as_secs()), relay, sizes }
    }
}

fn resident(pid: usize) -> f64 {
    let listed = Command::new("ps").args(["-o", "rss=", "-p", &pid.to_string()]).output().unwrap();
    String::from_utf8_lossy(&listed.stdout).trim().parse::<f64>().unwrap() * 1024.0 / 1e6
}

fn heap(target: &Tab) -> f64 {
    target.send("HeapProfiler.collectGarbage", json!({}));
    target.send("Runtime.getHeapUsage", json!({}))["usedSize"].as_f64().unwrap() / 1e6
}

/// No global leads to the WASM's memory, so this notes the size of the next one that the worker reads a string from.
fn wasm(worker: &Tab) -> f64 {
    let overhear = "new Promise((resolve) => {
        const { prototype } = TextDecoder, { decode } = prototype;
        prototype.decode = function (bytes) {
            if (bytes) {
                prototype.decode = decode;
                resolve(bytes.buffer.byteLength);
            }
            return decode.call(this, bytes);
        };
    })";
    worker.eval(overhear).as_f64().unwrap() / 1e6
}

/// Prints the samples. True if the hosts keep to their limit, and no part grew by over a fifth and 2 MB since the middle one.
pub fn report(samples: &[Sample]) -> bool {
    println!("Memory in MB, at {:?} calls and seconds:", samples.iter().map(|sample| sample.at).collect::<Vec<_>>());
    let has_lived_on = samples.iter().all(|sample| sample.relay == samples[0].relay);
    println!("  One relay and one worker throughout: {has_lived_on}");
    let verdicts = PARTS.iter().enumerate().map(|(part, name)| {
        let sizes: Vec<_> = samples.iter().map(|sample| sample.sizes[part]).collect();
        println!("  {name}: {sizes:.1?}");
        sizes[sizes.len() - 1] <= sizes[sizes.len() / 2] * 1.2 + 2.0
            && (part > 1 || sizes.iter().all(|size| *size < HOST_MB))
    });
    verdicts.filter(|holds| !holds).count() == 0 && has_lived_on
}
