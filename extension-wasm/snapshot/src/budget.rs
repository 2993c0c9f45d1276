//! Chooses the lines that fit a reply. What is left out becomes a gap, from which a later snapshot can continue.

use crate::facts::Flags;
use crate::line::{Gap, Kind, Line, ancestors, parents, subtree_end};
use crate::role;

/// The most that a gap's line takes, apart from its indent.
const GAP_CHARS: usize = 48;

/// The share of the budget that is kept for the outline.
const OUTLINE_SHARE: usize = 5;

/// Narrows a snapshot at the agent's wish.
#[derive(Debug, Clone, Copy, Default)]
pub struct Filter {
    /// How many levels below the first to show.
    pub depth: Option<usize>,
    pub interactive: bool,
}

impl Filter {
    pub(crate) fn apply(self, mut lines: Vec<Line>) -> Vec<Line> {
        if self.interactive {
            lines = only_interactive(lines);
        }
        let Some(depth) = self.depth else { return lines };
        for index in 0..lines.len() {
            let inside = if lines[index].depth == depth { subtree_end(&lines, index) - index - 1 } else { 0 };
            if inside > 0 {
                let line = &mut lines[index];
                line.states += &format!(" [{inside}{} inside]", if line.partial { "+" } else { "" });
                line.kind = if line.kind == Kind::Plain { Kind::Scope } else { line.kind };
            }
        }
        lines.retain(|line| line.depth <= depth);
        lines
    }
}

/// Keeps controls and headings, and the rows, dialogs and frames that say what those belong to.
fn only_interactive(mut lines: Vec<Line>) -> Vec<Line> {
    let parents = parents(&lines);
    let is_wanted =
        |line: &Line| line.kind == Kind::Control || line.is_gap() || matches!(line.role, "heading" | "option");
    let mut kept: Vec<_> = lines.iter().map(is_wanted).collect();
    for index in (0..lines.len()).filter(|&index| lines[index].kind == Kind::Control) {
        for above in ancestors(&parents, index) {
            kept[above] |= matches!(lines[above].role, "row" | "iframe") || role::is_dialog(lines[above].role);
        }
    }
    for index in 0..lines.len() {
        let parent = ancestors(&parents, index).find(|&above| kept[above]);
        lines[index].depth = parent.map_or(0, |parent| lines[parent].depth + 1);
        lines[index].joined &= parent.is_some();
    }
    lines.into_iter().zip(kept).filter_map(|(line, kept)| kept.then_some(line)).collect()
}

/// The first lines that fit, then a gap for the rest.
pub fn from_the_top(lines: &[Line], budget: usize) -> Vec<Line> {
    // A gap inside a list of options is a detour. Any other is where the gathering ended.
    let is_end = |line: &Line| matches!(line.kind, Kind::Gap(gap) if gap.noun != "option");
    let mut left = budget.saturating_sub(GAP_CHARS + 2 * 24);
    let fits = |line: &&Line| !is_end(line) && left.checked_sub(line.cost()).map(|rest| left = rest).is_some();
    let fitting = lines.iter().take_while(fits).count().max(1);
    let end = (1..=fitting).rev().find(|&end| lines.get(end).is_none_or(|line| !line.joined)).unwrap_or(fitting);
    with_gaps(lines, |index| index < end)
}

