//! Where two copies of a game part. It states facts, and leaves motives to the judge.

use pbem_core::{Entry, Fork, Kind, Log, Race};

use super::{clock, status, story};
use crate::text::count;

/// Each log with the name of its file.
type Copies<'a> = [(&'a str, &'a Log); 2];

/// The first dice on this branch that the forker could have seen: an answer by someone else.
pub fn answered<'a>(log: &'a Log, fork: &Fork) -> Option<&'a Entry> {
    log.entries()[fork.at..].iter().find(|entry| entry.kind == Kind::Dice && entry.by != fork.by)
}

pub fn fork(copies: Copies, fork: &Fork) -> Vec<String> {
    let Fork { at, by, signed: [x, y], .. } = fork;
    let [(name_a, _), (name_b, _)] = copies;
    let what = match fork.race {
        None => format!("{by} signed two different events numbered {at}"),
        Some(_) => format!(
            "a ruling and a move crossed, and {by} signed on both branches: event {x} in {name_a}, and event {y} in {name_b}"
        ),
    };
    let mut lines = vec![format!("Forked: the copies agree up to event {}. Then {what}.", at - 1)];
    let card = copies[0].1.game().seat(by).and_then(|seat| seat.card_at(*x));
    lines.extend(card.map(|card| {
        format!(
            "Both signatures are good, and are by the key {} ({}).",
            card.fingerprint(),
            card.words()
        )
    }));
    let (a, b) = (&copies[0].1.entries()[*x], &copies[1].1.entries()[*y]);
    lines.push(match (a.kind == b.kind, a.lines == b.lines) {
        (false, _) => format!("One is a `{}` and the other a `{}`.", a.kind, b.kind),
        (true, false) => format!("Both are a `{}`, with different contents.", a.kind),
        (true, true) if a.kind == Kind::Ask => "Both are the same ask, signed twice, and each would give different dice.".to_owned(),
        (true, true) => format!("Both are a `{}`, and read the same. They differ in what they follow, their date, their salt or who moves next.", a.kind),
    });
    lines.extend(branches(copies, *at));
    let seen: Vec<_> = copies
        .iter()
        .filter_map(|(name, log)| {
            answered(log, fork).map(|dice| format!("in {name} ({}, event {})", dice.by, dice.seq))
        })
        .collect();
    lines.push(String::new());
    lines.push(match seen.len() {
        0 => format!("No dice were answered on either branch, so these files show no roll that {by} could have seen and walked away from. That fits a mistake, such as playing from a backup."),
        1 => format!("Dice had been answered {}, and not on the other branch. If that answer reached {by} first, the other branch would have been a second roll.", seen[0]),
        _ => format!("Dice had been answered on both branches, {}. So there were two rolls, and {by} could have seen one before signing for the other.", seen.join(" and ")),
    });
    for (name, log) in copies.iter().filter(|(_, log)| log.game().has_ended()) {
        lines.push(format!("In {name}: {}", status::state(log.game())));
    }
    lines.extend(fork.race.iter().filter(|race| race.settled).map(|race| settlement(copies, race)));
    lines.push("The files cannot show which was signed first, what reached whom, or why: the dates are the signers' own claims.".to_owned());
    lines
}

pub fn race(copies: Copies, race: &Race) -> Vec<String> {
    let [a, b] = copies.map(|(_, log)| &log.entries()[race.at].by);
    let mut lines = vec![format!(
        "Raced: the copies agree up to event {}. Then {a} and {b} both wrote event {}, as a referee may. Nobody is at fault.",
        race.at - 1,
        race.at
    )];
    lines.extend(branches(copies, race.at));
    lines.push(String::new());
    lines.push(settlement(copies, race));
    lines
}

fn settlement(copies: Copies, race: &Race) -> String {
    let [kept, other] = [!race.keep_a, race.keep_a].map(|is_b| copies[usize::from(is_b)].0);
    match (race.settled, &race.left_out[..]) {
        (true, []) => format!("The referee has settled it: play goes on from {kept}."),
        (true, left_out) => format!(
            "The referee ruled for {kept} without knowing all that {other} has: {}. He should give it to `pbem receive`.",
            left_out.join(", ")
        ),
        (false, _) => format!(
            "The referee settles it by giving both to `pbem receive`, and sending. Play will go on from {kept}."
        ),
    }
}

fn branches(copies: Copies, at: usize) -> Vec<String> {
    const SHOWN: usize = 10;
    let mut lines = Vec::new();
    for (name, log) in copies {
        let branch = &log.entries()[at..];
        lines.extend([
            String::new(),
            format!(
                "In {name}, {} from there, the first dated {}:",
                count(branch.len(), "event"),
                clock::moment(branch[0].time())
            ),
        ]);
        lines.extend(story::numbered(&branch[..branch.len().min(SHOWN)]));
    }
    lines
}
