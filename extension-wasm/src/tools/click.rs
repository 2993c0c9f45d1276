//! Clicking and hovering.

use tabhand_protocol::args::{Click, Hover};

use crate::access::GrantedTab;
use crate::debugger::Act;
use crate::debugger::cdp::keys;
use crate::debugger::cdp::pointer::Gesture;
use crate::page::{mouse, settle, targets};
use crate::platform::prelude::*;

pub async fn click(tab: &GrantedTab<Act>, request: &Click) -> Result<Outcome> {
    let target = targets::wait_for(tab, &request.target).await?.at(request.position);
    let (button, count) = (request.button.unwrap_or_default(), 1 + u32::from(request.double_click == Some(true)));
    let modifiers = keys::modifier_bits(request.modifiers.as_deref().unwrap_or_default(), chrome::is_mac());
    let element =
        settle::after(tab, &target.frame, mouse::perform(tab, &target, Gesture::Click { button, count, modifiers }))
            .await?;
    Ok(Outcome::Clicked { element, button, count })
}

pub async fn hover(tab: &GrantedTab<Act>, request: &Hover) -> Result<Outcome> {
    let target = targets::wait_for(tab, &request.target).await?.at(request.position);
    Ok(Outcome::Hovered {
        element: settle::after(tab, &target.frame, mouse::perform(tab, &target, Gesture::Hover)).await?,
    })
}
