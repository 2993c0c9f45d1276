//! Signs that a page needs a person. Tabhand points them out, and never tries a challenge.

use tabhand_protocol::Event;

use crate::consent::GrantedTab;
use crate::{Result, probe};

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

impl GrantedTab {
    /// The signs that the top document shows.
    pub async fn signs(&self) -> Result<Vec<Event>> {
        let challenges = CHALLENGES.iter().flat_map(|&(vendor, selectors)| {
            selectors.iter().map(move |selector| (*selector, Event::Challenge { vendor: vendor.into() }))
        });
        let (selectors, signs): (_, Vec<_>) = challenges.chain([(LOGIN, Event::LoginWall)]).unzip();
        let showing = self.ask(&*self.top().await?, probe::Showing { selectors }).await?;
        let mut signs: Vec<_> =
            signs.into_iter().zip(showing).filter_map(|(sign, shown)| shown.then_some(sign)).collect();
        signs.dedup();
        Ok(signs)
    }

    /// Adds to the reply the signs that the agent has not been told of in this document.
    pub fn point_out(&self, signs: Result<Vec<Event>>) {
        for sign in signs.unwrap_or_default() {
            if !self.sight().borrow().signs.contains(&sign) {
                self.sight().borrow_mut().signs.push(sign.clone());
                self.call().tell(sign);
            }
        }
    }
}
