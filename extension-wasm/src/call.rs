//! One tool call: its steps in order, and then one reply.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use tabhand_protocol::{
    CallId, Choosing, Effect, Event, Failure, FromWorker, Group, Level, Limits, LocalFile, Locator, Operation, Outcome,
    Page, Place, Quoted, Ref, Reply, Request, Step, TabId, Tool,
};
use tabhand_snapshot::Key;

use crate::agents::Agent;
use crate::consent::{self, GrantedTab, Site};
use crate::report::Report;
use crate::turns::{Acting, Turn};
use crate::{Result, activity, chrome, clock, downloads, tools};

/// What a reply's result, page line and events may take beside its snapshot.
const RESERVED_CHARS: usize = 1800;

/// The longest that the server may take to send a piece of a file.
const FILE_MS: f64 = 30_000.0;

thread_local! {
    static RUNNING: RefCell<Vec<Rc<Call>>> = RefCell::default();
}

#[derive(Default)]
pub struct Call {
    pub agent: Rc<Agent>,
    pub limits: Limits,
    pub files: Vec<LocalFile>,
    pub batch: bool,
    pub report: RefCell<Report>,
    /// The elements that its steps have acted on.
    pub acted_on: RefCell<Vec<Key>>,
    /// The page that the present step has consent to replace or close, though perhaps not to see.
    pub may_leave: RefCell<Option<(TabId, Site)>>,
    locators: RefCell<Vec<(usize, String, Locator)>>,
    /// When it began, and the number that the agent's next request or console message then had.
    began: (f64, u64),
    id: CallId,
    steps: Vec<Step>,
    had_tab: bool,
    step: Cell<usize>,
    cancelled: Cell<bool>,
    /// Whether the present step has sent input.
    sent_input: Cell<bool>,
    progress: Cell<u32>,
    tab: Cell<Option<TabId>>,
    site: RefCell<Option<Site>>,
    turn: RefCell<Option<Turn>>,
    acting: RefCell<Option<Acting>>,
    used: RefCell<Option<GrantedTab>>,
    file_data: RefCell<Option<Result<String>>>,
}

pub fn begin(
    agent: Rc<Agent>,
    Request { id, steps, batch, limits, next_ref, next_entry, had_tab, files, typed_secrets }: Request,
    choosing: Option<Choosing>,
) {
    if steps.is_empty() {
        let reply = Box::new(Failure::argument("steps", "is empty").into());
        return agent.send(&FromWorker::Reply { call: id, reply });
    }
    crate::watchdog::note_call();
    agent.typed_secrets.borrow_mut().extend(typed_secrets);
    agent.next_ref.set(agent.next_ref.get().max(next_ref));
    agent.next_entry.set(agent.next_entry.get().max(next_entry));
    let began = (clock::now(), agent.next_entry.get());
    let call = Rc::new(Call { agent, limits, files, batch, began, id, steps, had_tab, ..Call::default() });
    RUNNING.with_borrow_mut(|running| running.push(call.clone()));
    let link = call.agent.link.get();
    wasm_bindgen_futures::spawn_local(async move {
        // Dropping the work is what stops it. Whatever it holds down is released as it is dropped.
        let abandoned = clock::until(|| (call.cancelled.get() || call.agent.link.get() != link).then_some(None));
        match clock::race(abandoned, async { Some(call.answer(choosing).await) }).await {
            Some(reply) => call.agent.send(&FromWorker::Reply { call: id, reply: Box::new(reply) }),
            None if choosing.is_some() => {}
            None => {
                call.used().inspect(|tab| tab.release_buttons());
                call.log(call.tool(), "cancelled");
            }
        }
        call.agent.save_current();
        RUNNING.with_borrow_mut(|running| running.retain(|other| !Rc::ptr_eq(other, &call)));
        drop((call.used.take(), call.acting.take(), call.turn.take()));
    });
}

fn running(agent: &Agent, id: CallId) -> Option<Rc<Call>> {
    RUNNING.with_borrow(|running| running.iter().find(|call| call.agent.id == agent.id && call.id == id).cloned())
}