/// The whole page if it fits. Otherwise an open dialog, what is on screen, what is near, and an outline of the rest.
pub fn around_the_viewport(lines: &[Line], budget: usize) -> Vec<Line> {
    let has_real_gaps = lines.iter().any(|line| matches!(line.kind, Kind::Gap(gap) if gap.noun != "option"));
    if !has_real_gaps && lines.iter().map(Line::cost).sum::<usize>() <= budget {
        return lines.to_vec();
    }
    let mut choice = Choice { lines, parents: parents(lines), chosen: vec![false; lines.len()], spent: 2 * GAP_CHARS };
    let with = |flags: Flags| (0..lines.len()).filter(move |&index| lines[index].flags.has(flags));
    let dialog = with(Flags::ON_SCREEN).rev().find(|&index| role::is_dialog(lines[index].role));
    let dialog = dialog.map_or(0..0, |index| index..subtree_end(lines, index));

    let main = budget - budget / OUTLINE_SHARE;
    choice.take(dialog.clone().filter(|&index| lines[index].flags.has(Flags::ON_SCREEN)), main);
    choice.take(dialog.clone(), budget / 2);
    choice.take(with(Flags::ON_SCREEN), main);
    // Nearest to the screen first, so that what does not fit is the far edge of the margin.
    let on_screen: Vec<_> = with(Flags::ON_SCREEN).collect();
    let distance = |index: &usize| {
        let after = on_screen.partition_point(|seen| seen < index);
        on_screen[after.saturating_sub(1)..].iter().take(2).map(|seen| seen.abs_diff(*index)).min()
    };
    let mut near: Vec<_> = with(Flags::NEAR).collect();
    near.sort_by_key(distance);
    choice.take(near.into_iter(), budget / 2);
    let mut outline: Vec<_> =
        (0..lines.len()).filter_map(|index| Some((outline_rank(&lines[index])?, index))).collect();
    outline.sort_unstable();
    choice.take(outline.into_iter().map(|(_, index)| index), budget.min(choice.spent + budget / OUTLINE_SHARE));

    let mut shown = with_gaps(&lines[dialog.clone()], |index| choice.chosen[dialog.start + index]);
    let raised = shown.first().map_or(0, |line| line.depth);
    shown.iter_mut().for_each(|line| line.depth = line.depth.saturating_sub(raised));
    let rest: Vec<_> = (0..lines.len()).filter(|index| !dialog.contains(index)).collect();
    let rest_lines: Vec<_> = rest.iter().map(|&index| lines[index].clone()).collect();
    shown.extend(with_gaps(&rest_lines, |index| choice.chosen[rest[index]]));
    shown
}

/// How early a line earns a place in the outline.
fn outline_rank(line: &Line) -> Option<u8> {
    match line.role {
        "heading" => line.states.split_once("level=")?.1.chars().next()?.to_digit(10).map(|level| level as u8),
        role if role::is_landmark(role) || role::is_dialog(role) || role == "alert" => Some(0),
        role if role::is_table(role) || role == "iframe" => Some(2),
        _ => None,
    }
}

struct Choice<'a> {
    lines: &'a [Line],
    parents: Vec<Option<usize>>,
    chosen: Vec<bool>,
    spent: usize,
}

impl Choice<'_> {
    /// Chooses lines, each with its ancestors, until the next would bring the total over `limit`.
    fn take(&mut self, candidates: impl Iterator<Item = usize>, limit: usize) {
        for index in candidates {
            let family = std::iter::once(index).chain(ancestors(&self.parents, index));
            let new: Vec<_> = family.take_while(|&index| !self.chosen[index]).collect();
            let cost = |&index: &usize| {
                // A line with no chosen neighbour splits a gap in two.
                let before = index.checked_sub(1).is_none_or(|before| self.chosen[before] || new.contains(&before));
                let splits = !before && self.chosen.get(index + 1) == Some(&false);
                self.lines[index].cost() + if splits { GAP_CHARS + 2 * self.lines[index].depth } else { 0 }
            };
            let cost: usize = new.iter().map(cost).sum();
            if self.spent + cost > limit {
                return;
            }
            self.spent += cost;
            new.into_iter().for_each(|index| self.chosen[index] = true);
        }
    }
}

/// The chosen lines, with one gap for each run of the others.
fn with_gaps(lines: &[Line], is_chosen: impl Fn(usize) -> bool) -> Vec<Line> {
    let mut shown: Vec<Line> = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        let gap = match (line.kind, line.role) {
            (Kind::Gap(gap), _) => gap,
            _ if is_chosen(index) => {
                shown.push(line.clone());
                continue;
            }
            (_, "row") => Gap { count: 1, noun: "row", elements: 1 },
            _ => Gap { count: 1, noun: "element", elements: 1 },
        };
        match shown.last_mut().map(|last| (last.depth, &mut last.kind)) {
            Some((depth, Kind::Gap(last))) if last.noun == "row" && line.depth > depth => last.elements += gap.elements,
            Some((_, Kind::Gap(last))) => *last = last.join(gap),
            _ => shown.push(line.gap(gap)),
        }
    }
    shown
}
