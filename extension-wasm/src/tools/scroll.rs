//! Scrolling on request.

use tabhand_protocol::args::{Scroll, ScrollTo};

use crate::access::GrantedTab;
use crate::debugger::probe;
use crate::page::scrolling::{self, Movement, Scrolled};
use crate::page::{Cause, Element, frames, settle, targets};
use crate::platform::prelude::*;

pub async fn scroll(tab: &GrantedTab, request: &Scroll) -> Result<Outcome> {
    let target = targets::resolve_checked(tab, request.target.as_deref()).await?;
    let (direction, amount, to) = (request.direction.unwrap_or_default(), request.amount, request.to);
    if to == Some(ScrollTo::Element) && target.is_none() {
        return Err(Failure::argument("target", "is required with to=element"));
    }
    let (frame, id) = match &target {
        Some(frame) if to != Some(ScrollTo::Element) && frame.inspect().await?.node().is_frame() => {
            (frames::child(tab, &frame.frame, frame.id).await?, None)
        }
        Some(element) => (element.frame.clone(), Some(element.id)),
        None => (frames::page(tab).await?, None),
    };
    let scrolling = async {
        if to != Some(ScrollTo::Element) {
            return scrolling::scroll(tab, &frame, id, Movement { direction, amount, to }).await;
        }
        let moved = tab.ask(&frame, probe::ScrollRegion { id, direction, amount, to }).await?;
        let regions = tab.ask(&frame, probe::ScrollRegions { id, across: false }).await?;
        let around = regions.iter().find(|region| region.kind == probe::RegionKind::Native && region.id != id);
        Ok(Scrolled { frame: frame.clone(), id: around.and_then(|region| region.id), moved, by_wheel: false })
    };
    let Scrolled { frame, id, moved, by_wheel } = settle::after_in(tab, Some(&frame), Cause::Any, scrolling).await?;
    tab.call().report().scrolled = true;
    let owner = frame.parent.as_ref().map(|(parent, owner)| Element::new(tab, parent, *owner));
    let element = match id.map(|id| Element::new(tab, &frame, id)).or(owner) {
        Some(region) => Some(region.label().await?),
        None => None,
    };
    Ok(match element {
        Some(element) if by_wheel => Outcome::Wheeled { element, moved },
        // Measured after settling: an endless list has grown by now.
        element => Outcome::Scrolled { element, moved, position: tab.ask(&frame, probe::ScrollOf { id }).await? },
    })
}
