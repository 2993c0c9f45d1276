//! The tools for writing tests: locators, and checks that wait until they hold.

use tabhand_protocol::args::{GenerateLocator, VerifyElement, VerifyList, VerifyText, VerifyValue};
use tabhand_protocol::{Label, Quoted, listed};
use tabhand_snapshot::{Dom, Node, Pattern, collapse};

use crate::access::GrantedTab;
use crate::debugger::probe;
use crate::page::{Scope, locators, memory, snapshot, targets};
use crate::platform::prelude::*;

/// The element that bears a check out, or what was seen instead.
type Finding = Result<Option<Label>, String>;

async fn expect(tab: &GrantedTab, check: impl AsyncFn() -> Result<Finding>) -> Result<Outcome> {
    let ms = tab.call().limits.expect;
    let deadline = Deadline::after(ms);
    loop {
        let began = clock::now();
        let failure = match check().await {
            Ok(Ok(element)) => return Ok(Outcome::Verified { element }),
            Ok(Err(seen)) => Failure::NotVerified { seen, ms },
            Err(failure @ (Failure::PageChanged | Failure::NotFound { .. })) => failure,
            Err(failure) => return Err(failure),
        };
        // A large page is left at least half the time for its own work.
        clock::sleep((clock::now() - began).min(deadline.left())).await;
        if !deadline.allows_retry().await {
            return Err(failure);
        }
    }
}

/// The same for a check of the whole page. If it fails, the reply says what could not be read.
async fn expect_in_page(tab: &GrantedTab, check: impl Fn(&Dom) -> Finding) -> Result<Outcome> {
    let last = RefCell::new(Dom::default());
    let checked = expect(tab, async || {
        last.replace(snapshot::gather_within(tab, None, Scope::visible_text()).await?);
        Ok(check(&last.borrow()))
    });
    checked.await.inspect_err(|_| snapshot::tell_what_is_missing(tab, &last.borrow()))
}

fn given<'a>(name: &str, text: &'a str) -> Result<&'a str> {
    Some(text).filter(|text| !text.trim().is_empty()).ok_or_else(|| Failure::argument(name, "is empty"))
}

pub async fn generate_locator(tab: &GrantedTab, request: &GenerateLocator) -> Result<Outcome> {
    let element = targets::wait_for(tab, &request.target).await?;
    element.inspect().await?;
    Ok(Outcome::Locator(locators::of(tab, &element).await?))
}

pub async fn element(tab: &GrantedTab, request: &VerifyElement) -> Result<Outcome> {
    let role = given("role", &request.role)?.trim().to_lowercase();
    let (role, name) = (if role == "image" { "img" } else { &role }, collapse(&request.accessible_name).to_lowercase());
    expect_in_page(tab, |dom| {
        let is_seen = |node: &Node| !node.is_faint();
        let all: Vec<_> = dom.documents().into_iter().flat_map(|dom| dom.with_role(role)).filter(is_seen).collect();
        let named = |fits: &dyn Fn(&str) -> bool| all.iter().find(|node| fits(&collapse(&node.name()).to_lowercase()));
        match named(&|its| its == name).or_else(|| named(&|its| its.contains(&name))) {
            Some(node) => Ok(Some(memory::with(tab, |memory| memory.label(&node.line())))),
            None if all.is_empty() => Err(format!("Nothing visible has the role {}", Quoted::new(role))),
            None => {
                let names: Vec<_> = all.iter().take(8).map(|node| Quoted::new(node.name())).collect();
                let wanted = Quoted::new(&request.accessible_name);
                Err(format!("No visible {role} is named {wanted}. Of {}, the first are {}", all.len(), listed(&names)))
            }
        }
    })
    .await
}

pub async fn text(tab: &GrantedTab, request: &VerifyText) -> Result<Outcome> {
    let pattern = Pattern::text(given("text", &request.text)?);
    let unseen = || format!("{} is not visible", Quoted::new(&request.text));
    expect_in_page(tab, |dom| dom.shows(&pattern).then_some(None).ok_or_else(unseen)).await
}

pub async fn list(tab: &GrantedTab, request: &VerifyList) -> Result<Outcome> {
    request.items.iter().try_for_each(|item| given("items", item).map(drop))?;
    expect(tab, async || {
        let list = targets::resolve(tab, &request.target).await?;
        let label = list.label().await?;
        let dom = snapshot::gather_within(tab, Some(&list), Scope::visible_text()).await?;
        let Some(shown) =
            dom.node(list.id).filter(|node| node.is_rendered() && !node.is_faint()).map(|node| collapse(&node.text()))
        else {
            return Ok(Err(format!("{label} is not visible")));
        };
        let lacks = request.items.iter().filter(|item| Pattern::text(item).position(&shown).is_none());
        let lacks: Vec<_> = lacks.map(Quoted::new).collect();
        Ok(if lacks.is_empty() { Ok(Some(label)) } else { Err(format!("{label} does not show {}", listed(&lacks))) })
    })
    .await
}

pub async fn value(tab: &GrantedTab, request: &VerifyValue) -> Result<Outcome> {
    expect(tab, async || {
        let target = targets::resolve(tab, &request.target).await?;
        let inspection =
            target.beside(tab.ask(&target.frame, probe::FieldOf { id: target.id }).await?).inspect().await?;
        let (node, label, wanted) = (inspection.node(), inspection.label.clone(), &request.value);
        if node.is_secret() {
            // A check that says yes or no would give the value away, guess by guess.
            return Err(Failure::wrong(label, "holds a secret, which cannot be checked"));
        }
        let mut holds = match node.checked() {
            _ if !node.is_checkable() => vec![node.value(), node.unmasked_value()],
            checked => vec![checked.map_or("mixed".into(), |checked| checked.to_string())],
        };
        if node.tag() == "select" {
            let options = tab.ask(&target.frame, probe::NativeOptions { id: node.key().node }).await?;
            holds.extend(
                options.into_iter().filter(|option| option.selected).flat_map(|option| [option.label, option.value]),
            );
        } else if !matches!(node.tag(), "input" | "textarea") {
            holds.retain(|held| !held.is_empty());
            holds.extend(node.attr("aria-valuenow").map(str::to_owned));
        }
        let first = holds.first().cloned().unwrap_or_default();
        let fits =
            first == *wanted || holds.contains(wanted) || (node.is_checkable() && first.eq_ignore_ascii_case(wanted));
        Ok(if fits {
            Ok(Some(label))
        } else {
            Err(format!("{label} holds {}, not {}", Quoted::new(first), Quoted::new(wanted)))
        })
    })
    .await
}
