//! A performance trace. The browser gives an extension the events of the tab's processes, and those may run other
//! tabs and other sites too, so what is not this tab's own is taken out again.

use serde::Deserialize;
use serde_json::value::RawValue;
use tabhand_protocol::Trace;
use tabhand_protocol::mask::masked;

use super::vitals::Vitals;
use crate::debugger::cdp;
use crate::platform::prelude::*;

/// The most bytes of events that are kept.
const LARGEST: usize = 48 << 20;

const CATEGORIES: [&str; 9] = [
    "blink.user_timing",
    "devtools.timeline",
    "disabled-by-default-devtools.timeline",
    "disabled-by-default-devtools.timeline.frame",
    "disabled-by-default-v8.cpu_profiler",
    "latencyInfo",
    "loading",
    "v8.execute",
    "__metadata",
];

pub fn start() -> cdp::StartTracing {
    let trace_config =
        json!({ "recordMode": "recordUntilFull", "includedCategories": CATEGORIES, "excludedCategories": ["*"] });
    cdp::StartTracing { transfer_mode: "ReportEvents", trace_config }
}

#[derive(Default)]
pub struct Tracing {
    pub is_running: bool,
    pub is_complete: bool,
    /// The frames in which the tab has shown a granted site.
    pub frames: HashSet<String>,
    /// The address of the page on which it began.
    url: String,
    events: Vec<Box<RawValue>>,
    bytes: usize,
    overflowed: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Collected {
    value: Vec<Box<RawValue>>,
    data_loss_occurred: bool,
}

/// Which processes of a trace are whose.
#[derive(Default)]
struct Processes {
    /// Those that ran the tab's frames, and never a site that is not granted in one of them.
    ours: HashSet<i64>,
    /// Those that also ran another tab, or another site's frame.
    shared: HashSet<i64>,
}

fn frame_of(event: &Value) -> Option<&str> {
    let args = &event["args"];
    [
        &args["data"]["frame"],
        &args["frame"],
        &args["beginData"]["frame"],
        &args["data"]["frameId"],
        &args["data"]["frameID"],
    ]
    .into_iter()
    .find_map(Value::as_str)
    .filter(|frame| !frame.is_empty())
}

impl Tracing {
    pub fn new(url: String) -> Self {
        Self { is_running: true, url, ..Self::default() }
    }

    pub fn event(&mut self, method: &str, params: &JsValue) {
        if let Some(Collected { value, data_loss_occurred }) =
            method.starts_with("Tracing.").then(|| chrome::from_js(params).ok()).flatten()
        {
            self.bytes += value.iter().map(|event| event.get().len()).sum::<usize>();
            self.overflowed |= data_loss_occurred || self.bytes > LARGEST;
            // The few events that say whose the others are can come last.
            let says_whose = |text: &str| text.contains("\"CommitLoad\"") || text.contains("\"__metadata\"");
            self.events.extend(value.into_iter().filter(|event| self.bytes <= LARGEST || says_whose(event.get())));
            self.is_complete = method == "Tracing.tracingComplete" && !self.is_running;
        }
    }

    fn parsed(&self, part: &'static str) -> impl Iterator<Item = Value> {
        self.events
            .iter()
            .filter(move |event| event.get().contains(part))
            .filter_map(|event| serde_json::from_str(event.get()).ok())
    }

    fn processes(&self, is_granted: &dyn Fn(&str) -> bool) -> Processes {
        let (mut processes, mut strayed) = (Processes::default(), HashSet::new());
        for event in self.parsed("\"frame") {
            let Some((frame, process)) = frame_of(&event).zip(event["pid"].as_i64()) else { continue };
            let loaded = event["args"]["data"]["url"]
                .as_str()
                .filter(|url| event["name"] == "CommitLoad" && url.contains("://"));
            match self.frames.contains(frame) {
                true if loaded.is_some_and(|url| !is_granted(url)) => strayed.insert(process),
                true => processes.ours.insert(process),
                false => processes.shared.insert(process),
            };
        }
        processes.ours.retain(|process| !strayed.contains(process));
        processes
    }