pub fn cancel(agent: &Agent, id: CallId) {
    running(agent, id).inspect(|call| call.cancelled.set(true));
}

pub fn file_data(agent: &Agent, id: CallId, data: Result<String>) {
    running(agent, id).inspect(|call| drop(call.file_data.replace(Some(data))));
}

impl Call {
    async fn answer(self: &Rc<Self>, choosing: Option<Choosing>) -> Reply {
        let Some(how) = choosing else { return self.run().await };
        let chosen = consent::choose(self, &self.step().operation, how).await;
        Reply { results: vec![chosen.map(|()| Outcome::Withheld)], ..Reply::default() }
    }

    async fn run(self: &Rc<Self>) -> Reply {
        let mut results = Vec::new();
        for (index, step) in self.steps.iter().enumerate() {
            self.step.set(index);
            self.sent_input.set(false);
            // What an earlier step left untold, a later one may change.
            self.report.borrow_mut().follow.carry_over();
            let withdrawn = clock::until(|| self.withdrawal().map(Err));
            let result = match clock::race(withdrawn, tools::run(self, &step.operation)).await {
                Err(Failure::DialogOpen { .. }) if self.sent_input.get() => Ok(Outcome::Interrupted),
                result => result,
            };
            drop((self.acting.take(), self.may_leave.take()));
            let code = result.as_ref().map_or_else(Some, Outcome::failure).map(Failure::code);
            self.log(step.operation.tool(), code.unwrap_or("ok"));
            results.push(result);
            if code.is_some() {
                break;
            }
        }
        self.conclude(results).await
    }

    /// The failure to stop with if the person has paused the call's tab, or taken it back.
    fn withdrawal(&self) -> Option<Failure> {
        self.standing(self.tab.get()?).err().filter(|failure| matches!(failure, Failure::Revoked | Failure::Paused))
    }

    async fn conclude(self: &Rc<Self>, mut results: Vec<Result<Outcome>>) -> Reply {
        let agent = &self.agent;
        let ran = || self.steps.iter().take(results.len()).map(|step| &step.operation);
        // A popup that closed itself has handed the agent back to its opener.
        let closed = self.tab.get().is_some_and(|tab| agent.closed_tabs.borrow().contains(&tab));
        if let Some(opener) = agent.current.get().filter(|&current| closed && self.standing(current).is_ok()) {
            self.set_tab(opener);
            if let Ok(opener) = consent::peek(self, opener).await {
                opener.await_quiet().await;
            }
        }
        let used = self.used().filter(|used| Some(used.id()) == self.tab.get());
        // Looking at a stuck page would only double the wait.
        let is_stuck = matches!(results.last(), Some(Err(Failure::Stuck { .. })));
        if let Some(tab) = used.as_ref().filter(|_| !is_stuck) {
            tab.follow_up(ran().any(shows_its_effect)).await;
            if ran().any(|operation| operation.tool().effect != Effect::Reads) {
                let holding = tab.holding();
                let caused = holding.journal.borrow().caused(self.began, |site| holding.may(Level::Look, site));
                caused.into_iter().for_each(|event| self.tell(event));
            }
        }
        downloads::refresh(&agent.id).await;

        // The last check, after everything that the reply holds has been read.
        let mut page = self.page(used.as_ref()).await;
        let mut report = self.report.take();
        match page.as_mut().map(|page| (page.tab, &mut page.place)) {
            Some((tab, Place::Granted { title, url })) => {
                // The tab's own title lags behind its document's.
                if let Some(seen) =
                    report.page.take().filter(|seen| seen.1.starts_with("http") && Site::of(&seen.1) == Site::of(url))
                {
                    (*title, *url) = (Quoted::new(seen.0), seen.1);
                }
                agent.strayed.borrow_mut().remove(&tab);
            }
            _ => report = Report::default(),
        }
        if let Some(failure) = self.withdrawal() {
            // Steps that read may have read what the person has just withdrawn. Those that acted still say so.
            let last = results.len().saturating_sub(1);
            for (index, (step, result)) in self.steps.iter().zip(&mut results).enumerate() {
                if step.operation.tool().effect != Effect::Acts && result.is_ok() {
                    *result = if index == last { Err(failure.clone()) } else { Ok(Outcome::Withheld) };
                }
            }
        }
        let events = [agent.take_events(), downloads::take_news(&agent.id), report.events].concat();
        let changes = Some(tabhand_snapshot::join_changes(&report.changes)).filter(|changes| !changes.is_empty());
        let (next_ref, next_entry, locators) = (agent.next_ref.get(), agent.next_entry.get(), self.locators.take());
        Reply { results, page, changes, snapshot: report.snapshot, events, next_ref, next_entry, locators }
    }

