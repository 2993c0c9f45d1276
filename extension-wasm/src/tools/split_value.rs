//! Values that are spread over several fields: a code in boxes, and a date or time in segments.

use tabhand_protocol::{Entry, Failure, Holds, Quoted};
use tabhand_snapshot::{Flags, Node};

use super::slider;
use super::typing::{self, Manner, read_back};
use crate::access::{GrantedTab, is_reaction};
use crate::debugger::cdp::probe::{Caret, SplitBox};
use crate::debugger::{Act, probe};
use crate::page::{Element, FocusedField, Inspection, Need, settle};
use crate::platform::Result;

/// Cuts a text into a part for each box. `None` if it is for the first box alone.
fn parts(text: &str, lengths: &[usize]) -> Option<Vec<String>> {
    let room: usize = lengths.iter().map(|length| length.max(&1)).sum();
    // A code is often written in groups.
    let bare: Vec<_> = text.chars().filter(|c| c.is_alphanumeric()).collect();
    let chars = if bare.len() == room { bare } else { text.chars().collect() };
    let mut rest = chars.into_iter();
    let parts = lengths.iter().map(|&length| rest.by_ref().take(length.max(1)).collect::<String>());
    let parts: Vec<_> = parts.filter(|part| !part.is_empty()).collect();
    // Boxes that declare no length are a code only if the text fits them.
    (parts.len() > 1 && (lengths[0] > 0 || rest.next().is_none())).then_some(parts)
}

/// Types a part into each box. `None` if the first turns out to be a field of its own, which then holds its part.
pub async fn enter_code(
    tab: &GrantedTab<Act>,
    first: &Element,
    boxes: &[SplitBox],
    text: &str,
) -> Result<Option<Entry>> {
    let Some(parts) = parts(text, &boxes.iter().map(|part| part.length).collect::<Vec<_>>()) else { return Ok(None) };
    let type_part = async |field: &Element, seen: &Inspection, part: &str| {
        FocusedField::begin(tab, field, seen, Caret::All).await?.type_keys(part).await
    };
    let before = settle::after(tab, &first.frame, async {
        let before = typing::prepare(tab, first, Manner::default()).await?;
        type_part(first, &before, &parts[0]).await.map(|()| before)
    })
    .await?;
    // A framework may have built the boxes anew.
    let (mut fields, focused) = (vec![first.unchecked()], async || tab.ask(&first.frame, probe::Focused {}).await);
    let is_passed_on = focused().await?.is_some_and(|id| id == boxes[1].id);
    if boxes[0].length != 1 && !is_passed_on {
        return Ok(None);
    }
    let typing = settle::after(tab, &first.frame, async {
        for (part, next) in parts.iter().zip(boxes).skip(1) {
            let field = match read_back(&first.beside(next.id)).await? {
                Some(_) => first.beside(next.id),
                None => first.beside(focused().await?.ok_or(Failure::PageChanged)?),
            };
            type_part(&field, &field.reach(Need::Focus).await?.1, part).await?;
            fields.push(field);
        }
        Ok(())
    });
    let element = before.label;
    match typing.await {
        Err(Failure::PageChanged) => return Err(Failure::Missed { element, instead: None }),
        typed => typed?,
    }
    let (mut held, mut is_secret) = (String::new(), false);
    for field in &fields {
        let Some(after) = read_back(field).await? else { return Ok(Some(Entry { element, holds: Holds::Unread })) };
        held += &after.node().unmasked_value();
        is_secret |= after.node().is_secret();
    }
    let letters = |text: &str| text.replace(|c: char| !c.is_alphanumeric(), "");
    let is_whole = held == parts.concat() && letters(&held) == letters(text);
    let holds = if is_whole { Holds::Spread } else { Holds::Other((!is_secret).then(|| Quoted::new(&held))) };
    if held.is_empty() {
        Err(Failure::TextRejected { element, holds: None })
    } else {
        Ok(Some(Entry { element, holds }))
    }
}

