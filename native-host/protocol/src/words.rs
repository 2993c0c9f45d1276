//! Text as word lists compare it: without case, accents or separators.

/// The words of a phrase or an identifier. `cardNumber`, `card_number` and `Card number` are alike. In a script that
/// has no spaces, each character is a word.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Words {
    /// All the words, run together.
    pub letters: String,
    /// The byte at which each ends.
    pub ends: Vec<usize>,
}

impl Words {
    pub fn of(text: &str) -> Self {
        let mut words = Self::default();
        let (mut chars, mut previous) = (text.chars().filter(|c| !('\u{300}'..='\u{36f}').contains(c)).peekable(), ' ');
        while let Some(c) = chars.next() {
            let begins_word =
                c.is_uppercase() && (previous.is_lowercase() || chars.peek().is_some_and(|c| c.is_lowercase()));
            let is_unspaced = |c: char| c >= '\u{2e80}';
            if begins_word
                || !c.is_alphanumeric()
                || c.is_numeric() != previous.is_numeric()
                || is_unspaced(c)
                || is_unspaced(previous)
            {
                words.end_word();
            }
            if c.is_alphanumeric() {
                words.letters.extend(c.to_lowercase().take(1).map(without_accent));
            }
            previous = c;
        }
        words.end_word();
        words
    }

    fn end_word(&mut self) {
        if self.letters.len() > self.ends.last().copied().unwrap_or(0) {
            self.ends.push(self.letters.len());
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        let starts = [0].into_iter().chain(self.ends.iter().copied());
        starts.zip(&self.ends).map(|(start, &end)| &self.letters[start..end])
    }
}

/// Terms of one or more words, each with a class.
pub struct WordList<C>(Vec<(String, C)>);

impl<C: Copy> WordList<C> {
    /// Each row is a class and its terms, separated by commas.
    pub fn new(rows: &[(C, &str)]) -> Self {
        let terms = rows.iter().flat_map(|(class, row)| row.split(',').map(|term| (Words::of(term).letters, *class)));
        let mut terms: Vec<_> = terms.collect();
        terms.sort_by(|a, b| a.0.cmp(&b.0));
        Self(terms)
    }

    /// Splits `words` into the longest terms, and the single words that are in none.
    pub fn read<'a>(&self, words: &'a Words) -> Vec<(&'a str, Option<C>)> {
        let (mut parts, mut start, mut next) = (Vec::new(), 0, 0);
        while next < words.ends.len() {
            let mut longest = (next, None);
            for (last, &end) in words.ends.iter().enumerate().skip(next) {
                let phrase = &words.letters[start..end];
                match self.0.get(self.0.partition_point(|(term, _)| term.as_str() < phrase)) {
                    Some((term, class)) if term == phrase => longest = (last, Some(*class)),
                    Some((term, _)) if term.starts_with(phrase) => {}
                    _ => break,
                }
            }
            let end = words.ends[longest.0];
            parts.push((&words.letters[start..end], longest.1));
            (start, next) = (end, longest.0 + 1);
        }
        parts
    }
}

fn without_accent(c: char) -> char {
    match c {
        'à'..='å' | 'ą' => 'a',
        'ç' | 'ć' => 'c',
        'è'..='ë' | 'ę' => 'e',
        'ğ' => 'g',
        'ì'..='ï' | 'ı' => 'i',
        'ł' => 'l',
        'ñ' | 'ń' => 'n',
        'ò'..='ö' | 'ø' => 'o',
        'ś' | 'ş' => 's',
        'ù'..='ü' => 'u',
        'ź' | 'ż' => 'z',
        'ё' => 'е',
        c => c,
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn identifiers_and_phrases_split_alike() {
        let words = super::Words::of("user[OTPCode]2 Contraseña APIキー");
        assert_eq!(words.iter().collect::<Vec<_>>(), ["user", "otp", "code", "2", "contrasena", "api", "キ", "ー"]);
    }
}
