//! A proof file: both branches of a fork, for a third person to check.

use serde::Deserialize;

use super::{Fork, Relation, compare};
use crate::format::{Fault, Verdict, text};
use crate::{Log, Replay, json};

/// The first line. One log follows, and then the other's events from the fork on.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Heading {
    pbem_proof: u8,
    /// How many events the first log has.
    events: usize,
    /// Where the second leaves it.
    at: usize,
}

/// The text of a proof file for a fork that [`compare`] found between `a` and `b`.
pub fn proof(a: &Log, b: &Log, fork: &Fork) -> String {
    let (events, at) = (a.entries().len(), fork.at);
    format!("{{\"pbem_proof\":1,\"events\":{events},\"at\":{at}}}\n{}{}", a.text(), b.text_from(at))
}

/// Gives a log or a proof file its verdict. A proof that holds is a [`Verdict::Forked`] fault.
pub fn judge(file: &[u8], replay: Replay) -> Result<Log, Fault> {
    let text = text::decode(file);
    let heading = text::lines(&text).next().filter(|line| line.len() < 256);
    let heading = heading.and_then(|line| serde_json::from_value(json::parse(line).ok()?).ok());
    let Some(Heading { pbem_proof: 1, events, at }) = heading else {
        return replay.read(&text);
    };
    let lines = || text::lines(&text).skip(1);
    let a = Replay::default().read_lines(&mut lines().take(events))?;
    let b = Replay::default().read_lines(&mut lines().take(at).chain(lines().skip(events)))?;
    if let Relation::Forked(Fork { at, by, signed: [x, y], race }) = compare(&a, &b)
        && let Some(card) = a.game().seat(&by).and_then(|seat| seat.card_at(x))
    {
        let reason = match race {
            None => {
                format!("{by} signed two different events for place {at}, and both branches hold")
            }
            Some(_) => format!(
                "{by} signed on both branches of a race at place {at}, event {x} on one and event {y} on the other, and both hold"
            ),
        };
        return Err(Fault::at(Verdict::Forked, at, reason)
            .naming(&by, card)
            .in_game(a.game().id()));
    }
    Err(Fault::unreadable("it is headed as a proof, but its two branches show no fork"))
}
