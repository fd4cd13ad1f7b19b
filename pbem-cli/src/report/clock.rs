//! The time that each player has used. Every figure rests on the signers' own clocks.

use std::collections::BTreeMap;

use pbem_core::Log;
use serde::Serialize;

const DAY: i64 = 86_400;

#[derive(Serialize)]
pub struct Claimed {
    days_per_move: u16,
    /// For each seat, the seconds for which it has had the move, up to now.
    seconds_used: BTreeMap<String, i64>,
    /// The seconds for which the present seat has had it.
    seconds_waiting: i64,
    late: Option<String>,
}

impl Claimed {
    /// `None` unless the game sets a time for a move.
    pub fn of(log: &Log, now: i64) -> Option<Self> {
        let days_per_move = log.game().days_per_move()?;
        let mut seconds_used: BTreeMap<_, _> =
            log.game().seats().iter().map(|seat| (seat.name.clone(), 0)).collect();
        let mut seconds_waiting = 0;
        let mut holds =
            log.entries().chunk_by(|a, b| a.next == b.next).map(|events| &events[0]).peekable();
        while let Some(given) = holds.next() {
            seconds_waiting =
                (holds.peek().map_or(now, |passed| passed.time()) - given.time()).max(0);
            match given.next.as_ref().and_then(|seat| seconds_used.get_mut(seat)) {
                Some(used) => *used += seconds_waiting,
                None => seconds_waiting = 0,
            }
        }
        let late = log
            .game()
            .next()
            .filter(|_| seconds_waiting > i64::from(days_per_move) * DAY)
            .map(str::to_owned);
        Some(Self { days_per_move, seconds_used, seconds_waiting, late })
    }
}

pub fn lines(log: &Log, now: i64) -> Vec<String> {
    let Some(time) = Claimed::of(log, now) else { return Vec::new() };
    let allowed = crate::console::count(time.days_per_move.into(), "day");
    let used: Vec<_> =
        time.seconds_used.iter().map(|(seat, used)| format!("{seat} {}", span(*used))).collect();
    let waiting = log.game().next().map(|seat| {
        let verdict = if time.late.is_some() { "is LATE, and " } else { "" };
        format!(
            "{seat} {verdict}has had the move for {}, of {allowed} allowed.",
            span(time.seconds_waiting)
        )
    });
    waiting
        .into_iter()
        .chain([format!(
            "Time used: {}. These times are the signers' own claims.",
            used.join(", ")
        )])
        .collect()
}

fn span(seconds: i64) -> String {
    match seconds / DAY {
        0 => format!("{}h", seconds / 3600),
        days => format!("{days}d {}h", seconds % DAY / 3600),
    }
}
