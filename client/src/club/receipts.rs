//! A club's signed word of who had the move, and for how long. A log has only the signers' own dates.

use std::collections::BTreeMap;

use pbem_core::{Hash, KeyCard, Kind, Log};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::wire::{News, Signed};
use crate::failure::{Failure, Result};
use crate::records::versions::too_new;
use crate::records::{Berth, Home, LockedHome, MyGame};
use crate::views::clock::{DAY, Used, date, moment, span};

#[derive(Serialize, Deserialize)]
pub struct Receipt {
    /// The first release's have none, which reads as 0.
    #[serde(default)]
    pub version: u64,
    pub game: Hash,
    /// The event with which the move reached `seat`, and when that reached the club.
    pub seq: usize,
    pub id: Hash,
    pub seat: String,
    pub arrived: i64,
    /// When the clock last started afresh: after an outage, or when the game came to wait for another.
    pub restarted: Option<i64>,
    /// When the move passed on, or else when this was signed.
    pub until: i64,
    /// The end of a holiday that all the players agreed on meanwhile.
    pub holiday: Option<i64>,
    /// The seats that may have played by mail: they are not at the club, or it has been down or has
    /// refused them since they last played there.
    #[serde(default)]
    pub excused: Vec<String>,
}

impl Receipt {
    pub const PURPOSE: &str = "club-receipt";
    pub const VERSION: u64 = 1;

    /// When the seat's time began to count.
    fn start(&self) -> i64 {
        self.holiday.max(self.restarted).unwrap_or(0).max(self.arrived)
    }

    /// When the time for the move runs out, if it is limited.
    pub fn due(&self, log: &Log) -> Option<i64> {
        Some(self.start().saturating_add(i64::from(log.game().days_per_move()?) * DAY))
    }

    /// By how many seconds the club's clock was overrun, if it was.
    pub(crate) fn overrun(&self, log: &Log) -> Option<i64> {
        Some(self.until.saturating_sub(self.due(log)?)).filter(|late| *late > 0)
    }

    /// The same, if the seat is to blame.
    pub fn late_by(&self, log: &Log) -> Option<i64> {
        self.overrun(log).filter(|_| !self.excused.contains(&self.seat))
    }

    pub fn line(&self, log: &Log) -> String {
        let restart =
            self.restarted.map(|at| format!(", with the clock restarted on {}", date(at)));
        let holiday = self.holiday.map(|end| format!(", with a holiday until {}", date(end)));
        let late = self.overrun(log).map(|over| match self.late_by(log) {
            Some(late) => format!(": LATE by {}", span(late)),
            None => format!(": {} over, but the turn may have gone by mail in time", span(over)),
        });
        format!(
            "Event {} arrived on {}, and {} had the move for {}{}.",
            self.seq,
            moment(self.arrived),
            self.seat,
            span(self.until.saturating_sub(self.arrived)),
            [restart, holiday, late].into_iter().flatten().collect::<String>()
        )
    }

    /// What a club has signed about just this log, and which club.
    pub fn check(signed: &Signed, log: &Log) -> Result<(KeyCard, Self)> {
        let Some((said, Some(club))) = signed.open::<Value>(Self::PURPOSE) else {
            return Err(Failure::evidence("a receipt has been changed since the club signed it"));
        };
        if said["version"].as_u64() > Some(Self::VERSION) {
            return Err(too_new());
        }
        let receipt: Self = serde_json::from_value(said)
            .map_err(|_| Failure::new("it has something signed that is no receipt"))?;
        match log.entries().get(receipt.seq).is_some_and(|it| it.id == receipt.id) {
            true => Ok((club, receipt)),
            false => Err(Failure::new("a receipt is for an event that this log lacks")),
        }
    }
}

