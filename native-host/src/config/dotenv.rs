//! The dotenv format, as Node's `dotenv` reads it. Nothing is expanded, since passwords hold `$` and `\`.

/// Gives each name with its last value, or the line and cause of an error. An error quotes nothing from the text.
pub fn parse(text: &str) -> Result<Vec<(String, String)>, (usize, &'static str)> {
    let mut pairs: Vec<(String, String)> = Vec::new();
    let mut rest = text.trim_start();
    while !rest.is_empty() {
        let left = rest.len();
        let failed = |cause| (text[..text.len() - left].matches('\n').count() + 1, cause);
        if rest.starts_with('#') {
            rest = split_line(rest).1.trim_start();
            continue;
        }
        let entry = rest.strip_prefix("export").filter(|after| after.starts_with([' ', '\t'])).unwrap_or(rest);
        let (name, after) = entry.split_once(['=', ':']).ok_or_else(|| failed("expected NAME=value"))?;
        let name = name.trim_matches([' ', '\t']);
        if name.is_empty() || !name.chars().all(|c| c.is_alphanumeric() || "_.-".contains(c)) {
            return Err(failed("expected NAME=value, with only letters, digits, _, . and - in the name"));
        }
        let (value, after) = value(after).map_err(failed)?;
        pairs.retain(|(earlier, _)| earlier != name);
        pairs.push((name.to_owned(), value));
        rest = after.trim_start();
    }
    Ok(pairs)
}

fn split_line(text: &str) -> (&str, &str) {
    text.split_once('\n').unwrap_or((text, ""))
}

/// The value that `text` begins with, and the lines after it.
fn value(text: &str) -> Result<(String, &str), &'static str> {
    let trimmed = text.trim_start_matches([' ', '\t']);
    let Some(quote) = trimmed.chars().next().filter(|first| "\"'`".contains(*first)) else {
        // As in a shell, `#` starts a comment only after a space. To cut `pass#word` short would leak its end.
        let (line, rest) = split_line(text);
        let end = [" #", "\t#"].iter().filter_map(|comment| line.find(comment)).min().unwrap_or(line.len());
        return Ok((line[..end].trim().to_owned(), rest));
    };
    let inner = &trimmed[1..];
    for (at, _) in inner.match_indices(quote) {
        let (tail, rest) = split_line(&inner[at + 1..]);
        let ends_line = tail.trim().is_empty() || tail.trim_start().starts_with('#');
        let escaped = quote == '"' && (at - inner[..at].trim_end_matches('\\').len()) % 2 == 1;
        match (escaped, ends_line) {
            (true, _) => {}
            (false, true) if quote == '"' => {
                return Ok((inner[..at].replace("\\n", "\n").replace("\\r", "\r").replace("\\\"", "\""), rest));
            }
            (false, true) => return Ok((inner[..at].to_owned(), rest)),
            (false, false) => break,
        }
    }
    Err("the value's quotes do not pair up")
}

#[cfg(test)]
mod tests {
    use super::parse;

    #[test]
    fn values_are_taken_as_written() {
        let text = "# note\nexport A=pa$$w#rd\\n # why\n B = 'x # y' \nC=\"1\\n\\\"2\n3\" # z\nD=\nE: old\nE=a=b";
        let expected = [("A", "pa$$w#rd\\n"), ("B", "x # y"), ("C", "1\n\"2\n3"), ("D", ""), ("E", "a=b")];
        assert_eq!(parse(text).unwrap(), expected.map(|(name, value)| (name.to_owned(), value.to_owned())));
    }

    #[test]
    fn an_error_names_its_line() {
        for text in ["A=1\n\nhunter2\nB=2", "A=1\n\nB=\"open\nC=\"x\"", "A=1\n#\nmy name=1"] {
            assert_eq!(parse(text).unwrap_err().0, 3, "{text}");
        }
    }
}
