//! Words for emulation, records and checks.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;
use tabhand_protocol::args::{Emulate, EmulateMedia};
use tabhand_protocol::{
    Demonstration, Failure, Label, Omission, Operation, PageTool, Quoted, Trace, Video, clip, counted, listed, quote,
};

use super::Wording;
use super::stored::fitted;
use crate::formats::webm;

impl Wording<'_> {
    pub(super) fn pdf(&self, operation: &Operation, base64: &str) -> Result<String, Failure> {
        let bytes = BASE64_STANDARD.decode(base64).unwrap_or_default();
        Ok(format!(
            "Saved a PDF of {} to {}",
            counted(bytes.len(), "byte"),
            self.save(operation.filename(), "page.pdf", &bytes)?
        ))
    }

    pub(super) fn trace(&self, operation: &Operation, trace: &Trace) -> Result<String, Failure> {
        let path = self.save(operation.filename(), "trace.json", trace.json.as_bytes())?;
        let lcp = trace.lcp_ms.map_or("none, since no page was loaded and painted".into(), |ms| format!("{ms:.0} ms"));
        let longest: Vec<_> = trace.long_tasks_ms.iter().take(5).map(|ms| format!("{ms:.0} ms")).collect();
        let longest = if longest.is_empty() { String::new() } else { format!(", the longest {}", listed(&longest)) };
        let mut text = format!(
            "Saved the trace to {path}. The Performance panel of Chrome DevTools opens it.\n- LCP: {lcp}\n- CLS: {:.3}\n- Long tasks: {}{longest}",
            trace.cls,
            trace.long_tasks_ms.len(),
        );
        if trace.shared_process {
            text += "\nThe page shared its process with another page. Script profiles and marks are left out, and a long task may be the other's.";
        }
        if trace.overflowed {
            text += "\nThe trace reached its size limit, so its end is missing.";
        }
        Ok(text)
    }

    pub(super) fn video(&self, video: &Video) -> Result<String, Failure> {
        let nothing = || Failure::Unsupported {
            why: "Nothing was filmed: the tab showed nothing that your grant covers.".into(),
        };
        let path = self.save(video.filename.as_deref(), "video.webm", &webm::write(video).ok_or_else(nothing)?)?;
        let cut = if video.overflowed { " It reached its size limit, so its end is missing." } else { "" };
        let (seconds, size) = (f64::from(video.ms) / 1000.0, video.size);
        Ok(format!("Saved {seconds:.1} s of WebM video, {}×{} px, to {path}.{cut}", size.width, size.height))
    }

    pub(super) fn demonstration(
        &self,
        operation: &Operation,
        Demonstration { steps, omitted }: &Demonstration,
    ) -> Result<String, Failure> {
        let lines: Vec<_> = steps.iter().map(|step| one_line(&json!(step).to_string())).collect();
        let json = format!("[\n{}\n]", lines.join(",\n"));
        let notes = omitted.iter().map(|(after, omission)| {
            let what = match omission {
                Omission::Secret { field, selector } => {
                    format!(
                        "a secret was typed into {field} ({}). Add a browser_type or browser_wait_for_human step",
                        quote(selector)
                    )
                }
                Omission::Files { field, selector } => {
                    format!("files were chosen for {field} ({}). Add a browser_file_upload step", quote(selector))
                }
                Omission::Elsewhere => "the tab went to a site that your grant does not cover".into(),
                Omission::Overflow => "the recording was full".into(),
            };
            format!("\nLeft out after step {after}: {what}.")
        });
        let body = self.saved_or(operation, &json, || json.clone())?;
        Ok(format!("{} for browser_batch:\n{body}{}", counted(steps.len(), "step"), notes.collect::<String>()))
    }
}

fn one_line(json: &str) -> String {
    json.chars().map(super::escaped).collect()
}

pub(super) fn emulating(emulation: &Emulate, media: &EmulateMedia, offline: bool, may_locate: bool) -> String {
    let settings = json!(emulation);
    let settings = settings
        .as_object()
        .into_iter()
        .flatten()
        .filter(|(name, value)| !value.is_null() && (*name, *value) != (&"network".into(), &"none".into()));
    let settings = settings
        .map(|(name, value)| format!("{name} {}", one_line(&value.to_string()).replace(",\"accuracy\":null", "")));
    let features = media
        .features()
        .into_iter()
        .filter(|(_, value)| !value.is_empty())
        .map(|(name, value)| format!("{name} {value}"));
    let all: Vec<_> = offline.then(|| "offline".into()).into_iter().chain(settings).chain(features).collect();
    let text = if all.is_empty() {
        "The tab is online, and emulates nothing.".into()
    } else {
        format!("In force: {}.", listed(&all))
    };
    let lacks = " The site has no permission to read the location yet, which only the person can give.";
    text + if may_locate { "" } else { lacks }
}

pub(super) fn scripts(operation: &Operation, ids: &[String]) -> String {
    let ids: Vec<_> = ids.iter().map(Quoted::new).collect();
    match (operation, ids.last()) {
        (Operation::InjectScript(_), Some(id)) => {
            format!("The script {id} runs from the next load on. Reload to run it now.")
        }
        (_, None) => "Removed the script. What it did lasts until the page is loaded again.".into(),
        _ => format!("Removed the script. Still in force: {}.", listed(&ids)),
    }
}

pub(super) fn started(operation: &Operation) -> &'static str {
    match operation {
        Operation::StartTracing(_) => "Tracing. browser_stop_tracing saves it.",
        Operation::StartVideo(_) => "Filming. browser_stop_video saves it.",
        _ => {
            "Recording what the person does in the tab. Tell them, and call browser_stop_recording when they are done."
        }
    }
}

pub(super) fn verified(operation: &Operation, element: Option<Label>) -> String {
    let element = element.unwrap_or_default();
    match operation {
        Operation::VerifyText(check) => format!("Verified: {} is visible", Quoted::new(&check.text)),
        Operation::VerifyList(check) => format!("Verified: {element} shows all {}", counted(check.items.len(), "item")),
        Operation::VerifyValue(check) => format!("Verified: {element} holds {}", Quoted::new(&check.value)),
        _ => format!("Verified: {element} is visible"),
    }
}

pub(super) fn page_tools(tools: &[PageTool], room: usize) -> String {
    let line = |tool: &PageTool| {
        let input = if tool.input_schema.is_null() {
            String::new()
        } else {
            format!("\n  input: {}", one_line(&clip(&tool.input_schema.to_string(), 3000)))
        };
        format!("- {}: {}{input}", Quoted::new(&tool.name), quote(&clip(&tool.description, 1000)))
    };
    fitted("tool", tools.iter().map(line), room)
}
