//! Which of a control's options a text names.

use tabhand_protocol::{Failure, Label, Quoted, clip};
use tabhand_snapshot::collapse;

use crate::platform::Result;

/// The most options that an error lists.
const LISTED: usize = 40;

#[derive(Clone, Default)]
pub struct Choice {
    pub label: String,
    /// What the form would send, if the markup tells.
    pub value: Option<String>,
    /// Its first line, which a description may follow.
    pub heading: String,
    pub disabled: bool,
}

impl Choice {
    /// Whether a control would show this text for it.
    pub fn is_named(&self, text: &str) -> bool {
        text == self.label || text == self.heading || self.value.as_deref() == Some(text)
    }
}

/// The one option that `wanted` names. A snapshot shows labels, so a whole label comes before any value.
pub fn find(element: &Label, wanted: &str, options: &[Choice]) -> Result<Option<usize>> {
    let shown = collapse(wanted);
    let start = shown.strip_suffix('…').filter(|start| !start.is_empty());
    let tests: [&dyn Fn(&Choice) -> bool; 4] = [
        &|option| collapse(&option.label) == shown,
        &|option| {
            option.value.as_deref() == Some(wanted) || collapse(&option.label).to_lowercase() == shown.to_lowercase()
        },
        &|option| !shown.is_empty() && option.heading.to_lowercase() == shown.to_lowercase(),
        &|option| start.is_some_and(|start| collapse(&option.label).starts_with(start)),
    ];
    let matching =
        |test: &dyn Fn(&Choice) -> bool| (0..options.len()).filter(|&at| test(&options[at])).collect::<Vec<_>>();
    let Some(mut found) = tests.into_iter().map(matching).find(|found| !found.is_empty()) else { return Ok(None) };
    if found.iter().any(|&at| !options[at].disabled) {
        found.retain(|&at| !options[at].disabled);
    }
    // Lists often repeat their commonest options at the top.
    let is_repeat = |at: usize| options[at].value.is_some() && options[at].value == options[found[0]].value;
    if found[1..].iter().all(|&at| is_repeat(at) && options[at].label == options[found[0]].label) {
        return Ok(Some(found[0]));
    }
    let describe = |&at: &usize| (quoted(&options[at].label), options[at].value.as_deref().map(quoted));
    let some = found.iter().take(LISTED).map(describe).collect();
    Err(Failure::AmbiguousOption { element: element.clone(), wanted: Quoted::new(wanted), count: found.len(), some })
}

pub fn missing(element: &Label, wanted: &str, all: &[Choice]) -> Failure {
    let options = all.iter().take(LISTED).map(|option| quoted(&option.label)).collect();
    let more = all.len().saturating_sub(LISTED);
    Failure::NoSuchOption { element: element.clone(), wanted: Quoted::new(wanted), options, more }
}

pub fn disabled(element: &Label, wanted: &str) -> Failure {
    Failure::Disabled {
        element: Label(format!("Option {} of {element}", Quoted::new(wanted))),
        state: "disabled".into(),
    }
}

fn quoted(text: &str) -> Quoted {
    Quoted(clip(text, 60))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Options are written `label=value`, and a disabled one begins with `!`.
    fn check(options: &str, wanted: &str) -> Result<Option<usize>, &'static str> {
        let choice = |text: &str| {
            let (label, value) =
                text.split_once('=').map_or((text, None), |(label, value)| (label, Some(value.into())));
            Choice {
                label: label.trim_start_matches('!').into(),
                value,
                disabled: label.starts_with('!'),
                ..Choice::default()
            }
        };
        let options: Vec<_> = options.split('|').map(choice).collect();
        find(&Label("select".into()), wanted, &options).map_err(|failure| failure.code())
    }

    #[test]
    fn a_label_comes_before_a_value() {
        assert_eq!(check("1=0|2=1|3=2", "2"), Ok(Some(1)));
        assert_eq!(check("1=0|2=1|3=2", "0"), Ok(Some(0)));
        assert_eq!(check("New  York=ny|new york=x", "New York"), Ok(Some(0)));
        assert_eq!(check("Peru=pe|Chile=cl", "chile"), Ok(Some(1)));
        assert_eq!(check("A very long label=a|Another=b", "A very…"), Ok(Some(0)));
        assert_eq!(check("Peru=pe", "Per"), Ok(None));
    }

    #[test]
    fn two_matches_are_an_error_unless_they_are_the_same_choice() {
        for (options, wanted) in [("Other=a|Other=b", "Other"), ("Bob|Bob", "Bob"), ("IN=india|Indiana=in", "in")] {
            assert_eq!(check(options, wanted), Err("ambiguous"), "{options}");
        }
        assert_eq!(check("Other=a|Other=b", "b"), Ok(Some(1)));
        assert_eq!(check("Peru=pe|Chile=cl|Peru=pe", "Peru"), Ok(Some(0)));
        assert_eq!(check("!Small=a|Small=b", "Small"), Ok(Some(1)));
    }
}
