//! What a home knows about a game that its log does not say.

use pbem_core::{
    Deputy, DeputyCard, Dropped, Entry, FoulProof, Hash, Hint, Kind, Level, Log, Remark, Seat,
    Slip, advice,
};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::Berth;
use crate::failure::{Failure, Result};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    pub game: Hash,
    pub seat: String,
    /// The name to show when joining.
    pub display: Option<String>,
    /// How many events the others are known to have been given.
    #[serde(default)]
    pub sent: usize,
    /// The last of those that the player signed. A log without it is not his latest.
    pub signed: Option<Hash>,
    /// The foul secret that ended the game, if one did.
    pub foul: Option<String>,
    /// The seat that sealed it. The first releases did not note that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fouler: Option<String>,
    /// The event that shows it, if the player signed that. It goes out after the log that it follows.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub proof: Option<FoulProof>,
    /// Whether the seat has passed to a substitute.
    #[serde(default)]
    pub replaced: bool,
    /// For a referee, the branch of a race that his next ruling must drop.
    pub dropped: Option<Dropped>,
    /// Whether the player has put the game away.
    #[serde(default)]
    pub away: bool,
    /// How well the bots in its other seats play.
    #[serde(default)]
    pub bots: Level,
    /// The slips that have yet to be carried, the player's own among them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub slips: Vec<Slip>,
    /// Whether he has signed one since he last sent anything.
    #[serde(default)]
    pub has_unsent_slip: bool,
    /// The event that his last slip was signed on. A log without it is not his latest.
    #[serde(rename = "bound")]
    pub last_slip_on: Option<Hash>,
    /// In a home that only answers for the seat's dice, the keys to do it with.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deputy: Option<Deputy>,
    /// Whether the player has left the game's club, and so answers for his own dice.
    #[serde(default)]
    pub has_left_club: bool,
    /// The end of a club's copy that the game was taken up from, while turns may have gone past it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub doubted: Option<Hash>,
}

impl Record {
    pub fn new(game: Hash, seat: &str) -> Self {
        // It is what a file with no more than these holds.
        serde_json::from_value(json!({"game": game, "seat": seat})).expect("the rest have defaults")
    }
}

/// The player's seat at one game.
#[derive(Clone)]
pub struct MyGame {
    /// What this home calls the game.
    pub name: String,
    pub record: Record,
    pub log: Log,
    /// Its berth, if it is at a club.
    pub berth: Option<Berth>,
}

impl MyGame {
    pub fn has_move(&self) -> bool {
        self.log.game().next() == Some(&self.record.seat) && self.may_play() && !self.awaits_club()
    }

    pub fn typed_name(&self) -> &str {
        let invited =
            self.log.game().seat(&self.record.seat).map_or(&*self.record.seat, Seat::typed_name);
        self.record.display.as_deref().unwrap_or(invited)
    }

    /// Every seat but the player's.
    pub fn others(&self) -> impl Iterator<Item = &Seat> {
        self.log.game().seats().iter().filter(|seat| seat.name != self.record.seat)
    }

    fn may_play(&self) -> bool {
        let Record { foul, replaced, deputy, .. } = &self.record;
        foul.is_none() && !replaced && deputy.is_none() && self.is_whole()
    }

    /// Whether he has the move only in order to carry slips, and has none to carry.
    pub fn is_collecting(&self) -> bool {
        self.has_move() && self.log.game().collects_slips() && self.slips().next().is_none()
    }

    /// Whether he has not got the move, but can write slips.
    pub fn may_write_slips(&self) -> bool {
        self.log.game().lets_write_aside(&self.record.seat) && self.may_play()
    }

    pub fn owes_slip(&self) -> bool {
        self.may_write_slips()
            && self.log.game().owes_slip(&self.record.seat, &Vec::from_iter(self.slips().cloned()))
    }

    /// Whether the game is finished, and his next send opens his cards.
    pub fn owes_deck_key(&self) -> bool {
        self.may_play() && self.log.owes_deck_key(&self.record.seat)
    }

    pub fn owes_dice(&self) -> bool {
        match &self.record.deputy {
            Some(deputy) => self.log.deputy_owes_dice(deputy) && self.is_whole(),
            None => self.has_move() && self.log.owes_dice(&self.record.seat),
        }
    }

    /// The deputy that the player has named, in the log or in a slip that he has signed.
    pub fn deputy(&self) -> Option<DeputyCard> {
        let named = self.log.game().seat(&self.record.seat).and_then(|seat| seat.deputy());
        named.or_else(|| self.own_slips().find_map(Slip::deputy))
    }

    pub fn has_club_as_deputy(&self) -> bool {
        let is_held = |card| self.berth.as_ref().is_some_and(|berth| berth.has_deputy(card));
        self.deputy().is_some_and(|card| card.is_for_a_club() || is_held(card))
    }

    /// Whether he owes dice that his club may have given already, for another version of the ask.
    pub fn awaits_club(&self) -> bool {
        let has_heard = |berth: &Berth| {
            let is_his =
                berth.is_chosen || self.deputy().is_some_and(|card| berth.has_deputy(card));
            // A referee who is about to drop the club's copy has seen all that it answered.
            let dropped = self.unsettled_race().map(|race| race.head);
            is_his
                && berth.head.is_some_and(|head| head == self.log.head() || Some(head) == dropped)
        };
        self.log.owes_dice(&self.record.seat)
            && self.may_play()
            && self.has_club_as_deputy()
            && !self.record.has_left_club
            && !self.berth.as_ref().is_some_and(has_heard)
    }

