//! The IndexedDB databases of the site that a tab is on, for storage states.

use tabhand_protocol::{Database, Failure, Quoted, Unsaved, clip};

use crate::access::{GrantedTab, ask_within};
use crate::debugger::Full;
use crate::debugger::cdp::probe::{DatabaseError, ReadDatabase, ReadDatabases, TryDatabases, WriteDatabases};
use crate::page::frames;
use crate::platform::Result;

/// For all the databases of one state. Its file must stay small enough to be read again.
pub const MOST_BYTES: usize = 20_000_000;

/// The probe has shorter deadlines of its own for all that can wait on the page.
const PATIENCE_MS: f64 = 60_000.0;

/// What the probe calls the error of a database that the page keeps from it.
const HELD: &str = "Held";

/// Those that fit in `room`, from which their size is taken. The small ones go first, since logins are small.
pub async fn save(tab: &GrantedTab<Full>, room: &mut usize, unsaved: &mut Vec<Unsaved>) -> Result<Vec<Database>> {
    let mut read = ask_within(tab, &*frames::page(tab).await?, ReadDatabases { most: *room }, PATIENCE_MS).await?;
    read.sort_by_key(|database| database.stores.len());
    let (site, mut saved) = (tab.site()?.to_string(), Vec::new());
    for ReadDatabase { name, version, stores, omitted, left } in read {
        let mut note =
            |records, why| unsaved.push(Unsaved { site: site.clone(), database: Quoted::new(&name), records, why });
        match left.as_deref().or((stores.len() > *room).then_some("size")) {
            Some("size") => {
                note(None, format!("it is over the limit of {} MB for all databases", MOST_BYTES / 1_000_000))
            }
            Some("time") => note(None, "it takes too long to read".into()),
            Some(HELD) => note(None, "the page keeps it busy".into()),
            Some(error) => note(None, format!("the browser cannot read it ({})", clip(error, 40))),
            None => {
                for records in omitted {
                    note(
                        Some((Quoted::new(records.store), records.count)),
                        format!("the format cannot hold {}", records.why),
                    );
                }
                *room -= stores.len();
                saved.push(Database { name, version, stores: stores.into() });
            }
        }
    }
    saved.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(saved)
}

/// Fails if [`restore`] would, and changes nothing.
pub async fn try_out(tab: &GrantedTab<Full>, databases: &[Database]) -> Result<()> {
    let method = TryDatabases { databases: databases.into() };
    let failed = ask_within(tab, &*frames::page(tab).await?, method, PATIENCE_MS).await?;
    explain(tab, failed, "Nothing was changed.")
}

/// Replaces the databases of these names, each whole or not at all. The site's others stay.
pub async fn restore(tab: &GrantedTab<Full>, databases: &[Database]) -> Result<()> {
    let method = WriteDatabases { databases: databases.into() };
    let failed = ask_within(tab, &*frames::page(tab).await?, method, PATIENCE_MS).await?;
    explain(
        tab,
        failed,
        "The databases before it in the file were restored, and nothing after it: no cookie and no localStorage.",
    )
}

fn explain(tab: &GrantedTab, failed: Option<DatabaseError>, done: &str) -> Result<()> {
    let Some(DatabaseError { name, error }) = failed else { return Ok(()) };
    let (site, name, done) = (tab.site()?.to_string(), Quoted::new(name), done.to_owned());
    Err(match error.as_str() {
        HELD => Failure::DatabaseInUse { site, name, done },
        _ => Failure::DatabaseRefused { site, name, error, done },
    })
}
