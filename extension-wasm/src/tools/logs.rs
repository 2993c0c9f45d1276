//! Reading a tab's network and console logs.

use regex_lite::Regex;
use tabhand_protocol::args::{ConsoleMessages, NetworkHar, NetworkRequest, NetworkRequests, RequestPart};
use tabhand_protocol::{Body, ConsoleMessage, Exchange, Failure, Level, LogNotes, Outcome, RequestLine};

use crate::access::{self, Follow, GrantedTab};
use crate::agents::Purpose;
use crate::consent::Site;
use crate::debugger::Full;
use crate::features::logs::{Entry, Logs};
use crate::features::tab_state;
use crate::page::frames;
use crate::platform::{Result, clock};

/// How long a reading waits for what the page has already sent on its way.
const CATCH_UP_MS: f64 = 300.0;

/// How many requests' bodies are asked for at once.
const FETCHES: usize = 16;

/// A log is of most use when the page is blocked or stuck, so reading one asks no more of the page than this.
async fn catch_up(tab: &GrantedTab) -> Result<()> {
    if !tab.call().batch {
        tab.call().report().follow = Follow::Nothing;
    }
    tab.call().report().spent += tab.call().step_room() / 2;
    let tab_state = tab_state::of(tab);
    let caught_up = async {
        frames::ping(tab, &*frames::top(tab).await.ok()?).await.ok()?;
        clock::until(|| tab_state.logs.borrow().messages.entries.iter().all(|one| !one.is_partial).then_some(())).await;
        Some(())
    };
    clock::within(CATCH_UP_MS, caught_up).await;
    tab.covered()
}

fn notes(logs: &mut Logs, dropped: usize, clear: Option<bool>) -> LogNotes {
    let unwatched_s = (logs.unwatched / 1000.0).round() as u32;
    LogNotes { last: logs.read(), dropped, unwatched_s, cleared: clear == Some(true), ..LogNotes::default() }
}

pub async fn console(tab: &GrantedTab, request: &ConsoleMessages) -> Result<Outcome> {
    let reveal = request.reveal == Some(true);
    if reveal {
        access::require_present_site(tab.call(), tab.id(), Level::Full).await?;
    }
    catch_up(tab).await?;
    let tab_state = tab_state::of(tab);
    let logs = &mut *tab_state.logs.borrow_mut();
    let mut notes = notes(logs, logs.messages.dropped, request.clear);
    let level = request.level.unwrap_or(tab.call().agent.setup.console_level);
    let mut messages = Vec::new();
    let is_in_full = |site: &Site| tab_state.may(Level::Full, site);
    for message in logs.messages.entries.iter().filter(|message| tab_state.may(Level::Look, &message.site)) {
        let told = &message.told;
        match request.since_seq {
            Some(seen) if told.seq <= seen.into() => {}
            None if request.all != Some(true) && message.page != logs.page => {
                notes.earlier += usize::from(told.level <= level)
            }
            _ if told.level > level => notes.minor += 1,
            _ if reveal && is_in_full(&message.site) && message.author.as_ref().is_some_and(is_in_full) => {
                messages.push(told.clone())
            }
            _ => {
                let [text, position] = [&told.text, &told.position].map(|text| logs.mask.text(text));
                messages.push(ConsoleMessage { text, position, ..*told });
            }
        }
    }
    if notes.cleared {
        logs.messages.clear();
    }
    Ok(Outcome::Console { messages, notes })
}

/// Which requests a list is for.
struct Wanted<'a> {
    request: &'a NetworkRequests,
    url: Option<Regex>,
    statuses: Vec<String>,
}

fn choices(given: &Option<String>) -> impl Iterator<Item = String> {
    given
        .iter()
        .flat_map(|all| all.split([',', '|']))
        .map(|one| one.trim().to_lowercase())
        .filter(|one| !one.is_empty())
}

impl<'a> Wanted<'a> {
    fn new(request: &'a NetworkRequests) -> Result<Self> {
        let url = request.filter.as_deref().map(Regex::new).transpose();
        let url =
            url.map_err(|error| Failure::argument("filter", format!("is not a valid regular expression: {error}")))?;
        let statuses: Vec<_> = choices(&request.status).collect();
        let is_code = |status: &str| status.len() == 3 && status.chars().all(|c| c.is_ascii_digit() || c == 'x');
        if !statuses.iter().all(|status| is_code(status) || status == "failed" || status == "pending") {
            return Err(Failure::argument("status", "must be such as 404, 5xx, failed or pending"));
        }
        Ok(Self { request, url, statuses })
    }

