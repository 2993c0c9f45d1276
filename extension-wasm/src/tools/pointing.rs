//! Clicking and hovering.

use tabhand_protocol::Outcome;
use tabhand_protocol::args::{Click, Hover};

use crate::consent::{Act, GrantedTab};
use crate::mouse::Gesture;
use crate::{Result, chrome, keys};

pub async fn click(tab: &GrantedTab<Act>, request: &Click) -> Result<Outcome> {
    let target = tab.await_target(&request.target).await?;
    let (button, count) = (request.button.unwrap_or_default(), 1 + u32::from(request.double_click == Some(true)));
    let modifiers = keys::modifier_bits(request.modifiers.as_deref().unwrap_or_default(), chrome::is_mac());
    let element = tab.settled(&target.frame, tab.gesture(&target, Gesture::Click { button, count, modifiers })).await?;
    Ok(Outcome::Clicked { element, button, count })
}

pub async fn hover(tab: &GrantedTab<Act>, request: &Hover) -> Result<Outcome> {
    let target = tab.await_target(&request.target).await?;
    Ok(Outcome::Hovered { element: tab.settled(&target.frame, tab.gesture(&target, Gesture::Hover)).await? })
}
