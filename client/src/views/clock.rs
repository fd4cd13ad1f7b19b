//! The time that each player has used, by the signers' own clocks or by a club's receipts.

use std::collections::BTreeMap;

use pbem_core::{Entry, Game, Kind, Log};
use serde::Serialize;

use super::gathering::Gathering;
use crate::text::count;

pub const HOUR: i64 = 3600;
pub const DAY: i64 = 24 * HOUR;

/// A clock whose battery has died starts again from before this, the first second of 2020.
const EARLIEST: i64 = 1_577_836_800;
/// And none that is right has come to the year 2200.
const LATEST: i64 = 7_258_118_400;

#[derive(Serialize)]
pub struct Claimed {
    days_per_move: u16,
    /// For each seat, the seconds for which it has had the move, up to now.
    seconds_used: BTreeMap<String, i64>,
    /// The seconds for which the present seat has had it.
    seconds_waiting: i64,
    pub late: Option<String>,
    /// Why the present seat's time is not all that it seems.
    #[serde(skip)]
    doubt: Option<String>,
}

impl Claimed {
    /// `None` unless the game sets a time for a move.
    pub fn of(log: &Log, now: i64) -> Option<Self> {
        Some(Self::against(log.game().days_per_move()?, log, now))
    }

    fn against(days_per_move: u16, log: &Log, now: i64) -> Self {
        let mut seconds_used = no_time(log);
        let (mut seconds_waiting, mut doubt, mut before) = (0, None, EARLIEST);
        // An event that is dated well before the last, or in the future, shows only a wrong clock.
        let mut believe = |entry: &Entry| {
            let time = entry.time();
            let is_sane = (EARLIEST..LATEST.min(now.saturating_add(DAY))).contains(&time);
            (is_sane && time + DAY >= std::mem::replace(&mut before, time)).then_some(time)
        };
        let passes = log.entries().chunk_by(|a, b| a.next == b.next).map(|events| &events[0]);
        let asked =
            |seq| log.entries()[..seq].iter().rfind(|it| it.kind == Kind::Ask).map(|it| &it.at);
        let mut passes = passes.map(|entry| (entry, believe(entry))).peekable();
        let now = Some(now).filter(|now| (EARLIEST..LATEST).contains(now));
        while let Some((given, from)) = passes.next() {
            let until = passes.peek().map_or(now, |(_, time)| *time);
            seconds_waiting = from.zip(until).map_or(0, |(from, until)| (until - from).max(0));
            match given.next.as_ref().and_then(|seat| seconds_used.get_mut(seat)) {
                Some(_) if is_gathering(log, given.seq) => {}
                Some(used) => *used += seconds_waiting,
                None => seconds_waiting = 0,
            }
            let Entry { seq, by, at, .. } = given;
            doubt = match (from, until) {
                (_, None) => {
                    Some("This computer's clock is wrong, so that is not counted.".to_owned())
                }
                (None, _) => Some(format!(
                    "{by}'s event {seq} is dated {}, which cannot be right, so that is not counted.",
                    date(given.time())
                )),
                _ if given.kind == Kind::Dice && asked(*seq) == Some(at) => Some(format!(
                    "That runs from when the dice were asked for, and so includes the time that {by} took to roll them."
                )),
                _ => None,
            };
        }
        let late = log
            .game()
            .next()
            .filter(|_| seconds_waiting > i64::from(days_per_move) * DAY)
            .map(str::to_owned);
        Self { days_per_move, seconds_used, seconds_waiting, late, doubt }
    }
}

fn no_time(log: &Log) -> BTreeMap<String, i64> {
    log.game().seats().iter().map(|seat| (seat.name.clone(), 0)).collect()
}

/// Where all join at once, the wait for them is no one seat's.
fn is_gathering(log: &Log, seq: usize) -> bool {
    seq == 0 && log.game().joins_together()
}

/// For how long each seat has had the move, in all.
#[derive(Serialize)]
pub struct Used {
    pub seconds: BTreeMap<String, i64>,
    from: Witness,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Witness {
    Signers,
    Receipts,
}

impl Used {
    /// With no `now`, the count stops at the last event.
    pub fn claimed(log: &Log, now: Option<i64>) -> Self {
        let now = now.filter(|_| !log.game().has_ended()).unwrap_or(i64::MAX);
        Self { seconds: Claimed::against(0, log, now).seconds_used, from: Witness::Signers }
    }

    /// From each time that a club has signed for: the event that began it, whose it was, and its seconds.
    pub(crate) fn receipted<'a>(
        log: &Log,
        times: impl Iterator<Item = (usize, &'a str, i64)>,
    ) -> Self {
        let mut seconds = no_time(log);
        for (_, seat, time) in times.filter(|(seq, ..)| !is_gathering(log, *seq)) {
            seconds
                .entry(seat.to_owned())
                .and_modify(|used| *used = used.saturating_add(time.max(0)));
        }
        Self { seconds, from: Witness::Receipts }
    }

    /// The seat that has used at least an hour less than any other.
    pub fn fastest(&self) -> Option<String> {
        let (seat, least) = self.seconds.iter().min_by_key(|(_, used)| **used)?;
        (self.seconds.values().filter(|used| **used - least < HOUR).count() == 1)
            .then(|| seat.clone())
    }

