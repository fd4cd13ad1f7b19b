//! `cargo bench --bench modules -- FOLDER...`: how many of a module's commands agree with VASSAL's own
//! record of them, and how long they take. `docs/performance.md` says what a folder holds.

#[path = "../../tests/commands/recorded.rs"]
mod recorded;
#[path = "../../tests/commands/sitting.rs"]
mod sitting;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use recorded::Recording;
use serde_json::Value;
use sitting::Sitting;

fn main() {
    let only = std::env::var("PBEM_COMMAND").unwrap_or_default();
    for folder in std::env::args().skip(1).filter(|it| !it.starts_with('-')) {
        let file = |name: &str| std::fs::read(Path::new(&folder).join(name)).unwrap();
        let read = |name| serde_json::from_slice::<Value>(&file(name)).unwrap();
        let sitting =
            Sitting::new(&[("module.vmod".to_owned(), file("module.vmod"))], "start").unwrap();
        let (recording, records) =
            (Recording::new(sitting, &read("start.json")), read("commands.json"));
        let menus = if only.is_empty() {
            recording.menus(read("start.json")["side"].as_str().unwrap())
        } else {
            Vec::new()
        };
        BTreeSet::from_iter(menus.iter().flatten()).iter().for_each(|it| eprintln!("menus: {it}"));
        println!(
            "{folder}, menus: {} of {} agree",
            menus.iter().filter(|it| it.is_none()).count(),
            menus.len()
        );
        for sort in ["commands", "buttons", "moves"] {
            let (mut names, mut times) = (BTreeMap::<_, bool>::new(), Vec::new());
            // Dice fall only once a turn is sent.
            let is_comparable = |it: &&Value| {
                let is_a_die = it["kind"].as_str().is_some_and(|it| it.contains("Dice"));
                it["visible"] != false && !is_a_die && (sort != "moves" || it["piece"].is_string())
            };
            for record in records[sort].as_array().unwrap().iter().filter(is_comparable) {
                let names_of = ["command", "text", "tooltip", "piece"]
                    .map(|it| record[it].as_str().unwrap_or_default());
                let name = names_of.into_iter().find(|it| !it.is_empty()).unwrap_or_default();
                if !name.contains(&only) {
                    continue;
                }
                let (trial, agrees) =
                    (recording.try_out(record), names.entry(name).or_insert(true));
                if let Some(fault) = trial.fault.filter(|_| std::mem::take(agrees)) {
                    eprintln!(
                        "{sort}: {fault:.900}{}",
                        if record["chance"] == true { " (VASSAL used chance)" } else { "" }
                    );
                }
                times.push(trial.took.as_secs_f64() * 1000.0);
            }
            times.sort_by(f64::total_cmp);
            if let Some(usual) = times.get(times.len() / 2) {
                let (agreed, slow) =
                    (names.values().filter(|it| **it).count(), times[times.len() * 95 / 100]);
                println!(
                    "{folder}, {sort}: {agreed} of {} names agree in {} tries; median {usual:.0} ms, 95% within {slow:.0} ms",
                    names.len(),
                    times.len()
                );
            }
        }
    }
}