    /// The trace of the tab whose top frame is `top`, on the pages whose address `is_granted` accepts.
    pub fn finish(&self, top: &str, is_granted: &dyn Fn(&str) -> bool) -> Trace {
        let processes = self.processes(is_granted);
        let (mut lines, mut vitals) = (Vec::new(), Vitals::default());
        let (mut began, mut first_process) = (f64::MAX, (f64::MAX, 0));
        let page = |url: &str, process| json!({ "frame": top, "url": masked(url), "name": "", "processId": process, "isOutermostMainFrame": true, "isInPrimaryMainFrame": true });
        for mut event in self.parsed("") {
            let (process, at) = (event["pid"].as_i64().unwrap_or_default(), event["ts"].as_f64().unwrap_or_default());
            // Where a process is shared, only what names one of our frames is known to be ours. A task tells no more than its length.
            let is_ours = match frame_of(&event) {
                _ if event["ph"] == "M" => matches!(event["name"].as_str(), Some("thread_name" | "process_name")),
                Some(frame) => self.frames.contains(frame),
                None => !processes.shared.contains(&process) || event["name"] == "RunTask",
            };
            if !is_ours || !processes.ours.contains(&process) {
                continue;
            }
            began = if event["ph"] == "M" { began } else { began.min(at) };
            if frame_of(&event) == Some(top) {
                first_process = if at < first_process.0 { (at, process) } else { first_process };
                let url = event["args"]["data"]["url"].as_str().filter(|_| event["name"] == "CommitLoad");
                lines.extend(url.map(|url| of_browser("FrameCommittedInBrowser", at, page(url, process))));
            }
            vitals.take(&event, top);
            // Response headers hold cookies.
            event.get_mut("args").and_then(|args| args.get_mut("data")?.as_object_mut()?.remove("headers"));
            let line = event.to_string();
            lines.push(if line.contains("://") { masked(&line) } else { line });
        }
        let began = if lines.is_empty() { 0.0 } else { began };
        // DevTools reads in the file's order, and misses a navigation that comes before it knows the main frame.
        lines.insert(
            0,
            of_browser(
                "TracingStartedInBrowser",
                began,
                json!({ "persistentIds": true, "frames": [page(&self.url, first_process.1)] }),
            ),
        );
        for (kind, name) in [("process_name", "Browser"), ("thread_name", "CrBrowserMain")] {
            lines.push(json!({ "cat": "__metadata", "ph": "M", "name": kind, "pid": 0, "tid": 0, "ts": 0, "args": { "name": name } }).to_string());
        }
        let json = format!("{{\"traceEvents\":[\n{}\n]}}\n", lines.join(",\n"));
        let shared_process = processes.ours.iter().any(|process| processes.shared.contains(process));
        Trace { json, shared_process, overflowed: self.overflowed, ..vitals.summary() }
    }
}

/// DevTools finds the page by events of the browser's own process, which an extension does not get.
fn of_browser(name: &str, at: f64, data: Value) -> String {
    let category = "disabled-by-default-devtools.timeline";
    json!({ "cat": category, "ph": "I", "s": "t", "name": name, "pid": 0, "tid": 0, "ts": at, "args": { "data": data } }).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_tabs_own_granted_pages_are_left() {
        let event = |pid, name, frame, url| json!({ "pid": pid, "name": name, "args": { "data": { "frame": frame, "url": url } } });
        let events = json!([
            event(1, "FunctionCall", "TOP", "https://a.test/ours.js"),
            event(1, "FunctionCall", "OTHER_TAB", "NO"),
            event(2, "FunctionCall", "ADVERT", "NO"),
            event(3, "FunctionCall", "TOP", "NO"),
            event(3, "CommitLoad", "TOP", "https://NO.test/"),
            { "pid": 1, "name": "NO: a mark that names no frame" },
            { "pid": 1, "ph": "M", "name": "process_labels", "args": { "labels": "NO" } },
        ]);
        let events = serde_json::from_str(&events.to_string()).unwrap();
        let tracing = Tracing { events, frames: ["TOP".into()].into(), ..Tracing::default() };
        let trace = tracing.finish("TOP", &|url| url.starts_with("https://a.test/"));
        assert!(trace.shared_process && trace.json.contains("ours") && !trace.json.contains("NO"), "{}", trace.json);
        assert!(serde_json::from_str::<Value>(&trace.json).is_ok());
    }
}
