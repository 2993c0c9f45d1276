//! What the call's agent remembers of the tab's page.

use tabhand_snapshot::Memory;

use crate::access::GrantedTab;
use crate::agents::PageMemory;
use crate::platform::prelude::*;

pub fn of(tab: &GrantedTab) -> Rc<RefCell<PageMemory>> {
    tab.call().agent.page(tab.id())
}

pub fn with<T>(tab: &GrantedTab, with: impl FnOnce(&mut Memory) -> T) -> T {
    with(&mut of(tab).borrow_mut().memory)
}
