//! Small PDFs, written out.

/// A PDF from its pages' content streams, each with more entries for its dictionary. `more` are objects from 900 on.
pub fn document(streams: &[(&str, Vec<u8>)], more: &str, trailer: &str) -> Vec<u8> {
    let kids: String = (0..streams.len()).map(|index| format!("{} 0 R ", 10 + 2 * index)).collect();
    let font = "/Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>";
    let mut pdf = format!(
        "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[{kids}]/Count {}\
         /MediaBox[0 0 600 2000]/Resources<<{font}/XObject<</X 900 0 R>>>>>>endobj\n{more}\n",
        streams.len()
    )
    .into_bytes();
    for (number, (entries, stream)) in (10..).step_by(2).zip(streams) {
        let page = format!("{number} 0 obj<</Type/Page/Parent 2 0 R/Contents {} 0 R>>endobj", number + 1);
        pdf.extend(format!("{page}\n{} 0 obj<<{entries}/Length {}>>stream\n", number + 1, stream.len()).bytes());
        pdf.extend(stream.iter().chain(b"\nendstream endobj\n"));
    }
    let (mut table, mut offset) = (String::from("xref\n0 1\n0000000000 65535 f \n"), 0);
    for line in pdf.split_inclusive(|byte| *byte == b'\n') {
        if let Some((number, _)) = String::from_utf8_lossy(&line[..line.len().min(12)]).split_once(" 0 obj") {
            table += &format!("{number} 1\n{offset:010} 00000 n \n");
        }
        offset += line.len();
    }
    pdf.extend(format!("{table}trailer<</Size 999/Root 1 0 R{trailer}>>\nstartxref\n{offset}\n%%EOF").bytes());
    pdf
}

/// The content of a page that shows this text.
pub fn lines(text: &str) -> (&'static str, Vec<u8>) {
    let shown: String = text.lines().map(|line| format!("({line})' ")).collect();
    ("", format!("BT/F 10 Tf 12 TL 20 1980 Td {shown}ET").into_bytes())
}
