//! The whole system from one seed: the real client and club, honest players with bad luck, and one
//! bad sport. After every step, `promises/` checks what the product promises.
//!
//! `PBEM_SEEDS=100..200` runs those seeds, and `PBEM_SEEDS=7` tells the story of that one.
//!
//! | File | Job |
//! |---|---|
//! | `device`, `network` | The calls into the client, and into the club |
//! | `computer`, `luck` | A device's host; the seed's choices |
//! | `copies` | Logs, read as the format's page describes them |
//! | `world`, `opening` | Who and what there is; how a game begins |
//! | `players`, `orders`, `mishaps` | What honest people do and type, and what befalls them |
//! | `bad_sport`, `forging` | What Bob does, and what he signs that no program would |
//! | `steps` | Which of all that comes next, and the calm at the end |

mod bad_sport;
mod computer;
mod copies;
mod device;
mod forging;
mod luck;
mod mishaps;
mod network;
mod opening;
mod orders;
mod players;
mod promises;
mod steps;
mod world;

use std::collections::BTreeMap;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};

use rayon::prelude::*;

use crate::opening::AT_THE_TABLE;
use crate::promises::{Broken, TWO_COMPUTERS};
use crate::world::World;

const USUAL: Range<u64> = AT_THE_TABLE - 40..AT_THE_TABLE + 12;

/// What the usual seeds must come to at least once, or they try too little.
const WORTH_TRYING: [&str; 3] = ["a race", "a gain that was proved", "a card unlocked unasked"];

struct Run {
    seed: u64,
    broken: Option<Broken>,
    trace: Vec<String>,
    happened: Vec<&'static str>,
}

fn run(seed: u64, is_alone: bool) -> Run {
    let mut world = World::new(seed);
    let panicked = || Broken { promise: "nothing panics", how: "see above".to_owned() };
    let played = catch_unwind(AssertUnwindSafe(|| world.run()));
    let mut broken = played.map_or_else(|_| Some(panicked()), Result::err);
    world.happened.extend(broken.take_if(|it| it.promise == TWO_COMPUTERS).map(|it| it.promise));
    let trace = if broken.is_some() || is_alone { world.trace } else { Vec::new() };
    Run { seed, broken, trace, happened: world.happened.into_iter().collect() }
}

fn seeds() -> Range<u64> {
    let Ok(typed) = std::env::var("PBEM_SEEDS") else { return USUAL };
    let number = |text: &str| text.parse().expect("PBEM_SEEDS is a seed, or FIRST..END");
    match typed.split_once("..") {
        Some((first, end)) => number(first)..number(end),
        None => number(&typed)..number(&typed) + 1,
    }
}

#[test]
fn a_bad_sport_gains_nothing_and_a_mishap_costs_nothing() {
    let is_alone = seeds().count() == 1;
    let runs: Vec<Run> = seeds().into_par_iter().map(|seed| run(seed, is_alone)).collect();
    let shown = runs.iter().find(|run| !run.trace.is_empty());
    shown.iter().for_each(|run| println!("Seed {}:\n{}\n", run.seed, run.trace.join("\n")));

    let mut tally = BTreeMap::<&str, usize>::new();
    runs.iter().flat_map(|run| &run.happened).for_each(|it| *tally.entry(it).or_default() += 1);
    println!("Of {} seeds, how many had each: {tally:#?}", runs.len());

    let broken = runs.iter().filter_map(|run| {
        let Broken { promise, how } = run.broken.as_ref()?;
        Some(format!("PBEM_SEEDS={} breaks \"{promise}\": {how}\n", run.seed))
    });
    let broken: String = broken.collect();
    assert!(broken.is_empty(), "{broken}");
    let untried = WORTH_TRYING.into_iter().find(|it| !tally.contains_key(it));
    assert!(seeds() != USUAL || untried.is_none(), "no seed had {untried:?}");
}

#[test]
fn seeds_that_once_found_a_fault_pass() {
    for seed in [1534, 1807, 1873, 3320, 3663, 4341, 5492, 7378, 7722, 9578] {
        let broken = run(seed, false).broken.map(|it| it.how);
        assert_eq!(broken, None, "PBEM_SEEDS={seed}");
    }
}

#[test]
fn a_seed_tells_the_same_story_every_time() {
    for seed in 0..3 {
        assert_eq!(run(seed, true).trace, run(seed, true).trace);
    }
}
