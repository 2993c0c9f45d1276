//! Trusted keyboard input, and the focus that it goes to.

use futures::future::try_join_all;
use tabhand_protocol::{Failure, Label};

use crate::consent::{Act, GrantedTab};
use crate::element::Element;
use crate::{Result, cdp, chrome, keys, probe};

impl GrantedTab<Act> {
    /// Sends a chord's events together, so that a cancelled call leaves no key down.
    pub async fn press(&self, chord: &str) -> Result<()> {
        let events = keys::chord(chord, chrome::is_mac())?;
        try_join_all(events.into_iter().map(|event| self.input(&None, event))).await.map(drop)
    }

    pub async fn insert(&self, text: &str) -> Result<()> {
        self.input(&None, cdp::InsertText { text: text.to_owned() }).await
    }

    pub async fn type_keys(&self, text: &str) -> Result<()> {
        for c in text.chars() {
            // Enter could submit and Tab would leave the field, which the text does not ask for.
            if c.is_ascii_graphic() || c == ' ' {
                self.press(&c.to_string()).await?
            } else {
                self.insert(&c.to_string()).await?
            }
        }
        Ok(())
    }

    /// The field that an element stands for.
    pub async fn field_of(&self, element: &Element) -> Result<Element> {
        let id = element.or_stale(self.ask(&element.frame, probe::FieldOf { id: element.id }).await).await?;
        if id != element.id {
            element.inspect().await?;
        }
        Ok(element.beside(id))
    }

    /// Gives a field the focus, or says why it does not take it.
    pub async fn focus(&self, field: &Element, label: &Label, caret: &'static str) -> Result<()> {
        self.acted_on(field.key());
        match self.perform(&field.frame, probe::FocusField { id: field.id, caret }).await? {
            Some(id) if id == field.id => Ok(()),
            _ => Err(Failure::WrongElement {
                element: label.clone(),
                problem: "does not keep the focus, so nothing was typed".into(),
            }),
        }
    }
}