    /// The call's tab as the agent may know it. The debugger may hear of a move before the list of tabs does.
    async fn page(&self, used: Option<&GrantedTab>) -> Option<Page> {
        let page = consent::describe(&self.agent.id, &chrome::tab(self.tab.get()?).await.ok()?)?;
        let failure = used.and_then(|used| used.covered().err());
        let is_barred = !matches!(failure, Some(Failure::LeftGrant { .. }));
        match failure.and_then(Failure::unseen_site) {
            Some(site) => Some(Page { place: Place::Elsewhere { site, is_barred }, ..page }),
            None => Some(page),
        }
    }

    fn log(&self, tool: &Tool, outcome: &str) {
        activity::record(&self.agent.name, self.site.borrow().as_ref(), &tool.in_words(), outcome);
        self.agent.last_action.replace(Some((tool.in_words(), clock::now())));
        crate::pages::publish_soon();
    }

    fn step(&self) -> &Step {
        &self.steps[self.step.get()]
    }

    pub fn operation(&self) -> &Operation {
        &self.step().operation
    }

    pub fn tool(&self) -> &'static Tool {
        self.operation().tool()
    }

    /// The tab that the step names, else that of its ref, else the agent's current one.
    pub fn chosen_tab(&self) -> Result<Option<TabId>> {
        let (agent, step) = (&self.agent, self.step());
        let of_ref = step.operation.target().and_then(Ref::parse).and_then(|reference| agent.tab_of(reference));
        let named = step.tab.map(|tab| consent::read(|ledger| ledger.present_number(&agent.id, tab)));
        if named.zip(of_ref).is_some_and(|(named, owner)| named != owner) {
            return Err(Failure::argument("tab", "is not the tab of the target's ref"));
        }
        let last_held = || consent::read(|ledger| ledger.held_by(&agent.id).last().map(|grant| grant.tab));
        let tab = named.or(of_ref).or(agent.current.get()).or_else(last_held);
        let Some(Err(failure)) = tab.map(|tab| self.standing(tab)) else { return Ok(tab) };
        // The agent is told once that its tab is gone, rather than have the call go to another unawares.
        if failure != Failure::Paused && agent.current.get() == tab {
            agent.current.set(None);
            agent.has_lost_its_tab.set(true);
        }
        Err(failure)
    }

    pub fn standing(&self, tab: TabId) -> Result<()> {
        if self.agent.closed_tabs.borrow().contains(&tab) {
            return Err(Failure::TabClosed);
        }
        consent::read(|ledger| match ledger.present_number(&self.agent.id, tab) == tab {
            true => ledger.standing(&self.agent.id, tab).map(drop),
            false => Err(Failure::PageChanged),
        })
    }

    /// Whether the agent has worked in tabs that this worker knows nothing of, and in none here yet.
    pub fn is_adrift(&self) -> bool {
        self.had_tab && !self.agent.had_tab_here.get()
    }

    /// Makes `tab` the one that the reply is about, and the agent's current one.
    pub fn set_tab(&self, tab: TabId) {
        if self.tab.replace(Some(tab)).is_some_and(|earlier| earlier != tab) {
            self.report.take();
        }
        self.agent.current.set(Some(tab));
        self.agent.allowed_late.set(None);
        self.agent.had_tab_here.set(true);
        self.agent.has_lost_its_tab.set(false);
    }

    pub fn clear_tab(&self) {
        self.tab.set(None);
    }

    /// Notes the site for the activity log.
    pub fn set_site(&self, site: &Site) {
        self.site.replace(Some(site.clone()));
    }

    /// Waits for the calls before it in the tab. Fails if the grant is not in force at the end, or at any time meanwhile.
    pub async fn take_turn(&self, tab: TabId) -> Result<()> {
        if !self.take_turn_if_free(tab) {
            let withdrawn = clock::until(|| self.standing(tab).err().map(Err));
            let turn = clock::race(withdrawn, Turn::take(tab)).await?;
            self.turn.replace(Some(turn));
        }
        self.standing(tab)
    }

    pub fn take_turn_if_free(&self, tab: TabId) -> bool {
        if self.turn.borrow().as_ref().map(Turn::tab) != Some(tab) {
            // Holding one tab while waiting for another could deadlock two batches.
            drop((self.acting.take(), self.turn.take()));
            self.turn.replace(Turn::take_if_free(tab));
        }
        self.turn.borrow().is_some()
    }

    /// From now until the step ends, what the tab does counts as this agent's doing.
    pub fn begin_acting(&self, tab: TabId) -> Result<()> {
        self.acting.take();
        self.acting.replace(Some(Acting::begin(tab, &self.agent.id)?));
        Ok(())
    }

    pub fn used(&self) -> Option<GrantedTab> {
        self.used.borrow().clone()
    }

    pub fn set_used(&self, tab: GrantedTab) {
        self.used.replace(Some(tab));
    }

    pub fn wants_locator(&self, target: &str) -> bool {
        let is_noted = || self.locators.borrow().iter().any(|noted| noted.0 == self.step.get() && noted.1 == target);
        self.agent.setup.locators && !is_noted()
    }

    pub fn note_locator(&self, target: &str, locator: Locator) {
        self.locators.borrow_mut().push((self.step.get(), target.to_owned(), locator));
    }

    pub fn note_input(&self) {
        self.sent_input.set(true);
    }

    pub fn has_sent_input(&self) -> bool {
        self.sent_input.get()
    }

    /// When it began.
    pub fn began_at(&self) -> f64 {
        self.began.0
    }

    pub fn tell(&self, event: Event) {
        let events = &mut self.report.borrow_mut().events;
        if !events.contains(&event) {
            events.push(event);
        }
    }

    /// The characters that the reply has for what the page shows.
    pub fn room(&self) -> usize {
        self.limits.reply_chars.saturating_sub(RESERVED_CHARS + 120 * (self.steps.len() - 1)).max(1000)
    }

    /// The characters that one step may fill with its own result.
    pub fn step_room(&self) -> usize {
        let readers = self.steps.iter().filter(|step| step.operation.tool().effect == Effect::Reads).count();
        if self.batch { self.room() / (readers + 1) } else { self.room() }
    }

    pub fn progress(&self, total: Option<u32>, message: &str) {
        self.progress.set(self.progress.get() + 1);
        let (done, total) =
            (self.progress.get().into(), total.filter(|total| *total >= self.progress.get()).map(f64::from));
        self.agent.send(&FromWorker::Progress { call: self.id, done, total, message: message.to_owned() });
    }

    /// A piece of one of the call's files, in Base64.
    pub async fn read_file(&self, file: usize, offset: u64, length: u32) -> Result<String> {
        self.agent.send(&FromWorker::ReadFile { call: self.id, file, offset, length });
        let data = clock::within(FILE_MS, clock::until(|| self.file_data.take())).await;
        data.ok_or_else(|| Failure::timeout("the file's content", FILE_MS as u32))?
    }
}

/// Whether the agent needs to see the page after this operation, even if it has never looked at it.
fn shows_its_effect(operation: &Operation) -> bool {
    match operation {
        Operation::Evaluate(_) | Operation::Paginate(_) | Operation::EmulateMedia(_) => false,
        Operation::WaitFor(_) | Operation::WaitForHuman(_) => true,
        other => other.tool().effect != Effect::Reads && matches!(other.tool().group, Group::Default | Group::Vision),
    }
}