    pub fn line(&self) -> String {
        let used = self.seconds.iter().map(|(seat, used)| format!("{seat} {}", span(*used)));
        let from = match self.from {
            Witness::Signers => "are by the players' own clocks",
            Witness::Receipts => "are from the club's receipts",
        };
        format!("Time used: {}. These times {from}.", Vec::from_iter(used).join(", "))
    }
}

pub fn allowed(game: &Game) -> Option<String> {
    Some(format!("Each move is allowed {}.", count(game.days_per_move()?, "day")))
}

/// How the present move stands against the limit, in a few words.
pub fn brief(log: &Log, now: i64) -> Option<String> {
    let time = Claimed::of(log, now).filter(|_| log.game().next().is_some())?;
    let left = i64::from(time.days_per_move) * DAY - time.seconds_waiting;
    let allowed = count(time.days_per_move, "day");
    Some(match &time.late {
        Some(_) if Gathering::of(log.game()).is_some() => {
            format!("{} overdue ({allowed} a move)", span(-left))
        }
        Some(_) => format!("{} is {} late ({allowed} a move)", mover(log.game()), span(-left)),
        None => format!("{} left ({allowed} a move)", span(left)),
    })
}

/// How the present move stands against the limit, if there is one.
pub fn waiting(log: &Log, now: i64) -> Option<String> {
    let (time, seat) = (Claimed::of(log, now)?, log.game().next().map(|_| mover(log.game()))?);
    let verdict = if time.late.is_some() { "is LATE, and " } else { "" };
    Some(format!(
        "{seat} {verdict}has had the move for {}, of {} allowed.{}",
        span(time.seconds_waiting),
        count(time.days_per_move, "day"),
        time.doubt.iter().map(|doubt| format!(" {doubt}")).collect::<String>()
    ))
}

/// That and each seat's total, where there is a limit.
pub fn lines(log: &Log, now: i64) -> Vec<String> {
    let used = log.game().days_per_move().map(|_| Used::claimed(log, Some(now)).line());
    log.game().names().spell_all(waiting(log, now).into_iter().chain(used).collect())
}

pub fn span(seconds: i64) -> String {
    match (seconds / DAY, seconds % DAY / HOUR) {
        (0, 0) => "under an hour".to_owned(),
        (0, hours) => count(hours, "hour"),
        (days, 0) => count(days, "day"),
        (days, hours) => format!("{} {}", count(days, "day"), count(hours, "hour")),
    }
}

/// "3 March 2027".
pub fn date(seconds: i64) -> String {
    written(seconds, "%-d %B %Y")
}

/// "3 March 2027, 14:05 UTC".
pub fn moment(seconds: i64) -> String {
    written(seconds, "%-d %B %Y, %H:%M UTC")
}

fn written(seconds: i64, form: &str) -> String {
    let time = jiff::Timestamp::from_second(seconds).unwrap_or(jiff::Timestamp::UNIX_EPOCH);
    time.strftime(form).to_string()
}

/// Whom the present move's time is counted against, in a sentence.
fn mover(game: &Game) -> String {
    let seat = game.next().unwrap_or_default();
    match Gathering::of(game) {
        Some(_) => format!("{}, who is waiting for the others,", game.names().spell(seat)),
        None => game.names().spell(seat),
    }
}

#[cfg(test)]
mod tests {
    use pbem_core::{Chance, Hex, Invitation, Invited, Key, Player, Scenario, Turn, Viewer};

    use super::*;

    const NOW: i64 = 1_800_000_000;

    /// Alice invites ten days ago, and Bob passes the move back at `replied`.
    fn lines_at(replied: i64, now: i64) -> String {
        let [alice, bob] = [1, 2].map(|seed| Key::from_seed(Hex([seed; 32])));
        let mut seats = ["alice", "bob"].map(Invited::new);
        seats[0].card = Some(alice.card());
        let mut invitation = Invitation::new("slow", Scenario::bare(), seats.into());
        invitation.days_per_move = Some(7);
        let log = invitation.sign(&alice, NOW - 10 * DAY, &mut Chance::new([0; 32])).unwrap();
        let player = Player::new("bob", bob.card(), Viewer::default());
        let turn = Turn::begin(&log, player, Chance::new([0; 32])).unwrap();
        lines(&turn.sign(log, &bob, None, replied).unwrap(), now).join(" ")
    }

    #[test]
    fn nobody_is_late_by_a_wrong_clock() {
        let right = lines_at(NOW - 8 * DAY, NOW);
        assert!(right.contains("alice is LATE") && right.contains("alice 8 days, bob 2 days"));
        let year_10000 = 253_402_300_800;
        for replied in [0, NOW - 400 * DAY, NOW + 400 * DAY, year_10000] {
            let wrong = lines_at(replied, NOW);
            assert!(
                wrong.contains("cannot be right")
                    && wrong.contains("alice under an hour, bob under an hour")
            );
        }
        for now in [0, year_10000] {
            let wrong = lines_at(NOW - 8 * DAY, now);
            assert!(wrong.contains("clock is wrong") && !wrong.contains("LATE"));
        }
    }
}