    /// The line is masked already, or a filter could spell out a token.
    fn fits(&self, line: &RequestLine) -> bool {
        let has_status = |wanted: &String| match wanted.as_str() {
            "failed" => line.failed(),
            "pending" => line.ms.is_none(),
            digits => line.status.is_some_and(|status| {
                status.to_string().chars().zip(digits.chars()).all(|(is, wanted)| wanted == 'x' || is == wanted)
            }),
        };
        let among =
            |given, is: &str| choices(given).count() == 0 || choices(given).any(|one| one.eq_ignore_ascii_case(is));
        // Few who ask for one of these two mean to miss the other.
        let kind_fits = among(&self.request.r#type, &line.kind)
            || (matches!(line.kind.as_str(), "fetch" | "xhr")
                && ["fetch", "xhr"].iter().any(|kind| among(&self.request.r#type, kind)));
        self.url.as_ref().is_none_or(|url| url.is_match(&line.url))
            && among(&self.request.method, &line.method)
            && kind_fits
            && (self.statuses.is_empty() || self.statuses.iter().any(has_status))
    }

    fn passes_over(&self, entry: &Entry) -> bool {
        let is_asked_for = self.request.r#static == Some(true) || self.request.r#type.is_some();
        !is_asked_for && entry.is_static() && (!entry.exchange.line.failed() || entry.is_favicon())
    }
}

pub async fn requests(tab: &GrantedTab, request: &NetworkRequests) -> Result<Outcome> {
    let wanted = Wanted::new(request)?;
    catch_up(tab).await?;
    let tab_state = tab_state::of(tab);
    let logs = &mut *tab_state.logs.borrow_mut();
    let mut notes = notes(logs, logs.requests.dropped, request.clear);
    let (mut lines, mut earlier_failures) = (Vec::new(), Vec::new());
    for entry in logs.requests.entries.iter_mut().filter(|entry| tab_state.may(Level::Look, &entry.site)) {
        let has_ended_since = entry.listed_open && entry.exchange.line.ms.is_some();
        if request.since_seq.is_some_and(|seen| entry.exchange.line.index <= seen.into()) && !has_ended_since {
            continue;
        }
        let line = entry.line(&logs.mask);
        let is_earlier = request.since_seq.is_none() && request.all != Some(true) && entry.page != logs.page;
        match () {
            () if !wanted.fits(&line) => {}
            () if wanted.passes_over(entry) => notes.minor += usize::from(!is_earlier),
            () if is_earlier && line.failed() && !entry.is_static() => earlier_failures.push(line),
            () if is_earlier => notes.earlier += 1,
            () => {
                entry.listed_open = line.ms.is_none();
                lines.push(line);
            }
        }
    }
    if notes.cleared {
        logs.requests.clear();
    }
    Ok(Outcome::Requests { lines, earlier_failures, notes })
}

/// A request as the agent may see it. A page can make the browser send the person's cookies to any site, and what
/// that site answers is not the page's to read, so it is not the agent's either without a grant of its own.
fn shown(tab: &GrantedTab<Full>, index: u64, reveal: bool) -> Option<Exchange> {
    let tab_state = tab_state::of(tab);
    let mut logs = tab_state.logs.borrow_mut();
    let entry = logs.entry(index).filter(|entry| tab_state.may(Level::Full, &entry.site))?;
    let mut exchange = entry.exchange.clone();
    let reveal = reveal && tab_state.may(Level::Full, &entry.sender);
    let is_granted = entry.addressee().is_some_and(|site| tab_state.may(Level::Full, &site));
    if !is_granted && !entry.is_shared_with_page() {
        exchange.messages.clear();
        if exchange.response_body != Body::None {
            exchange.response_body = Body::Withheld;
        }
    }
    if !reveal {
        exchange.mask(&logs.mask);
    } else if !is_granted {
        exchange.mask_headers(&logs.mask);
    }
    Some(exchange)
}

pub async fn request(tab: &GrantedTab<Full>, request: &NetworkRequest) -> Result<Outcome> {
    let (index, reveal) = (u64::from(request.index), request.reveal == Some(true));
    catch_up(tab).await?;
    let tab_state = tab_state::of(tab);
    let missing = || Failure::Missing {
        what: format!("request {index} in this tab's log"),
        advice: "It may have been dropped or cleared, or be another tab's. browser_network_requests lists them.".into(),
    };
    let found = tab_state
        .logs
        .borrow_mut()
        .entry(index)
        .map(|entry| (entry.site.clone(), entry.sender.clone(), entry.addressee(), entry.is_shared_with_page()));
    let (site, sender, addressee, is_shared) =
        found.filter(|(site, ..)| tab_state.may(Level::Look, site)).ok_or_else(missing)?;
    let require = async |site: Site| access::require(tab.call(), tab.id(), site, Purpose::Request, Level::Full).await;
    require(site).await?;
    if reveal {
        require(sender).await?;
    }
    let is_about_headers = !matches!(request.part, Some(RequestPart::RequestBody | RequestPart::ResponseBody));
    let needs_its_own = (reveal && is_about_headers) || (request.part == Some(RequestPart::ResponseBody) && !is_shared);
    if let Some(addressee) = addressee.filter(|_| needs_its_own) {
        require(addressee).await?;
    }
    clock::within(tab.call().limits.action, tab_state.fetch_bodies(tab.attachment(), index)).await;
    tab_state.logs.borrow_mut().read();
    Ok(Outcome::Request(Box::new(shown(tab, index, reveal).ok_or_else(missing)?)))
}

pub async fn har(tab: &GrantedTab<Full>, request: &NetworkHar) -> Result<Outcome> {
    catch_up(tab).await?;
    let tab_state = tab_state::of(tab);
    let indices: Vec<_> =
        tab_state.logs.borrow().requests.entries.iter().map(|entry| entry.exchange.line.index).collect();
    // Files that the page merely loaded keep their content out of the log, and out of the archive.
    let has_content = |index: &&u64| tab_state.logs.borrow_mut().entry(**index).is_some_and(|entry| !entry.is_static());
    let deadline = clock::Deadline::after(tab.call().limits.action);
    for some in indices.iter().filter(has_content).collect::<Vec<_>>().chunks(FETCHES) {
        clock::within(
            deadline.left(),
            futures::future::join_all(some.iter().map(|&&index| tab_state.fetch_bodies(tab.attachment(), index))),
        )
        .await;
    }
    let exchanges: Vec<_> =
        indices.iter().filter_map(|&index| shown(tab, index, request.reveal == Some(true))).collect();
    let logs = &mut *tab_state.logs.borrow_mut();
    let notes = LogNotes { earlier: indices.len() - exchanges.len(), ..notes(logs, logs.requests.dropped, None) };
    Ok(Outcome::Har { exchanges, notes })
}
