//! PDFs that a parser could choke on, and text that is typeset in awkward ways.

use base64::prelude::{BASE64_STANDARD, Engine};
use tabhand_protocol::{Outcome, ShownPdf};
use tabhand_tests::pdf::{document, lines};
use tabhand_tests::{Agent, Home, Pending, json};

use crate::files::Linked;
use crate::wire::{MockRelay, answer};

fn begin_reading(Linked { agent, link }: &mut Linked, pdf: &[u8]) -> Pending {
    let call = agent.begin("read", json!({}));
    answer(link, Ok(Outcome::ShownPdf(ShownPdf { base64: BASE64_STANDARD.encode(pdf), within: None, around: None })));
    call
}

#[test]
fn a_pdf_that_takes_all_time_or_memory_costs_only_its_own_call() {
    let home = Home::default();
    let linked = &mut Linked::new(&home, &MockRelay::start(&home), Agent::options());
    // Each form draws the next one twice.
    let form = |number: u32| {
        let entries = format!("/Subtype/Form/BBox[0 0 9 9]/Resources<</XObject<</X {} 0 R>>>>/Length 11", number + 1);
        format!("{number} 0 obj<<{entries}>>stream\n/X Do /X Do\nendstream endobj\n")
    };
    let forms: String = (900..940).map(form).collect();
    let endless = begin_reading(linked, &document(&[lines("Plain"), ("", b"/X Do".to_vec())], &forms, ""));

    let runs = miniz_oxide::deflate::compress_to_vec_zlib(&[129, b' '].repeat(6_000_000), 1);
    let bomb = document(&[("/Filter[/FlateDecode/RunLengthDecode]", runs)], "", "");
    begin_reading(linked, &bomb).reply().fails("pdf-too-large").has("500 MB of memory");
    let key = "11".repeat(32);
    let encryption = format!("/Encrypt<</Filter/Standard/V 1/R 2/P -1/O<{key}>/U<{key}>>>/ID[<11><11>]");
    let locked = document(&[lines("Secret")], "", &encryption);
    begin_reading(linked, &locked).reply().fails("pdf-encrypted");
    for damaged in [&b""[..], b"%PDF-1.7\n1 0 obj", &b"<</A".repeat(100_000), &document(&[], "", "")] {
        begin_reading(linked, damaged).reply().fails("pdf-damaged");
    }
    begin_reading(linked, &document(&[lines("Meanwhile")], "", "")).ok().has("> Meanwhile");

    endless.ok().has_all(&["Reading stopped at page 2. pdf-too-large", "20 s", "Page 1:\n> Plain"]);
}

#[test]
fn glyphs_are_put_together_as_they_read() {
    let home = Home::default();
    let linked = &mut Linked::new(&home, &MockRelay::start(&home), Agent::options());
    for (content, expected) in [
        ("9 9 Td[(W)80(ord)-300(gap)-3000(cell)]TJ", "Word gap\tcell"),
        ("0 1 -1 0 50 50 Tm(Turned)Tj 0 -12 Td(round)Tj 0 -30 Td(twice)Tj", "Turned\n> round\n>\n> twice"),
        ("9 9 Td(Bold)Tj .2 0 Td(Bold)Tj 9 -99 Td(off the page)Tj", "Bold"),
        ("9 9 Td 2 Tr(Out)Tj 3 Tr(lined)Tj", "Outlined"),
        (r"9 9 Td[(M\310)440(unchen \256ne)]TJ", "München fine"),
        ("9 9 Td/Span<</ActualText<FEFF67714EAC>>>BDC(xyz)Tj EMC", "東京"),
    ] {
        let pdf = document(&[("", format!("BT/F 10 Tf {content} ET").into_bytes())], "", "");
        assert_eq!(
            begin_reading(linked, &pdf).ok().section("Result").trim(),
            format!("PDF of 1 page.\nPage 1:\n> {expected}")
        );
    }
    let scan = document(&[("", b"BI/W 1/H 1/BPC 8/CS/G ID x EI".to_vec())], "", "");
    begin_reading(linked, &scan).ok().has("Page 1 has no text, only pictures");
}
