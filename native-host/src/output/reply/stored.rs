//! Words for cookies and storage.

use std::fmt::Display;

use tabhand_protocol::args::DataScope;
use tabhand_protocol::{
    Cookie, Item, Operation, Quoted, StorageState, Stored, Unsaved, after, bare_or_quoted, clip, counted, listed, width,
};

use super::exchange::with_hint;
use super::fitting;

/// The longest value in a list.
const VALUE_CHARS: usize = 200;

const UNSAVED_NOTES: usize = 20;

fn cookie_text(cookie: &Cookie) -> String {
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
    bare_or_quoted(&format!("{}={} ({traits})", cookie.name, cookie.value))
}

/// A count, and as many of the lines as fit.
pub(super) fn fitted(noun: &str, lines: impl ExactSizeIterator<Item = String>, room: usize) -> String {
    let total = lines.len();
    let lines = fitting(lines, room.saturating_sub(200), |line| width(line) + 1);
    let rest =
        if lines.len() < total { format!(", of which {} did not fit", total - lines.len()) } else { String::new() };
    format!("{}{rest}\n{}", counted(total, noun), lines.join("\n")).trim_end().to_owned()
}

fn some(names: &[String]) -> String {
    let names: Vec<_> = names.iter().map(Quoted::new).collect();
    let more = if names.len() > 10 { format!(" and {} more", names.len() - 10) } else { String::new() };
    listed(&names[..names.len().min(10)]) + &more
}

pub(super) fn stored(operation: &Operation, stored: &Stored, room: usize) -> String {
    use Operation::*;
    match (stored, operation) {
        (Stored::Cookies(cookies), _) => {
            with_hint(fitted("cookie", cookies.iter().map(|cookie| format!("- {}", cookie_text(cookie))), room))
        }
        (Stored::CookieSet(cookie), _) => {
            format!("Set the cookie {}", cookie_text(&Cookie { value: "…".into(), ..cookie.clone() }))
        }
        (Stored::Deleted { cookies, kept }, _) => {
            let scope = if let ClearSiteData(clear) = operation { Some(clear.scope) } else { None };
            let deleted = match scope {
                Some(DataScope::Cache) => "Emptied the site's Cache Storage.".into(),
                Some(DataScope::IndexedDB) => "Deleted the site's databases.".into(),
                Some(DataScope::All) => format!("Deleted the site's storage and {}.", counted(*cookies, "cookie")),
                _ => format!("Deleted {}.", counted(*cookies, "cookie")),
            };
            deleted + &still_there(kept)
        }
        (Stored::Items(items), LocalGet(_) | SessionGet(_)) => {
            let Item { name, value } = items.first().cloned().unwrap_or_default();
            let shown = clip(&value, room / 2);
            let rest =
                if shown == value { "" } else { "\nThe rest did not fit. browser_evaluate with `filename` saves it." };
            format!("- {}{rest}", bare_or_quoted(&format!("{name}={shown}")))
        }
        (Stored::Items(items), _) => {
            let line = |Item { name, value }: &Item| {
                format!("- {}", bare_or_quoted(&format!("{}={}", clip(name, VALUE_CHARS), clip(value, VALUE_CHARS))))
            };
            with_hint(fitted("item", items.iter().map(line), room))
        }
        (Stored::Changed(_), LocalSet(item) | SessionSet(item)) => format!("Set {}", Quoted::new(&item.key)),
        (Stored::Changed(count), _) => format!("Removed {}.", counted(*count, "item")),
        (Stored::State(..), _) => "Nothing was saved.".into(),
        (Stored::Restored { cookies, items, skipped, refused, kept, databases }, _) => {
            let (cookies, items) = (counted(*cookies, "cookie"), counted(*items, "localStorage item"));
            let mut text = match databases {
                0 => format!("Restored {cookies} and {items}."),
                _ => format!(
                    "Restored {cookies}, {items} and {}. Other databases stay.",
                    counted(*databases, "IndexedDB database")
                ),
            } + " Reload the page for it to notice.";
            if !skipped.is_empty() {
                text += &format!(" Skipped {}, which your grant does not cover.", some(skipped));
            }
            if !refused.is_empty() {
                let refused = some(refused);
                text +=
                    &format!(" The browser did not take the cookies {refused}: they have expired or are not valid.");
            }
            text += &still_there(kept);
            if let SetStorageState(restore) = operation
                && let passkeys @ 1.. = restore.state.passkeys.len()
            {
                text += &format!(" Skipped {}: passkeys are not restored.", counted(passkeys, "passkey"));
            }
            text
        }
    }
}

pub(super) fn saved_state(state: &StorageState, unsaved: &[Unsaved], path: impl Display) -> String {
    let cookies = counted(state.cookies.len(), "cookie");
    let sites = counted(state.origins.len(), "site");
    let storage = match state.origins.iter().map(|origin| origin.databases.len()).sum() {
        0 => "the localStorage".into(),
        databases => format!("the localStorage and {}", counted(databases, "IndexedDB database")),
    };
    let note = |Unsaved { site, database, records, why }: &Unsaved| {
        let part =
            records.as_ref().map(|(store, count)| format!("{} in the store {store} of ", counted(*count, "record")));
        format!("\nLeft out {}the database {database} of {site}: {why}.", part.unwrap_or_default())
    };
    let notes: String = unsaved.iter().take(UNSAVED_NOTES).map(note).collect();
    let more = after(
        "\nMore was left out, in this many places: ",
        unsaved.len().checked_sub(UNSAVED_NOTES).filter(|more| *more > 0),
    );
    format!("Saved {cookies} and {storage} of {sites} to {path}. Whoever has that file is signed in.{notes}{more}")
}

fn still_there(kept: &[Cookie]) -> String {
    let kept: Vec<_> = kept.iter().map(|cookie| format!("{} ({})", cookie.name, cookie.domain)).collect();
    if kept.is_empty() {
        return String::new();
    }
    format!(" Kept {}, which other hosts share. browser_cookie_delete asks the person for those.", some(&kept))
}
