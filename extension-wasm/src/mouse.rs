//! Trusted mouse input, and the check that it reached its element.

use futures::future::{join_all, try_join_all};
use serde_json::Value;
use tabhand_protocol::args::{Button, Modifier};
use tabhand_protocol::{Failure, Label};
use tabhand_snapshot::Node;

use crate::cdp::{DragEvent, InterceptDrags, MouseEvent};
use crate::clock::Deadline;
use crate::consent::{Act, GrantedTab};
use crate::element::{Element, Need};
use crate::probe::{self, Point};
use crate::receipt::Receipt;
use crate::{Result, chrome, keys, own_tabs};

/// Where the mouse is in a tab, and which of its buttons are down.
#[derive(Debug, Clone, Copy, Default)]
pub struct Pointer {
    pub at: Point,
    buttons: u8,
}

/// What to do on an element.
#[derive(Clone, Copy)]
pub enum Gesture {
    Hover,
    /// Presses the left button and holds it.
    Press,
    Click {
        button: Button,
        count: u32,
        modifiers: u8,
    },
}

impl Gesture {
    pub const CLICK: Self = Self::Click { button: Button::Left, count: 1, modifiers: 0 };
}

const BUTTONS: [(Button, &str, u8); 3] =
    [(Button::Left, "left", 1), (Button::Right, "right", 2), (Button::Middle, "middle", 4)];

impl Pointer {
    fn event(self, kind: &'static str, button: &'static str) -> MouseEvent {
        let force = if self.buttons == 0 { 0.0 } else { 0.5 };
        MouseEvent {
            r#type: kind,
            x: self.at.x,
            y: self.at.y,
            button,
            buttons: self.buttons,
            force,
            ..MouseEvent::default()
        }
    }

    pub fn move_to(&mut self, at: Point) -> MouseEvent {
        self.at = at;
        let held = BUTTONS.iter().find(|(.., bit)| self.buttons & bit != 0);
        self.event("mouseMoved", held.map_or("none", |(_, name, _)| name))
    }

    pub fn button(&mut self, button: Button, down: bool, count: u32) -> MouseEvent {
        let (_, name, bit) = BUTTONS.into_iter().find(|(known, ..)| *known == button).unwrap_or(BUTTONS[0]);
        self.buttons = if down { self.buttons | bit } else { self.buttons & !bit };
        MouseEvent { click_count: count, ..self.event(if down { "mousePressed" } else { "mouseReleased" }, name) }
    }

    /// The events that let go of every button that is down.
    pub fn release(&mut self) -> Vec<MouseEvent> {
        let down = self.buttons;
        BUTTONS.into_iter().filter(|(.., bit)| down & bit != 0).map(|(button, ..)| self.abandon(button)).collect()
    }

    /// Lets go of a button with no guard in the page. On Linux, the middle one's release would paste the person's selection.
    fn abandon(&mut self, button: Button) -> MouseEvent {
        let release = self.button(button, false, 1);
        if button == Button::Middle { self.move_to(self.at) } else { release }
    }

    pub fn wheel(self, delta_x: f64, delta_y: f64) -> MouseEvent {
        MouseEvent { delta_x: Some(delta_x), delta_y: Some(delta_y), ..self.event("mouseWheel", "none") }
    }

    pub fn gesture(&mut self, at: Point, gesture: Gesture) -> Vec<MouseEvent> {
        let mut events = vec![self.move_to(at)];
        match gesture {
            Gesture::Hover => {}
            Gesture::Press => events.push(self.button(Button::Left, true, 1)),
            Gesture::Click { button, count, modifiers } => {
                events.extend((1..=count).flat_map(|count| [true, false].map(|down| self.button(button, down, count))));
                events.iter_mut().for_each(|event| event.modifiers = modifiers);
            }
        }
        events
    }
}

impl GrantedTab<Act> {
    /// Sends events without waiting between them. Awaited alone, a move waits for the next frame.
    pub async fn mouse<I: IntoIterator<Item = MouseEvent>>(
        &self,
        events: impl FnOnce(&mut Pointer) -> I,
    ) -> Result<()> {
        let events = events(&mut self.state_mut().pointer);
        try_join_all(events.into_iter().map(|event| self.input(&None, event))).await.map(drop)
    }

