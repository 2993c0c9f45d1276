//! Signs that a page needs a person. Tabhand points them out, and never tries a challenge.

use super::{frames, memory};
use crate::access::GrantedTab;
use crate::debugger::probe;
use crate::platform::prelude::*;

const LOGIN: &str = "input[type=password]:not([autocomplete~=new-password])";

/// Each vendor's widget. The invisible kinds ask nothing of the person, and are left out.
const CHALLENGES: [(&str, &[&str]); 6] = [
    (
        "reCAPTCHA",
        &["div.g-recaptcha:not([data-size=invisible])", "iframe[src*='/recaptcha/']:not([src*='size=invisible'])"],
    ),
    ("hCaptcha", &["div.h-captcha:not([data-size=invisible])", "iframe[src*='hcaptcha.com']:not([src*=invisible])"]),
    (
        "Cloudflare",
        &[".cf-turnstile", "#challenge-stage", "#challenge-form", "iframe[src*='challenges.cloudflare.com']"],
    ),
    ("Arkose", &["iframe[src*='arkoselabs.com']", "iframe[src*='funcaptcha.com']"]),
    ("DataDome", &["iframe[src*='captcha-delivery.com']"]),
    ("HUMAN", &["#px-captcha"]),
];

/// The signs that the top document shows.
pub async fn find(tab: &GrantedTab) -> Result<Vec<Event>> {
    let challenges = CHALLENGES.iter().flat_map(|&(vendor, selectors)| {
        selectors.iter().map(move |selector| (*selector, Event::Challenge { vendor: vendor.into() }))
    });
    let (selectors, signs): (_, Vec<_>) = challenges.chain([(LOGIN, Event::LoginWall)]).unzip();
    let showing = tab.ask(&*frames::top(tab).await?, probe::Showing { selectors }).await?;
    let mut signs: Vec<_> = signs.into_iter().zip(showing).filter_map(|(sign, shown)| shown.then_some(sign)).collect();
    signs.dedup();
    Ok(signs)
}

/// Adds to the reply the signs that the agent has not been told of in this document.
pub fn point_out(tab: &GrantedTab, signs: Result<Vec<Event>>) {
    for sign in signs.unwrap_or_default() {
        if !memory::of(tab).borrow().signs.contains(&sign) {
            memory::of(tab).borrow_mut().signs.push(sign.clone());
            tab.call().tell(sign);
        }
    }
}
