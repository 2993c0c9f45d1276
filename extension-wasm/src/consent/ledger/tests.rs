use std::collections::BTreeSet;

use proptest::prelude::*;

use super::*;
use crate::consent::settings::SiteRule;

const AGENTS: [&str; 2] = ["a", "b"];
const LEVELS: [Level; 3] = [Level::Look, Level::Act, Level::Full];

fn site(index: usize) -> Site {
    Site::of(&format!("https://s{index}.test")).unwrap()
}

/// Every yes that the person has given and not withdrawn. It is kept apart from the ledger, to bound it.
#[derive(Default)]
struct Given {
    /// Agent, tab, site and level. No site means any site.
    yeses: Vec<(usize, TabId, Option<usize>, Level)>,
    remembered: BTreeMap<usize, (Level, f64)>,
    barred: BTreeSet<usize>,
    /// The tabs that each agent may hold at all.
    tabs: BTreeSet<(usize, TabId)>,
    paused: BTreeSet<(usize, TabId)>,
}

impl Given {
    fn said(&self, picks: impl Fn(usize, TabId, Option<usize>) -> bool) -> Option<Level> {
        self.yeses.iter().filter(|yes| picks(yes.0, yes.1, yes.2)).map(|yes| yes.3).max()
    }

    fn said_in(&self, agent: usize, tab: TabId, site: usize) -> Option<Level> {
        self.said(|holder, held, on| (holder, held) == (agent, tab) && on.is_none_or(|on| on == site))
    }

    fn most(&self, agent: usize, tab: TabId, site: usize, now: f64) -> Option<Level> {
        let in_force = self.tabs.contains(&(agent, tab)) && !self.paused.contains(&(agent, tab));
        let remembered = self.remembered.get(&site).filter(|rule| now < rule.1).map(|rule| rule.0);
        self.said_in(agent, tab, site).max(remembered).filter(|_| in_force && !self.barred.contains(&site))
    }

    fn add(&mut self, agent: usize, tab: TabId, site: Option<usize>, level: Option<Level>) {
        self.tabs.insert((agent, tab));
        self.yeses.extend(level.map(|level| (agent, tab, site, level)));
    }

