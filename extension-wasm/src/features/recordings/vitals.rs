//! The figures that sum up a trace, as the Web Vitals define them. Its events come in no order, timed in microseconds.

use serde_json::Value;
use tabhand_protocol::Trace;

const LONG_TASK_US: f64 = 50_000.0;

/// Layout shifts count together while they are under a second apart, for five seconds at most.
const SHIFT_GAP_US: f64 = 1e6;
const SHIFT_WINDOW_US: f64 = 5e6;

/// For this long after an input, a shift does not count.
const INPUT_US: f64 = 0.5e6;

#[derive(Default)]
pub struct Vitals {
    navigations: Vec<f64>,
    paints: Vec<f64>,
    /// When, how much, and whether the browser says that it followed an input.
    shifts: Vec<(f64, f64, bool)>,
    /// When the viewport got a size, and its width.
    viewports: Vec<(f64, f64)>,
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
            "LayoutShift" => {
                let after_input = data["had_recent_input"] == true;
                self.shifts.extend(data["weighted_score_delta"].as_f64().map(|score| (at, score, after_input)));
            }
            "viewport" if data["frameID"] == top => {
                self.viewports.extend(data["width"].as_f64().map(|width| (at, width)))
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
        // The browser takes any resize for an input, and its debugging bar changes the height as a page loads.
        self.viewports.sort_by(|a, b| a.0.total_cmp(&b.0));
        let follows_the_bar = |at: f64| {
            let recent = self.viewports.windows(2).filter(|pair| (at - INPUT_US..=at).contains(&pair[1].0));
            recent.map(|pair| pair[0].1 == pair[1].1).reduce(|a, b| a && b) == Some(true)
        };
        self.shifts.retain(|&(at, _, after_input)| Some(at) >= loaded && (!after_input || follows_the_bar(at)));
        self.shifts.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (mut cls, mut sum, mut first, mut last) = (0.0f64, 0.0, f64::MIN, f64::MIN);
        for (at, score, _) in self.shifts {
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

    #[test]
    fn a_shift_after_an_input_counts_only_if_that_was_a_change_of_height() {
        let cls = |widths: &[u32]| {
            let mut vitals = Vitals::default();
            for (at, width) in (1..).zip(widths) {
                let data = json!({ "frameID": "TOP", "width": width });
                vitals.take(&json!({ "name": "viewport", "ts": at * 1_000_000, "args": { "data": data } }), "TOP");
            }
            let data = json!({ "weighted_score_delta": 0.5, "had_recent_input": true });
            vitals.take(&json!({ "name": "LayoutShift", "ts": 2.4e6, "args": { "data": data } }), "TOP");
            vitals.summary().cls
        };
        assert_eq!([cls(&[800]), cls(&[800, 400]), cls(&[800, 800])], [0.0, 0.0, 0.5]);
    }
}
