//! Finds payment card numbers by their issuer's prefix, their length and their check digit.

use std::ops::Range;

use super::MASK;

/// Whether `digits` is a card number. The prefix matters: one in ten of all numbers has a right check digit.
pub fn is_card_number(digits: &str) -> bool {
    if !(13..=19).contains(&digits.len()) || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return false;
    }
    let lengths: &[usize] = match digits[..4].parse().unwrap_or(0) {
        4000..=4999 => &[13, 16, 19],
        2221..=2720 | 5100..=5599 | 8600 | 9792 => &[16],
        3400..=3499 | 3700..=3799 => &[15],
        3000..=3059 | 3600..=3699 | 3800..=3999 => &[14, 16],
        2200..=2204 | 3528..=3589 | 5000..=5099 | 5600..=5899 | 6000..=6999 | 8100..=8299 => &[16, 17, 18, 19],
        _ => &[],
    };
    let weighed = digits.bytes().rev().enumerate().map(|(place, byte)| match u32::from(byte - b'0') {
        digit if place % 2 == 0 => digit,
        digit => digit * 2 % 10 + digit / 5,
    });
    lengths.contains(&digits.len()) && weighed.sum::<u32>() % 10 == 0
}

/// The card number that begins at `start`, whole or in groups.
pub(super) fn card_at(text: &str, start: usize) -> Option<Range<usize>> {
    let is_digit = |c: char| c.is_ascii_digit();
    let (before, mut rest) = text.split_at(start);
    // The digits of a path, a decimal or a longer identifier are no card's.
    let runs_on = |c: char| c.is_ascii_alphanumeric() || c == '_';
    if before.ends_with(runs_on)
        || before.ends_with('/')
        || before.strip_suffix(['.', '-']).is_some_and(|s| s.ends_with(runs_on))
    {
        return None;
    }
    let (mut digits, mut found) = (String::new(), None);
    loop {
        let (group, after) = rest.split_at(rest.find(|c| !is_digit(c)).unwrap_or(rest.len()));
        if group.len() < if digits.is_empty() { 4 } else { 1 } || digits.len() + group.len() > 19 {
            return found;
        }
        digits += group;
        let goes_on =
            after.starts_with(runs_on) || after.strip_prefix(['.', '-']).is_some_and(|s| s.starts_with(is_digit));
        if !goes_on && is_card_number(&digits) {
            found = Some(start..text.len() - after.len());
        }
        match after.strip_prefix([' ', '-', '.', '+', '\u{a0}', '\u{2009}', '\u{202f}']).or(after.strip_prefix("%20")) {
            Some(next) if group.len() >= 4 => rest = next,
            _ => return found,
        }
    }
}

/// `text` with its card numbers masked, if it has any.
pub fn without_cards(text: &str) -> Option<String> {
    let (mut out, mut copied) = (String::new(), 0);
    for (start, _) in text.bytes().enumerate().filter(|(_, byte)| byte.is_ascii_digit()) {
        if let Some(card) = (start >= copied).then(|| card_at(text, start)).flatten() {
            out.extend([&text[copied..start], MASK]);
            copied = card.end;
        }
    }
    (copied > 0).then(|| out + &text[copied..])
}
