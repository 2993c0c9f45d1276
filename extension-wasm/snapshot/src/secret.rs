//! Which fields hold a value that the agent must not be shown.

use crate::dom::Node;
use crate::facts::Flags;
use crate::text::words;

const AUTOCOMPLETE: [&str; 8] = [
    "current-password",
    "new-password",
    "one-time-code",
    "cc-number",
    "cc-csc",
    "cc-exp",
    "cc-exp-month",
    "cc-exp-year",
];

/// Words and phrases in a field's name or label that give it away when its markup does not.
const PHRASES: &[&str] = &[
    "password",
    "passwd",
    "pwd",
    "passcode",
    "passphrase",
    "passwort",
    "contraseña",
    "senha",
    "mot de passe",
    "pin",
    "otp",
    "totp",
    "mfa",
    "one time code",
    "verification code",
    "security code",
    "authentication code",
    "sms code",
    "recovery code",
    "two factor",
    "cvv",
    "cvc",
    "csc",
    "card number",
    "cardnumber",
    "credit card",
    "cc number",
    "ccnumber",
    "ccnum",
];

impl Node<'_> {
    pub fn is_secret(self) -> bool {
        if !matches!(self.tag(), "input" | "textarea") {
            return false;
        }
        let autocomplete = self.attr("autocomplete").unwrap_or_default().to_ascii_lowercase();
        if self.has(Flags::SECRET) || autocomplete.split_ascii_whitespace().any(|token| AUTOCOMPLETE.contains(&token)) {
            return true;
        }
        let attributes = ["name", "id", "aria-label", "placeholder"].into_iter().filter_map(|name| self.attr(name));
        let labels = self.related(|more| &more.labels).chain(self.related(|more| &more.labelledby)).map(Node::text);
        self.tag() == "input" && attributes.map(str::to_owned).chain(labels).any(|text| asks_for_secret(&text))
    }
}

/// Whether a label or a question asks for a password, a code or a card.
pub fn asks_for_secret(text: &str) -> bool {
    let spaced = format!(" {} ", words(text).join(" "));
    PHRASES.iter().any(|phrase| spaced.contains(&format!(" {phrase} ")))
}