    fn withdraw(&mut self, ends: impl Fn(usize, TabId) -> bool) {
        self.tabs.retain(|&(agent, tab)| !ends(agent, tab));
        self.paused.retain(|&(agent, tab)| !ends(agent, tab));
        self.yeses.retain(|yes| !ends(yes.0, yes.1));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn access_never_exceeds_what_was_granted(
        steps in prop::collection::vec((0..13u8, 0..2usize, 0..5i32, 0..3usize, 0..3usize, any::<bool>()), 0..40),
    ) {
        let (mut ledger, mut given) = (Ledger::default(), Given::default());
        let sites: Vec<_> = (0..3).map(site).collect();
        // Tabs 0 to 2 are the person's. Later ones are opened along the way.
        let mut last_tab = 2;
        for (time, (kind, agent, tab, index, level, flag)) in (0..).zip(steps) {
            let (now, name, level, tab) = (f64::from(time), AGENTS[agent], LEVELS[level], tab.min(last_tab));
            let site = &sites[index];
            match kind {
                0 | 1 => {
                    let any_site = flag && kind == 0;
                    ledger.allow(name, Some(tab), Approval { site: site.clone(), level, any_site });
                    given.add(agent, tab, (!any_site).then_some(index), Some(level));
                    // The site that was shown is held in its own right too, and so may be opened again.
                    given.add(agent, tab, Some(index), Some(level));
                }
                2 if ledger.may_open(name, site, now) => {
                    last_tab += 1;
                    ledger.opened(name, last_tab, site);
                    let held = given.said(|holder, _, on| holder == agent && on == Some(index));
                    given.add(agent, last_tab, Some(index), held);
                    prop_assert!(given.most(agent, last_tab, index, now) >= Some(Level::Act));
                }
                3 => {
                    last_tab += 1;
                    for heir in ledger.inherit(tab, last_tab, site, now) {
                        let heir = AGENTS.iter().position(|name| *name == heir).unwrap();
                        prop_assert!(given.most(heir, tab, index, now).is_some());
                        given.add(heir, last_tab, Some(index), given.said_in(heir, tab, index));
                    }
                }
                4 if ledger.take_up(name, tab, site, level, now) => {
                    prop_assert!(given.remembered.get(&index).is_some_and(|rule| rule.0 >= level && now < rule.1));
                    given.add(agent, tab, None, None);
                }
                5 if given.tabs.contains(&(agent, tab)) => {
                    ledger.pause(name, tab, flag);
                    if flag { given.paused.insert((agent, tab)) } else { given.paused.remove(&(agent, tab)) };
                }
                6 => {
                    ledger.take_back(|grant| grant.agent == name && grant.tab == tab);
                    given.withdraw(|holder, held| (holder, held) == (agent, tab));
                }
                7 if flag => {
                    ledger.stop_all();
                    given.withdraw(|_, _| true);
                    prop_assert!(!ledger.may_open(name, site, now) && ledger.remembered(name, site, now).is_none());
                }
                8 => {
                    ledger.settings.remember(SiteRule { site: site.clone(), level, expires: Some(now + 8.0) }).unwrap();
                    given.remembered.insert(index, (level, now + 8.0));
                }
                9 => {
                    ledger.settings.sites.retain(|rule| rule.site != *site);
                    given.remembered.remove(&index);
                }
                10 if flag => {
                    ledger.settings.bar(&format!("s{index}.test")).unwrap();
                    given.barred.insert(index);
                }
                11 if flag => {
                    ledger.forget_agent(name);
                    given.withdraw(|holder, _| holder == agent);
                }
                12 => {
                    // An offer gives nothing until it is claimed, and then only once.
                    ledger.offer(Offer { tab, site: site.clone(), level });
                    AGENTS.iter().cycle().skip(agent).take(2).for_each(|name| ledger.claim(name, tab));
                    given.add(agent, tab, Some(index), Some(level));
                }
                _ => {}
            }
            for (agent, name) in AGENTS.iter().enumerate() {
                for (tab, index) in (0..=last_tab).flat_map(|tab| (0..3).map(move |index| (tab, index))) {
                    let level = ledger.level(name, tab, &sites[index], now).ok().flatten();
                    prop_assert!(level <= given.most(agent, tab, index, now), "{name} has {level:?} on {index} in {tab}");
                }
            }
        }
    }
}

#[test]
fn a_grant_is_for_one_agent_one_tab_and_one_site() {
    let mut ledger = Ledger::default();
    ledger.allow("a", Some(1), Approval { site: site(0), level: Level::Act, any_site: false });
    assert_eq!(ledger.level("a", 1, &site(0), 0.0), Ok(Some(Level::Act)));
    assert_eq!(ledger.level("a", 1, &site(1), 0.0), Ok(None));
    assert_eq!(ledger.level("a", 2, &site(0), 0.0), Err(Failure::NoSuchTab));
    assert_eq!(ledger.level("b", 1, &site(0), 0.0), Err(Failure::NoSuchTab));
    assert!(ledger.may_open("a", &site(0), 0.0));
    assert!(!ledger.may_open("a", &site(1), 0.0) && !ledger.may_open("b", &site(0), 0.0));
}

#[test]
fn a_remembered_site_is_no_way_around_taking_a_tab_back() {
    let mut ledger = Ledger::default();
    ledger.settings.remember(SiteRule { site: site(0), level: Level::Act, expires: None }).unwrap();
    assert!(ledger.take_up("a", 1, &site(0), Level::Act, 0.0));
    ledger.allow("a", Some(2), Approval { site: site(1), level: Level::Act, any_site: false });
    ledger.take_back(|grant| grant.tab == 1);
    assert_eq!(ledger.level("a", 2, &site(0), 0.0), Ok(None));
    assert_eq!(ledger.level("a", 1, &site(0), 0.0), Err(Failure::Revoked));
    assert!(!ledger.take_up("a", 1, &site(0), Level::Look, 0.0) && !ledger.may_open("a", &site(0), 0.0));
}

#[test]
fn a_launched_profile_asks_only_after_the_person_has_stepped_in() {
    let [shop, files] = ["https://shop.example", "file:///a"].map(|address| Site::of(address).unwrap());
    let mut ledger = Ledger { is_launched: true, ..Ledger::default() };
    assert!(ledger.may_open("a", &shop, 0.0) && !ledger.may_open("a", &files, 0.0));
    ledger.opened("a", 1, &shop);
    assert_eq!(ledger.level("a", 1, &shop, 0.0), Ok(Some(Level::Full)));
    assert_eq!(ledger.level("a", 1, &files, 0.0).unwrap_err().code(), "restricted-page");
    ledger.stop_all();
    assert!(!ledger.may_open("a", &shop, 0.0) && !ledger.may_open("b", &shop, 0.0));
}
