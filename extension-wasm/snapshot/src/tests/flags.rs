//! The probe and this crate give each flag the same bit.

use crate::Flags;

#[test]
fn the_probes_flags_are_these() {
    let probe = include_str!("../../../../extension/probe/facts.js");
    let table = probe.split_once("const FLAG = {").unwrap().1.split_once('}').unwrap().0;
    let theirs: Vec<_> =
        table.split(',').map(str::trim).filter(|entry| !entry.is_empty()).map(str::to_lowercase).collect();
    let entry =
        |(name, flag): (&str, Flags)| format!("{}: 1 << {}", name.replace('_', "").to_lowercase(), flag.bits().ilog2());
    assert_eq!(theirs, Flags::all().iter_names().map(entry).collect::<Vec<_>>());
}