    /// Reaches an element, does the gesture on it, and confirms that it arrived. Gives the element's label.
    pub async fn gesture(&self, element: &Element, gesture: Gesture) -> Result<Label> {
        let deadline = Deadline::after(self.call().limits.action);
        let (need, kind) = match gesture {
            Gesture::Hover => (Need::Point, "move"),
            Gesture::Press => (Need::Point, "press"),
            Gesture::Click { .. } => (Need::Click, "click"),
        };
        let above = element.frame.owners().map(|(frame, _)| (frame, None));
        let guarded: Vec<_> = [(&element.frame, Some(element.id))].into_iter().chain(above).collect();
        loop {
            let (point, inspection) = element.reach(need).await?;
            if matches!(gesture, Gesture::Click { button: Button::Middle, .. }) && inspection.node().is_frame() {
                // On Linux it would paste the person's selection, and no guard is in there.
                let problem = "is a frame. Give an element inside it".into();
                return Err(Failure::WrongElement { element: inspection.label, problem });
            }
            if inspection.node().is_checkable() || inspection.node().role() == "option" {
                own_tabs::note_typing(self.id()).await;
            }
            let armed =
                try_join_all(guarded.iter().map(|&(frame, id)| self.perform(frame, probe::Guard { id, kind }))).await;
            element.or_stale(armed).await?;
            let gesture = self.without_raising(gesture, inspection.node()).await;
            self.acted_on(element.key());
            self.state_mut().receipt = Receipt::Awaited;
            self.mouse(|pointer| pointer.gesture(point, gesture)).await?;

            let verdicts = join_all(guarded.iter().map(|(frame, _)| self.ask(frame, probe::TakeVerdict {}))).await;
            let (mut blocker, label) = (None, inspection.label.clone());
            for (index, ((frame, _), verdict)) in guarded.iter().zip(verdicts).enumerate() {
                match verdict.as_ref().map(|verdict| (verdict.state.as_str(), verdict.other)) {
                    Ok(("arrived", _)) => return Ok(label),
                    Err(failure) => {
                        guarded.iter().for_each(|(frame, _)| self.recall(frame, probe::TakeVerdict {}));
                        return self.check_receipt(failure.clone()).await.map(|()| label);
                    }
                    Ok(("slipped", Some(other))) => {
                        return Err(Failure::Missed {
                            element: label,
                            instead: self.element(frame, other).label().await.ok(),
                        });
                    }
                    Ok((_, Some(other))) => blocker = Some(self.element(frame, other)),
                    // Events on a frame's element go to the document inside it.
                    Ok(_) if index == 0 && inspection.node().is_frame() => return Ok(label),
                    Ok(_) => {}
                }
            }
            if matches!(gesture, Gesture::Press) {
                self.mouse(|pointer| [pointer.button(Button::Left, false, 1)]).await?;
            }
            // Only input that is known to have been stopped, or that does nothing, is sent again.
            let harmless = blocker.is_some() || matches!(gesture, Gesture::Hover);
            if !harmless || !deadline.allows_retry().await {
                return Err(match blocker {
                    Some(blocker) => Failure::Covered { element: label, by: blocker.label().await? },
                    None => Failure::Missed { element: label, instead: None },
                });
            }
        }
    }

    /// A link's new tab would come to the front, over whatever the person is doing. With this modifier it stays behind.
    async fn without_raising(&self, gesture: Gesture, node: Node<'_>) -> Gesture {
        let opens_a_tab =
            node.and_ancestors().any(|above| above.tag() == "a" && above.attr("target") == Some("_blank"));
        match gesture {
            Gesture::Click { button: Button::Left, count: 1, modifiers: 0 }
                if opens_a_tab && chrome::tab(self.id()).await.is_ok_and(|tab| !tab.active) =>
            {
                let modifiers = keys::modifier_bits(&[Modifier::ControlOrMeta], chrome::is_mac());
                Gesture::Click { button: Button::Left, count: 1, modifiers }
            }
            other => other,
        }
    }

    pub async fn drag_event(&self, kind: &'static str, at: Point, data: &Value) -> Result<()> {
        self.input(&None, DragEvent { r#type: kind, x: at.x, y: at.y, data: data.clone() }).await.map(drop)
    }
}

impl GrantedTab {
    pub fn release_buttons(&self) {
        let events = self.state_mut().pointer.release();
        events.into_iter().for_each(|event| self.undo(&None, event));
    }
}

/// A button that is down on the agent's behalf. If the call ends early, it is released and any drag is cancelled.
pub struct Held<'a>(pub &'a GrantedTab<Act>, pub Button);

impl Drop for Held<'_> {
    fn drop(&mut self) {
        let Self(tab, button) = self;
        let drag = tab.state_mut().drag.take();
        let mut pointer = tab.state().pointer;
        if let Some(data) = drag {
            tab.undo(&None, DragEvent { r#type: "dragCancel", x: pointer.at.x, y: pointer.at.y, data });
        }
        if pointer.buttons != 0 {
            tab.undo(&None, pointer.abandon(*button));
            tab.state_mut().pointer = pointer;
        }
        tab.undo(&None, InterceptDrags { enabled: false });
    }
}
