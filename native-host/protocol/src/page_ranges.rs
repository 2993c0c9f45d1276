//! Pages of a PDF, as a print dialog takes them: `3`, `2-5`, `7-` or `1,4-6`.

use std::fmt;
use std::ops::RangeInclusive;

use crate::Failure;

/// Counted from 1, in order, and with no page twice.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PageRanges(Vec<RangeInclusive<usize>>);

const END: usize = usize::MAX;

impl PageRanges {
    /// Nothing, or a blank, is every page.
    pub fn parse(text: Option<&str>) -> Result<Self, Failure> {
        let range = |part: &str| {
            let (first, last) = part.split_once(['-', '–']).unwrap_or((part, part));
            let page = |text: &str, open| if text.trim().is_empty() { Some(open) } else { text.trim().parse().ok() };
            Some(page(first, 1)?..=page(last, END)?).filter(|range| *range.start() > 0 && !range.is_empty())
        };
        let parts = text.unwrap_or_default().split(',').filter(|part| !part.trim().is_empty());
        let wrong = || Failure::argument("pages", "must be pages counted from 1, such as 3, 2-5, 7- or 1,4-6");
        let ranges = parts.map(range).collect::<Option<Vec<_>>>().ok_or_else(wrong)?;
        Ok(Self::joined(if ranges.is_empty() { vec![1..=END] } else { ranges }))
    }

    pub fn of(pages: impl IntoIterator<Item = usize>) -> Self {
        Self::joined(pages.into_iter().map(|page| page..=page).collect())
    }

    fn joined(mut ranges: Vec<RangeInclusive<usize>>) -> Self {
        ranges.sort_by_key(|range| *range.start());
        ranges.dedup_by(|next, kept| {
            let touches = *next.start() - 1 <= *kept.end();
            if touches {
                *kept = *kept.start()..=*kept.end().max(next.end());
            }
            touches
        });
        Self(ranges)
    }

    /// Those of its pages that lie in `bounds`.
    pub fn within(&self, bounds: RangeInclusive<usize>) -> Self {
        let cut = self.0.iter().map(|range| *range.start().max(bounds.start())..=*range.end().min(bounds.end()));
        Self(cut.filter(|range| !range.is_empty()).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = usize> {
        self.0.iter().cloned().flatten()
    }
}

impl fmt::Display for PageRanges {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let spelled = self.0.iter().map(|range| match (*range.start(), *range.end()) {
            (first, last) if first == last => first.to_string(),
            (first, END) => format!("{first}-"),
            (first, last) => format!("{first}-{last}"),
        });
        f.write_str(&spelled.collect::<Vec<_>>().join(","))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_are_sorted_joined_and_cut() {
        let read = |text| PageRanges::parse(Some(text)).map(|ranges| ranges.to_string()).ok();
        for (given, meant) in [("", "1-"), (" 9, 2 - 4,3,5", "2-5,9"), ("7-,-2,8", "1-2,7-"), ("1–2,", "1-2")] {
            assert_eq!(read(given).as_deref(), Some(meant));
        }
        for wrong in ["0", "5-2", "a", "1-2-3", "1.5", "99999999999999999999999"] {
            assert_eq!(read(wrong), None, "{wrong}");
        }
        assert_eq!(PageRanges::parse(Some("1,4-")).unwrap().within(2..=5).iter().collect::<Vec<_>>(), [4, 5]);
    }
}
