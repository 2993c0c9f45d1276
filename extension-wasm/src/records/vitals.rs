//! The figures that sum up a trace, as the Web Vitals define them. Its events come in no order, timed in microseconds.

use serde_json::Value;
use tabhand_protocol::Trace;

const LONG_TASK_US: f64 = 50_000.0;

/// Layout shifts count together while they are under a second apart, for five seconds at most.
const SHIFT_GAP_US: f64 = 1e6;
const SHIFT_WINDOW_US: f64 = 5e6;

#[derive(Default)]
pub struct Vitals {
    navigations: Vec<f64>,
    paints: Vec<f64>,
    /// When, and how much.
    shifts: Vec<(f64, f64)>,
    /// The process and thread, and how long.
    tasks: Vec<([Value; 2], f64)>,
    main_threads: Vec<[Value; 2]>,
}

impl Vitals {
    pub fn take(&mut self, event: &Value, top: &str) {
        let (at, data) = (event["ts"].as_f64().unwrap_or_default(), &event["args"]["data"]);
        let thread = || [event["pid"].clone(), event["tid"].clone()];
        let is_top = event["args"]["frame"] == top;
        match event["name"].as_str().unwrap_or_default() {
            "navigationStart" if is_top && data["documentLoaderURL"] != "" => self.navigations.push(at),
            "largestContentfulPaint::Candidate" if is_top => self.paints.push(at),
            "LayoutShift" if data["had_recent_input"] != true => {
                self.shifts.extend(data["weighted_score_delta"].as_f64().map(|score| (at, score)));
            }
            "RunTask" => {
                self.tasks.extend(event["dur"].as_f64().filter(|us| *us > LONG_TASK_US).map(|us| (thread(), us)))
            }
            "thread_name" if event["args"]["name"] == "CrRendererMain" => self.main_threads.push(thread()),
            _ => {}
        }
    }

    pub fn summary(mut self) -> Trace {
        let loaded = self.navigations.into_iter().reduce(f64::max);
        let lcp_ms =
            self.paints.into_iter().reduce(f64::max).zip(loaded).map(|(paint, start)| (paint - start) / 1000.0);
        self.shifts.retain(|(at, _)| Some(*at) >= loaded);
        self.shifts.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (mut cls, mut sum, mut first, mut last) = (0.0f64, 0.0, f64::MIN, f64::MIN);
        for (at, score) in self.shifts {
            if at - last > SHIFT_GAP_US || at - first > SHIFT_WINDOW_US {
                (sum, first) = (0.0, at);
            }
            (sum, last) = (sum + score, at);
            cls = cls.max(sum);
        }
        let tasks = self.tasks.iter().filter(|(thread, _)| self.main_threads.contains(thread));
        let mut long_tasks_ms: Vec<_> = tasks.map(|(_, us)| us / 1000.0).collect();
        long_tasks_ms.sort_by(|a, b| b.total_cmp(a));
        Trace { lcp_ms: lcp_ms.filter(|ms| *ms >= 0.0), cls, long_tasks_ms, ..Trace::default() }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn cls_is_the_worst_burst_and_lcp_the_last_paint() {
        let mut vitals = Vitals::default();
        for (at, score) in [(3e6, 0.25), (1.1e6, 0.25), (3.5e6, 0.125), (0.5e6, 0.9)] {
            vitals.take(
                &json!({ "name": "LayoutShift", "ts": at, "args": { "data": { "weighted_score_delta": score } } }),
                "TOP",
            );
        }
        for (name, at) in [
            ("largestContentfulPaint::Candidate", 1.4e6),
            ("navigationStart", 1e6),
            ("largestContentfulPaint::Candidate", 1.2e6),
        ] {
            vitals.take(&json!({ "name": name, "ts": at, "args": { "frame": "TOP" } }), "TOP");
        }
        let trace = vitals.summary();
        assert_eq!((trace.cls, trace.lcp_ms), (0.375, Some(400.0)));
    }
}
