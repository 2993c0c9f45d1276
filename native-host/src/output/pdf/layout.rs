//! Puts a page's glyphs together as words, lines and paragraphs.
//!
//! They are taken in the order in which they are drawn. Programs draw in reading order, so columns come out whole.

use hayro_interpret::font::{Glyph, GlyphRun};
use hayro_interpret::hayro_cmap::{BfString, WritingMode};
use hayro_interpret::hayro_syntax::object::{self, Dict};
use hayro_interpret::hayro_syntax::page::Page as PdfPage;
use hayro_interpret::kurbo::{Affine, BezPath, Point, Rect};
use hayro_interpret::{
    BlendMode, ClipPath, Context, Device, DrawMode, DrawProps, Image, ImageDrawProps, InterpreterCache,
    InterpreterSettings, RectExt, SoftMask, interpret_page,
};
use unicode_bidi::{BidiClass, BidiInfo, Level, bidi_class};
use unicode_normalization::UnicodeNormalization;

use super::Page;

/// Lengths are in thousandths of the font's size, as glyphs' own are.
const EM: f64 = 1000.0;

/// A gap that is wider parts two words. Kerning stays below it, and a tightly set space above.
const WORD_GAP: f64 = 150.0;

/// A gap that is wider parts the cells of a table.
const CELL_GAP: f64 = 1500.0;

/// A glyph that is further off the baseline is on another line, and no superscript.
const LINE_GAP: f64 = 700.0;
const PARAGRAPH_GAP: f64 = 1900.0;

/// Each accent alone, and as a combining mark.
const ACCENTS: [(char, char); 8] = [
    ('`', '\u{300}'),
    ('´', '\u{301}'),
    ('ˆ', '\u{302}'),
    ('˜', '\u{303}'),
    ('˚', '\u{30a}'),
    ('¨', '\u{308}'),
    ('ˇ', '\u{30c}'),
    ('¸', '\u{327}'),
];

pub fn read<'a>(page: &PdfPage<'a>, cache: &InterpreterCache<'a>, settings: &InterpreterSettings) -> Page {
    let bounds = page.intersected_crop_box().to_kurbo();
    let mut layout = Layout { bounds, ..Layout::default() };
    interpret_page(
        page,
        &mut Context::new(Affine::IDENTITY, bounds, cache, page.xref(), settings.clone()),
        &mut layout,
    );
    layout.end_line("");
    Page { text: layout.page.text.trim().to_owned(), ..layout.page }
}

#[derive(Default)]
struct Layout {
    page: Page,
    bounds: Rect,
    /// In the order of drawing.
    line: String,
    last: Option<Placed>,
    /// The last run's text and start. Outlined or emboldened text is drawn twice.
    last_run: Option<(Vec<Option<String>>, Point)>,
    /// For each open span of marked content, the text that stands for its glyphs, until the first of them takes it.
    actual_texts: Vec<Option<String>>,
}

#[derive(Clone, Copy)]
struct Placed {
    /// From the glyph's own space to the page's.
    transform: Affine,
    advance: f64,
    is_vertical: bool,
}

impl Layout {
    fn add(&mut self, text: &str, placed: Placed) {
        if let Some(last) = self.last.replace(placed) {
            // In the last glyph's own space, so that the text may run in any direction.
            let Point { x, y } = last.transform.inverse() * (placed.transform * Point::ZERO);
            let (along, across) = if last.is_vertical { (-y, -x) } else { (x, -y) };
            let size = |placed: Placed| placed.transform.determinant().abs().sqrt();
            let larger = (size(placed) / size(last)).max(1.0);
            let (gap, across) = ((along - last.advance) / larger, across / larger);
            match across.abs() {
                off if off > PARAGRAPH_GAP => self.end_line("\n\n"),
                off if off > LINE_GAP => self.end_line("\n"),
                _ if gap.abs() > CELL_GAP => self.part_with('\t'),
                _ if gap > WORD_GAP => self.part_with(' '),
                _ if gap < -WORD_GAP && self.put_under_accent(text) => return,
                _ => {}
            }
        }
        if !text.is_empty() && text.trim().is_empty() {
            return self.part_with(' ');
        }
        let plain: String = text.chars().filter(|c| !c.is_control()).flat_map(plain_form).collect();
        // The line is turned round at its end, and the letters of a ligature are in reading order already.
        if plain.chars().any(runs_leftwards) { self.line.extend(plain.chars().rev()) } else { self.line += &plain }
    }

