//! Words for cookies and storage.

use tabhand_protocol::args::DataScope;
use tabhand_protocol::{
    Cookie, Failure, Item, Operation, Quoted, Stored, bare_or_quoted, clip, counted, listed, width,
};

use super::exchange::with_hint;
use super::{Wording, fitting};

/// The longest value in a list.
const VALUE_CHARS: usize = 200;

fn cookie_line(cookie: &Cookie) -> String {
    let expires = chrono::DateTime::from_timestamp(cookie.expires as i64, 0).filter(|_| cookie.expires >= 0.0);
    let traits = [
        Some(format!("{}{}", cookie.domain, cookie.path)),
        Some(expires.map_or("session".into(), |at| format!("until {}", at.format("%Y-%m-%d %H:%M UTC")))),
        cookie.http_only.then(|| "HttpOnly".into()),
        cookie.secure.then(|| "Secure".into()),
        Some(format!("SameSite={:?}", cookie.same_site)),
        cookie.partition_key.as_ref().map(|_| "Partitioned".into()),
    ];
    let traits = traits.into_iter().flatten().collect::<Vec<_>>().join(", ");
    format!("- {}", bare_or_quoted(&format!("{}={} ({traits})", cookie.name, cookie.value)))
}

/// A count, and as many of the lines as fit.
pub(super) fn fitted(noun: &str, lines: impl ExactSizeIterator<Item = String>, room: usize) -> String {
    let total = lines.len();
    let lines = fitting(lines, room.saturating_sub(200), |line| width(line) + 1);
    let rest =
        if lines.len() < total { format!(", of which {} did not fit", total - lines.len()) } else { String::new() };
    format!("{}{rest}\n{}", counted(total, noun), lines.join("\n")).trim_end().to_owned()
}

fn some(names: impl IntoIterator<Item = String>) -> String {
    let names: Vec<_> = names.into_iter().map(Quoted::new).collect();
    let more = if names.len() > 10 { format!(" and {} more", names.len() - 10) } else { String::new() };
    listed(&names[..names.len().min(10)]) + &more
}

impl Wording<'_> {
    pub(super) fn stored(&self, operation: &Operation, stored: Stored, room: usize) -> Result<String, Failure> {
        use Operation::*;
        Ok(match (stored, operation) {
            (Stored::Cookies(cookies), _) => with_hint(fitted("cookie", cookies.iter().map(cookie_line), room)),
            (Stored::CookieSet(cookie), _) => {
                format!(
                    "Set the cookie {}",
                    cookie_line(&Cookie { value: "…".into(), ..cookie }).trim_start_matches("- ")
                )
            }
            (Stored::Deleted { cookies, kept }, _) => {
                let deleted = match operation {
                    ClearSiteData(clear) if clear.scope == DataScope::Cache => {
                        "Emptied the site's Cache Storage.".into()
                    }
                    ClearSiteData(clear) if clear.scope == DataScope::IndexedDb => {
                        "Deleted the site's databases.".into()
                    }
                    ClearSiteData(clear) if clear.scope == DataScope::All => {
                        format!("Deleted the site's storage and {}.", counted(cookies, "cookie"))
                    }
                    _ => format!("Deleted {}.", counted(cookies, "cookie")),
                };
                [deleted].into_iter().chain(still_there(kept)).collect::<Vec<_>>().join(" ")
            }
            (Stored::Items(items), LocalGet(_) | SessionGet(_)) => {
                let Item { name, value } = items.into_iter().next().unwrap_or_default();
                let shown = clip(&value, room / 2);
                let rest = if shown == value {
                    ""
                } else {
                    "\nThe rest did not fit. browser_evaluate with `filename` saves it."
                };
                format!("- {}{rest}", bare_or_quoted(&format!("{name}={shown}")))
            }
            (Stored::Items(items), _) => {
                let line = |Item { name, value }: &Item| {
                    format!(
                        "- {}",
                        bare_or_quoted(&format!("{}={}", clip(name, VALUE_CHARS), clip(value, VALUE_CHARS)))
                    )
                };
                with_hint(fitted("item", items.iter().map(line), room))
            }
            (Stored::Changed(_), LocalSet(item) | SessionSet(item)) => format!("Set {}", Quoted::new(&item.key)),
            (Stored::Changed(count), _) => format!("Removed {}.", counted(count, "item")),
            (Stored::State(state), _) => {
                let json = serde_json::to_vec_pretty(&state).unwrap_or_default();
                let path = self.save_private(operation.filename(), "storage-state.json", &json)?;
                let (cookies, sites) = (counted(state.cookies.len(), "cookie"), counted(state.origins.len(), "site"));
                format!(
                    "Saved {cookies} and the localStorage of {sites} to {path}. Whoever has that file is signed in."
                )
            }
            (Stored::Restored { cookies, items, skipped, refused, kept, databases }, _) => {
                let passkeys = if let SetStorageState(restore) = operation { restore.state.passkeys.len() } else { 0 };
                let said = [
                    Some(format!(
                        "Restored {} and {}. Reload the page for it to notice.",
                        counted(cookies, "cookie"),
                        counted(items, "localStorage item")
                    )),
                    (!skipped.is_empty())
                        .then(|| format!("Skipped {}, which your grant does not cover.", some(skipped))),
                    (!refused.is_empty()).then(|| {
                        format!(
                            "The browser did not take the cookies {}: they have expired or are not valid.",
                            some(refused)
                        )
                    }),
                    still_there(kept),
                    (databases > 0)
                        .then(|| format!("Skipped {}: IndexedDB is not restored.", counted(databases, "database"))),
                    (passkeys > 0)
                        .then(|| format!("Skipped {}: passkeys are not restored.", counted(passkeys, "passkey"))),
                ];
                said.into_iter().flatten().collect::<Vec<_>>().join(" ")
            }
        })
    }
}

fn still_there(kept: Vec<Cookie>) -> Option<String> {
    let kept: Vec<_> = kept.into_iter().map(|cookie| format!("{} ({})", cookie.name, cookie.domain)).collect();
    (!kept.is_empty()).then(|| {
        format!("Kept {}, which other hosts share. browser_cookie_delete asks the person for those.", some(kept))
    })
}