/// The receipts by the club that signed them, with the last one's club last. A game may have been at several.
pub fn check(receipts: &[Signed], log: &Log) -> Result<Vec<(KeyCard, Vec<Receipt>)>> {
    let mut clubs: Vec<(KeyCard, Vec<Receipt>)> = Vec::new();
    for signed in receipts {
        let (club, receipt) = Receipt::check(signed, log)?;
        let place = clubs.iter().position(|(it, _)| *it == club);
        let mut its = place.map(|at| clubs.remove(at).1).unwrap_or_default();
        its.push(receipt);
        clubs.push((club, its));
    }
    if clubs.is_empty() { Err(Failure::new("it has no signed receipt")) } else { Ok(clubs) }
}

/// `None` unless they cover the whole game, and no turn of it may have gone by mail.
pub fn time_used(log: &Log, receipts: &[Receipt]) -> Option<Used> {
    let (events, first, last) = (log.entries(), receipts.first()?, receipts.last()?);
    let opening = events[..=first.seq].chunk_by(|a, b| a.next == b.next);
    // A club counts the wait for dice as part of the turn that asks for them.
    let since = events[last.seq..].iter().filter(|it| it.kind != Kind::Ask);
    let is_whole = opening.count() <= 1 + usize::from(log.game().joins_together())
        && receipts.windows(2).all(|pair| pair[0].until == pair[1].arrived)
        && receipts.iter().all(|it| it.seq == 0 || !it.excused.contains(&it.seat))
        && since.filter_map(|it| it.next.as_ref()).all(|it| *it == last.seat);
    let times = receipts.iter().map(|it| (it.seq, &*it.seat, it.until.saturating_sub(it.start())));
    is_whole.then(|| Used::receipted(log, times))
}

/// Where a game stands at its club, in words.
pub fn standing(home: &Home, game: &MyGame, berth: &Berth) -> Result<Vec<String>> {
    let mut lines =
        vec![format!("At the club {} ({}).", berth.club.address, berth.club.card.words())];
    let absent = berth.absent(game);
    lines.extend((!absent.is_empty()).then(|| {
        format!("Not at the club, and so to be sent each turn by hand: {}.", absent.join(", "))
    }));
    let holidays = berth
        .present
        .iter()
        .filter_map(|(seat, end)| Some((seat, end.filter(|end| *end > home.now())?)));
    lines.extend(
        holidays.map(|(seat, end)| format!("{seat} agrees to a holiday until {}.", date(end))),
    );
    lines.extend(home.last_receipt(&game.log)?.map(|(_, receipt)| receipt.line(&game.log)));
    Ok(game.log.game().names().spell_all(lines))
}

fn file_of(game: Hash) -> String {
    format!("club/receipts/{game:.32}.json")
}

impl Home {
    fn receipts_by_event(&self, game: Hash) -> Result<BTreeMap<usize, Signed>> {
        Ok(self.read_json(&file_of(game), "Delete it.")?.unwrap_or_default())
    }

    /// Those that are about this very log, oldest first.
    pub fn receipts(&self, log: &Log) -> Result<Vec<Signed>> {
        let all = self.receipts_by_event(log.game().id())?.into_values();
        Ok(all.filter(|it| Receipt::check(it, log).is_ok()).collect())
    }

    /// By the club's receipts where they tell it all, and else by the signers' word.
    pub fn time_used(&self, game: &MyGame) -> Result<Used> {
        let signed = self.receipts_by_event(game.record.game)?.into_values();
        let receipts = signed.filter_map(|it| Some(Receipt::check(&it, &game.log).ok()?.1));
        let receipted = time_used(&game.log, &Vec::from_iter(receipts));
        Ok(receipted.unwrap_or_else(|| Used::claimed(&game.log, Some(self.now()))))
    }

    pub(crate) fn last_receipt(&self, log: &Log) -> Result<Option<(KeyCard, Receipt)>> {
        let mut all = self.receipts_by_event(log.game().id())?.into_values().rev();
        Ok(all.find_map(|it| Receipt::check(&it, log).ok()))
    }
}

impl LockedHome<'_> {
    pub(super) fn keep_receipts(&self, news: &News) -> Result<()> {
        let mut kept = self.receipts_by_event(news.game)?;
        kept.extend(news.receipts().map(|(receipt, signed)| (receipt.seq, signed.clone())));
        self.write_json(&file_of(news.game), &kept)
    }
}
