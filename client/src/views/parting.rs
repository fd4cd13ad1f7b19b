//! Where two copies of a game part. It states facts, and leaves motives to the judge.

use pbem_core::{Entry, Fork, Kind, Log, Race};

use super::{clock, status, story};
use crate::text::count;

/// Each log with the name of its file.
type Copies<'a> = [(&'a str, &'a Log); 2];

/// The first dice in this version that the forker could have seen: an answer by someone else.
pub fn answered<'a>(log: &'a Log, fork: &Fork) -> Option<&'a Entry> {
    log.entries()[fork.at..].iter().find(|entry| entry.kind == Kind::Dice && entry.by != fork.by)
}

pub fn fork(copies: Copies, fork: &Fork) -> Vec<String> {
    let Fork { at, by, signed: [x, y], .. } = fork;
    let [(name_a, _), (name_b, _)] = copies;
    let agreed = at - 1;
    let mut lines = vec![match fork.race {
        None => format!(
            "Forked: {by} signed two different versions of one turn. The copies agree up to event {agreed}, and then part."
        ),
        Some(_) => format!(
            "Forked: {by} played on in two different versions of the game. The copies agree up to event {agreed}. Then a ruling and a turn crossed in the mail, which is no fault, but {by} signed in both: event {x} in {name_a}, and event {y} in {name_b}."
        ),
    }];
    let card = copies[0].1.game().seat(by).and_then(|seat| seat.card_at(*x));
    lines.extend(card.map(|card| {
        format!("Both signatures are good. The signer's check words are: {}.", card.words())
    }));
    let (a, b) = (&copies[0].1.entries()[*x], &copies[1].1.entries()[*y]);
    let (first, second) = (deed(a.kind), deed(b.kind));
    lines.push(match (a.kind == b.kind, a.lines == b.lines) {
        (false, _) if first != second => format!("Where {name_a} has {first}, {name_b} has {second}."),
        (true, true) if a.kind == Kind::Ask => "Both are the same request for dice, signed twice, and each would give different dice.".to_owned(),
        (true, true) => format!("Each has {first} there, and they read the same. They differ in something that the story does not show, such as the date or who moves next."),
        _ => format!("Each has {first} there, but not the same one."),
    });
    lines.extend(versions(copies, *at));
    let seen: Vec<_> = copies
        .iter()
        .filter_map(|(name, log)| {
            answered(log, fork)
                .map(|dice| format!("in {name} (by {}, in event {})", dice.by, dice.seq))
        })
        .collect();
    lines.push(String::new());
    lines.push(match seen.len() {
        0 => format!("No dice were rolled in either version after they part, so these files show no roll that {by} could have seen and walked away from. That fits a mistake, such as playing from a backup."),
        1 => format!("Dice had been rolled {}, and not in the other version. If {by} saw them first, the other version was a second try at the dice.", seen[0]),
        _ => format!("Dice had been rolled in both versions: {}. So there were two rolls, and {by} could have seen one before signing for the other.", seen.join(" and ")),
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
        "Crossed in the mail: the copies agree up to event {}. Then {a} and {b} each went on before hearing from the other, since a referee may rule at any time. Nobody is at fault.",
        race.at - 1
    )];
    lines.extend(versions(copies, race.at));
    lines.push(String::new());
    lines.push(settlement(copies, race));
    lines
}

/// What a player would call an event.
fn deed(kind: Kind) -> &'static str {
    match kind {
        Kind::Start | Kind::Join => "a player joining",
        Kind::Say => "a message",
        Kind::Act => "an order",
        Kind::Ask => "a request for dice",
        Kind::Dice => "a roll of the dice",
        Kind::Seal => "a new secret",
        Kind::Reveal => "a secret revealed",
        Kind::Share => "a secret handed on",
        Kind::Resign => "a resignation",
        Kind::Offer => "an offer",
        Kind::Accept => "an offer accepted",
        Kind::Decline => "an offer declined",
        Kind::Ruling => "a ruling",
        Kind::Deputy => "a choice of who rolls the dice",
        Kind::Carry => "a step that another player sent in",
        Kind::Close => "the end of a round of orders",
        Kind::Shuffle => "a shuffle",
        Kind::Deal => "a move of cards",
        Kind::Unlock | Kind::Publish => "a permission to read cards",
    }
}

fn settlement(copies: Copies, race: &Race) -> String {
    let [kept, other] = [!race.keep_a, race.keep_a].map(|is_b| copies[usize::from(is_b)].0);
    match (race.settled, &race.left_out[..]) {
        (true, []) => format!("The referee has settled it: play goes on from {kept}."),
        (true, left_out) => format!(
            "The referee ruled for {kept} without knowing all that {other} has: {}. Send him that file, so that he can rule again.",
            left_out.join(", ")
        ),
        (false, _) => format!(
            "The referee settles it by receiving both files, and then sending. Play will go on from {kept}."
        ),
    }
}

fn versions(copies: Copies, at: usize) -> Vec<String> {
    const SHOWN: usize = 10;
    let mut lines = Vec::new();
    for (name, log) in copies {
        let rest = &log.entries()[at..];
        lines.extend([
            String::new(),
            format!(
                "The version in {name} goes on for {}, the first dated {}:",
                count(rest.len(), "event"),
                clock::moment(rest[0].time())
            ),
        ]);
        lines.extend(story::numbered(&rest[..rest.len().min(SHOWN)]));
    }
    lines
}