    /// TeX's older fonts have no accented letters. It draws the accent, steps back, and draws the letter.
    fn put_under_accent(&mut self, letter: &str) -> bool {
        let Some(&(accent, mark)) = ACCENTS.iter().find(|(accent, _)| self.line.ends_with(*accent)) else {
            return false;
        };
        self.line.truncate(self.line.len() - accent.len_utf8());
        self.line.extend(letter.replace('ı', "i").chars().chain([mark]).nfc());
        true
    }

    fn part_with(&mut self, gap: char) {
        let was_cell = self.line.ends_with('\t');
        self.line.truncate(self.line.trim_end().len());
        self.line.extend((!self.line.is_empty()).then_some(if was_cell { '\t' } else { gap }));
    }

    fn end_line(&mut self, ending: &str) {
        let line = std::mem::take(&mut self.line);
        if !line.is_empty() {
            self.page.text += &in_reading_order(line.trim_end());
            self.page.text += ending;
        }
    }
}

fn runs_leftwards(c: char) -> bool {
    matches!(bidi_class(c), BidiClass::R | BidiClass::AL)
}

/// Arabic and Hebrew are drawn from the left too. The reordering for display is its own inverse.
fn in_reading_order(line: &str) -> String {
    let leftwards = line.chars().filter(|c| runs_leftwards(*c)).count();
    if leftwards == 0 {
        return line.to_owned();
    }
    let is_mostly_leftwards = 2 * leftwards >= line.chars().filter(|c| c.is_alphabetic()).count();
    let bidi = BidiInfo::new(line, Some(if is_mostly_leftwards { Level::rtl() } else { Level::ltr() }));
    bidi.paragraphs.iter().map(|paragraph| bidi.reorder_line(paragraph, paragraph.range.clone())).collect()
}

/// Fonts name ligatures, Arabic letters' forms and radicals where the writer typed the ordinary characters.
fn plain_form(c: char) -> Vec<char> {
    match c {
        '\u{2e80}'..='\u{2fdf}' | '\u{fb00}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}' => c.nfkc().collect(),
        c => vec![c],
    }
}

impl<'a> Device<'a> for Layout {
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, props: DrawProps<'a>, _: &DrawMode) {
        let text_of = |glyph: &Glyph| match glyph.as_unicode()? {
            BfString::Char(c) => Some(c.to_string()).filter(|_| c != '\0'),
            BfString::String(text) => Some(text),
        };
        let texts: Vec<_> = run.glyphs().iter().map(|glyph| text_of(glyph)).collect();
        let Some(first) = run.glyphs().first().map(|glyph| props.transform * glyph.transform()) else { return };
        let is_near = |start: Point| (first.inverse() * start).to_vec2().hypot() < EM / 15.0;
        let before = self.last_run.replace((texts.clone(), first * Point::ZERO));
        if before.is_some_and(|(same, start)| same == texts && is_near(start)) {
            return;
        }
        let is_vertical = run.writing_mode() == WritingMode::Vertical;
        for (glyph, text) in run.glyphs().iter().zip(texts) {
            let transform = props.transform * glyph.transform();
            if !self.bounds.inflate(10.0, 10.0).contains(transform * Point::ZERO) {
                continue;
            }
            let width = match &**glyph {
                Glyph::Outline(outline) => outline.advance_width(),
                Glyph::Type3(drawn) => drawn.advance_width(),
            };
            let advance = if is_vertical { EM } else { width.map_or(EM / 2.0, f64::from) };
            let text = self.actual_texts.iter_mut().flatten().next().map(std::mem::take).or(text);
            self.page.unknown += usize::from(text.is_none());
            self.add(text.as_deref().unwrap_or("\u{fffd}"), Placed { transform, advance, is_vertical });
        }
    }

    fn begin_marked_content(&mut self, _: &[u8], properties: Option<&Dict<'_>>) {
        let text = properties.and_then(|properties| properties.get::<object::String>(b"ActualText".as_slice()));
        // With no byte order mark, it is in an encoding that is near to this one.
        self.actual_texts.push(text.map(|text| encoding_rs::WINDOWS_1252.decode(text.as_bytes()).0.into_owned()));
    }

    fn end_marked_content(&mut self) {
        self.actual_texts.pop();
    }

    fn draw_image(&mut self, _: Image<'a, '_>, _: ImageDrawProps<'a>) {
        self.page.has_picture = true;
    }

    fn draw_path(&mut self, _: &BezPath, _: DrawProps<'a>, _: &DrawMode) {}
    fn push_clip_path(&mut self, _: &ClipPath) {}
    fn pop_clip(&mut self) {}
    fn push_transparency_group(&mut self, _: f32, _: Option<SoftMask<'a>>, _: BlendMode, _: bool, _: bool) {}
    fn pop_transparency_group(&mut self) {}
}