/// The parts of a date or time that each take their own keys. A lone one is its own only segment.
pub fn segments(field: Node<'_>) -> Vec<Node<'_>> {
    field.and_descendants().filter(|node| node.role() == "spinbutton" && node.tag() != "input").collect()
}

/// The text's numbers and words in the segments' order. `ceilings` are their greatest values.
fn in_order<'a>(text: &'a str, ceilings: &[Option<f64>]) -> Option<Vec<&'a str>> {
    if ceilings.len() == 1 {
        return Some(vec![text.trim()]);
    }
    let is_iso = text.find('-') == Some(4);
    let apart = |c: char| !c.is_alphanumeric() || (is_iso && c == 'T');
    let mut parts: Vec<_> = text.split(apart).filter(|part| !part.is_empty()).collect();
    if is_iso && let [year, month, day, ..] = parts[..] {
        for (part, ceiling) in parts.iter_mut().zip(ceilings).take(3) {
            *part = match (*ceiling)? as u32 {
                12 => month,
                28..=31 => day,
                _ => year,
            };
        }
    }
    (parts.len() == ceilings.len()).then_some(parts)
}

pub async fn enter_segments(tab: &GrantedTab<Act>, field: &Element, seen: &Inspection, text: &str) -> Result<Entry> {
    let (segments, element) = (segments(seen.node()), seen.label.clone());
    let ceilings: Vec<_> = segments.iter().map(|segment| segment.attr("aria-valuemax")?.parse().ok()).collect();
    let Some(parts) = in_order(text, &ceilings) else {
        return Err(Failure::WrongForm {
            element,
            form: format!("{} parts, in the order that it shows", segments.len()),
        });
    };
    let holds = async |segment: &Element, part: &str| {
        let Some(seen) = read_back(segment).await? else { return Ok(false) };
        let shown = [seen.node().text(), seen.node().value(), seen.node().attr("aria-valuenow").unwrap_or("").into()];
        let is_number = |shown: &str| shown.parse::<f64>().is_ok_and(|shown| part.parse() == Ok(shown));
        Ok::<_, Failure>(shown.iter().any(|shown| shown.trim().eq_ignore_ascii_case(part) || is_number(shown.trim())))
    };
    let fields: Vec<_> = segments.iter().map(|segment| field.unchecked().beside(segment.key().node)).collect();
    for ((segment, node), part) in fields.iter().zip(&segments).zip(&parts) {
        if node.has(Flags::EDITABLE) || fields.len() > 1 {
            // "PM" is chosen by its first letter, upon which the focus may move on.
            let keys = if part.starts_with(char::is_alphabetic) { tabhand_protocol::prefix(part, 1) } else { part };
            settle::after(tab, &field.frame, async {
                let seen = segment.reach(Need::Focus).await?.1;
                let mut focused = FocusedField::begin(tab, segment, &seen, Caret::Keep).await?;
                focused.type_keys(keys).await
            })
            .await?;
        }
        if !holds(segment, part).await?
            && part.parse::<f64>().is_ok()
            && (fields.len() == 1 || !node.has(Flags::EDITABLE))
        {
            match slider::slide(tab, segment, part).await {
                Err(failure) if is_reaction(&failure) || fields.len() == 1 => return Err(failure),
                _ => {}
            }
        }
    }
    let mut is_right = true;
    for (segment, part) in fields.iter().zip(&parts) {
        is_right &= holds(segment, part).await?;
    }
    let Some(after) = read_back(field).await? else { return Ok(Entry { element, holds: Holds::Unread }) };
    let shown: Vec<_> = self::segments(after.node()).iter().map(|segment| segment.text().trim().to_owned()).collect();
    Ok(Entry {
        element,
        holds: if is_right { Holds::AsTyped } else { Holds::Other(Some(Quoted::new(shown.join(" ")))) },
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_is_cut_to_fit_its_boxes() {
        let cut = |text, lengths: &[usize]| parts(text, lengths).map(|parts| parts.join("|"));
        assert_eq!(cut("407-913", &[1; 6]).as_deref(), Some("4|0|7|9|1|3"));
        assert_eq!(cut("407", &[0; 6]).as_deref(), Some("4|0|7"));
        assert_eq!(cut("(555) 123-4567", &[3, 3, 4]).as_deref(), Some("555|123|4567"));
        assert_eq!(cut("555", &[3, 3, 4]), None);
        assert_eq!(cut("a sentence", &[0; 3]), None);
    }

    #[test]
    fn an_iso_date_is_put_in_the_order_of_the_segments() {
        let us = [Some(12.0), Some(31.0), Some(9999.0)];
        assert_eq!(in_order("2031-04-09", &us), Some(vec!["04", "09", "2031"]));
        assert_eq!(in_order("04/09/2031", &us), Some(vec!["04", "09", "2031"]));
        assert_eq!(in_order("April", &us), None);
    }
}
