//! Short forms of a page's own URLs. `browser_navigate` takes all of them.

use tabhand_protocol::mask::masked;

/// `url` as a reply shows it: without its secrets, and as short as can be.
pub fn shorten(url: &str, page: &str) -> String {
    masked(&relative(url, page))
}

/// Whether a short URL is a place in the page that is called just what its link is, as a heading's own link is.
pub fn only_spells(short: &str, name: &str) -> bool {
    let letters = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    // An app's route begins with a slash, and is worth knowing.
    short
        .strip_prefix('#')
        .is_some_and(|place| place.starts_with(char::is_alphanumeric) && letters(place) == letters(name))
}

/// The shortest form of `url` that means the same on the page at `page`.
fn relative(url: &str, page: &str) -> String {
    let page = page.split('#').next().unwrap_or(page);
    if let Some(fragment) = url.strip_prefix(page).filter(|rest| rest.starts_with('#')) {
        return fragment.to_owned();
    }
    let origin_end = page.match_indices('/').nth(2).map_or(page.len(), |(at, _)| at);
    let (origin, page_path) = page.split_at(origin_end);
    let Some(path) = url.strip_prefix(origin).filter(|path| path.starts_with('/') && !path.starts_with("//")) else {
        return url.to_owned();
    };
    let page_path = page_path.split('?').next().unwrap_or(page_path);
    let folders = page_path.rmatch_indices('/').map(|(at, _)| &page_path[..=at]);
    let relative = folders.enumerate().find_map(|(ups, folder)| {
        let rest = path.strip_prefix(folder)?;
        Some(if ups == 0 { format!("./{rest}") } else { "../".repeat(ups) + rest })
    });
    relative.filter(|relative| relative.len() < path.len()).unwrap_or_else(|| path.to_owned())
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_the_pages_own_urls_get_shorter() {
        let check = |url, short| assert_eq!(super::shorten(url, "https://a.test/docs/std/vec.html?q=/x#top"), short);
        check("https://a.test/docs/std/vec.html?q=/x#push", "#push");
        check("https://a.test/docs/std/map.html", "./map.html");
        check("https://a.test/docs/core/x.html", "../core/x.html");
        check("https://a.test/cart", "/cart");
        check("https://a.test//b.test/", "https://a.test//b.test/");
        check("https://a.test.evil.test/", "https://a.test.evil.test/");
        check("https://a.test/reset?token=abc", "/reset?token=••••••");
        check("mailto:x@a.test", "mailto:x@a.test");
    }
}