    pub(crate) fn check_club_heard(&self) -> Result<()> {
        if !self.awaits_club() {
            return Ok(());
        }
        let reach = match self.berth {
            Some(_) => advice!("When it is back, ", Hint::Fetch, " brings them."),
            None => advice!("Open the game's link at that club with ", Hint::Receive, "."),
        };
        Err(Failure::new("the dice wait for your club, which may have rolled them already")
            .hint(reach)
            .hint(advice!("To play on by mail instead, use ", Hint::LeaveClub, ".")))
    }

    /// Those to hand that the log lacks.
    pub fn slips(&self) -> impl Iterator<Item = &Slip> {
        self.record.slips.iter().filter(|slip| !self.log.game().has_carried(slip))
    }

    pub fn own_slips(&self) -> impl Iterator<Item = &Slip> {
        self.slips().filter(|slip| slip.by == self.record.seat)
    }

    /// What the player hands on: the events from `seq`, and then the proof of a foul or his slips that
    /// are not yet in.
    pub fn text_from(&self, seq: usize) -> String {
        let proof = self.record.proof.as_ref().filter(|proof| proof.on == self.log.head());
        let slips = || self.own_slips().map(Slip::line).collect();
        self.log.text_from(seq) + &proof.map_or_else(slips, |proof| proof.line.clone())
    }

    /// The seats whose deputies may have mail that the player should see before he signs.
    pub fn deputies_to_ask(&self) -> Vec<&str> {
        let seats =
            self.log.game().seats().iter().filter(|it| {
                it.deputy().is_some_and(|card| !card.is_for_a_club()) && self.may_play()
            });
        let seats = seats.map(|seat| seat.name.as_str());
        seats.filter(|seat| self.is_referee() || *seat == self.record.seat).collect()
    }

    /// Whether mail goes to the address that is kept under this name. A deputy writes to its player too.
    pub fn writes_to(&self, name: &str) -> bool {
        name != self.record.seat || self.record.deputy.is_some()
    }

    /// What to call a file of the game as it stands. Many players' slips can follow one event.
    pub fn file_stem(&self) -> String {
        let signer =
            self.own_slips().next().map(|slip| format!("-{}", slip.by)).unwrap_or_default();
        format!("{}-{:04}{signer}", self.name, self.log.entries().len() - 1)
    }

    /// Whether the player has yet to sign his join, and so can still withdraw it.
    pub fn is_joining(&self) -> bool {
        self.log.game().seat(&self.record.seat).is_some_and(|seat| !seat.joined)
            && self.own_slips().next().is_none()
    }

    pub fn is_referee(&self) -> bool {
        self.log.game().seat(&self.record.seat).is_some_and(|seat| seat.is_referee())
            && self.record.deputy.is_none()
    }

    /// Whether the log has all that is known to have been sent. One restored from a backup may not.
    pub fn is_whole(&self) -> bool {
        let entries = self.log.entries();
        self.record.sent <= entries.len()
            && !self.is_doubted()
            && [self.record.signed, self.record.last_slip_on]
                .iter()
                .flatten()
                .all(|id| entries.iter().rev().any(|entry| entry.id == *id))
    }

    /// Whether it is a club's copy, which turns may have gone past by mail.
    pub(crate) fn is_doubted(&self) -> bool {
        // The dice that he owed on that copy do not make it any later.
        let entries = self.log.entries();
        let is_his_dice = |it: &Entry| it.by == self.record.seat && it.kind == Kind::Dice;
        let skipped = usize::from(entries.last().is_some_and(is_his_dice));
        entries.iter().rev().take(1 + skipped).any(|it| Some(it.id) == self.record.doubted)
    }

    /// To sign on a log that is not whole would fork the game.
    pub fn check_whole(&self) -> Result<()> {
        if self.is_whole() {
            return Ok(());
        }
        let (how, cause) = match self.is_doubted() {
            true => ("may be", "It is the club's, and turns may have gone by mail since."),
            false => ("is", "A restored backup or a sync tool can do that."),
        };
        Err(Failure::new(format!(
            "your copy of {} {how} older than one that has been sent, so you cannot move in it yet",
            self.name
        ))
        .hint(advice!(
            cause,
            " Open the latest turn with ",
            Hint::Receive,
            ": look in your sent mail, or ask for it."
        ))
        .hint(advice!(
            "If nobody has a later one, ",
            Hint::Settle,
            " on the latest that there is plays on from there."
        )))
    }

    /// The record to store, which names the player's last event that the others have.
    pub(super) fn marked_record(&self) -> Record {
        let mut sent = self.log.entries().iter().take(self.record.sent);
        let last = sent.rfind(|entry| entry.by == self.record.seat).filter(|_| self.is_whole());
        Record { signed: last.map(|entry| entry.id).or(self.record.signed), ..self.record.clone() }
    }

    /// The race that the player, as referee, has yet to settle by ruling again.
    pub fn unsettled_race(&self) -> Option<&Dropped> {
        let race = self.record.dropped.as_ref()?;
        let settles = |it: &Remark| matches!(it, Remark::Dropped { branch, .. } if branch == race);
        (!self.log.game().remarks().iter().any(settles)).then_some(race)
    }

    /// The first event after the player's last turn or slip. What his program signs unasked is not a turn.
    pub fn since_last_turn(&self) -> usize {
        let mut entries = self.log.entries().iter();
        entries
            .rfind(|entry| {
                entry.by == self.record.seat && !matches!(entry.kind, Kind::Dice | Kind::Publish)
                    || Some(entry.id) == self.record.last_slip_on
            })
            .map_or(0, |entry| entry.seq + 1)
    }

    /// Whether the player has signed something that he has not handed on.
    pub fn has_unsent(&self) -> bool {
        self.log.last_by(&self.record.seat).is_some_and(|entry| entry.seq >= self.record.sent)
            || self.record.has_unsent_slip && self.own_slips().next().is_some()
    }
}
