//! A log whose every event holds.

use std::sync::Arc;

use pbem_ruleset::data::read_exact;
use pbem_ruleset::{Line, Story, Thrown};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::precheck::Prechecked;
use crate::crypto::{Hash, KeyCard};
use crate::format::body::{Attachment, Body, Say, Start};
use crate::format::event::Members;
use crate::format::{Fault, Verdict, time};
use crate::game::{Breach, Game, GameEvent};
use crate::{Kind, Refusal};

/// The limit on the canonical forms of a log's events together.
pub(super) const LARGEST_LOG: usize = 128 << 20;

/// How far back a slip may have been signed, which bounds the search for that event.
pub(crate) const OLDEST_SLIP: usize = 10_000;

/// A sound log, and the game that it replays to.
#[derive(Clone)]
pub struct Log {
    pub(super) entries: Vec<Entry>,
    pub(super) game: Game,
    pub(super) size: usize,
}

/// One sound event.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Entry {
    /// Its place, from 0.
    pub seq: usize,
    /// The hash that its signature covers.
    pub id: Hash,
    /// The seat that signed it.
    pub by: String,
    /// Whether it is dice that the seat's deputy signed.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub by_deputy: bool,
    /// Whether it counts as a `reveal` in a race, though it is of another kind.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) discloses: bool,
    /// As `docs/format.md` names it.
    pub kind: Kind,
    /// The signer's own claim.
    pub at: String,
    /// The seat that it gave the move to.
    pub next: Option<String>,
    /// The game turn that it was signed in; at the open table, a count of the players' turns.
    pub turn: u32,
    /// What happened, if the replay was asked to tell it.
    pub lines: Vec<Line>,
    #[serde(skip)]
    pub(crate) thrown: Option<Box<Thrown>>,
    #[serde(skip)]
    pub(crate) line: Arc<str>,
}

impl Entry {
    /// The signer's claim of the time, in seconds since 1970.
    pub fn time(&self) -> i64 {
        time::parse(&self.at).unwrap_or_default()
    }

    pub(crate) fn counts_as(&self, kind: &str) -> bool {
        let kind = Kind::named(kind);
        Some(self.kind) == kind || self.discloses && kind == Some(Kind::Reveal)
    }

    /// Entries keep only their text, so the few whose bodies are wanted later are read again.
    pub(crate) fn body<T: DeserializeOwned>(&self) -> Option<T> {
        serde_json::from_value(serde_json::from_str::<Members>(&self.line).ok()?.body).ok()
    }
}

impl Log {
    /// The game after the last event.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// Every event, of which there is at least one.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// The id of the last event.
    pub fn head(&self) -> Hash {
        self.entries.last().map_or(self.game.id(), |entry| entry.id)
    }

    /// The file: ASCII, an event a line.
    pub fn text(&self) -> String {
        self.text_from(0)
    }

    /// The lines of event `seq` and all after it.
    #[doc(hidden)]
    pub fn text_from(&self, seq: usize) -> String {
        self.entries.iter().skip(seq).flat_map(|entry| [&entry.line, "\n"]).collect()
    }

    /// The last event that `seat` signed.
    #[doc(hidden)]
    pub fn last_by(&self, seat: &str) -> Option<&Entry> {
        self.entries.iter().rfind(|entry| entry.by == seat)
    }

    /// Each file that a `say` has attached, with that event.
    pub fn attachments(&self) -> impl Iterator<Item = (&Entry, Attachment)> {
        self.entries.iter().filter(|entry| entry.kind == Kind::Say).flat_map(|entry| {
            entry
                .body::<Say>()
                .and_then(|say| say.files)
                .into_iter()
                .flatten()
                .map(move |file| (entry, file))
        })
    }

    /// The place of the event `id`, if a slip that is carried next may have been signed on it.
    pub(crate) fn place_for_slip(&self, id: Hash) -> Option<usize> {
        self.entries
            .iter()
            .rev()
            .take(OLDEST_SLIP)
            .find(|entry| entry.id == id)
            .map(|entry| entry.seq)
    }

    /// How many more bytes of events it can take.
    pub(crate) fn room(&self) -> usize {
        LARGEST_LOG.saturating_sub(self.size)
    }

    /// The ask that awaits its dice.
    pub(crate) fn open_ask(&self) -> Option<&Entry> {
        let ask = self.game.open_ask()?;
        self.entries.iter().rfind(|entry| entry.id == ask)
    }

    /// Checks event 0.
    pub(super) fn begin(checked: Prechecked, mut story: Story) -> Result<Self, Fault> {
        let members = &checked.event.members;
        let altered = |reason| Fault::at(Verdict::Altered, 0, reason);
        if members.seq != 0 || members.prev.is_some() {
            return Err(altered("the start of the log is missing".to_owned()));
        }
        let mut seats = members.body["seats"].as_array().into_iter().flatten();
        let listed = seats.find(|seat| seat["name"] == *members.by);
        let card: KeyCard = listed
            .and_then(|seat| read_exact("the card", &seat["card"]).ok())
            .ok_or_else(|| altered("it lists no card for its signer".to_owned()))?;
        if !checked.is_signed_by(&card) {
            return Err(altered("it does not match its signature".to_owned()));
        }
        let mut started = || {
            if members.kind != "start" {
                return Err(Refusal::new("a log opens with a `start`"));
            }
            check_time(&members.at)?;
            let start: Start = read_exact("the start", &members.body)?;
            Game::start(start, checked.event.id, &members.by, members.next.as_deref(), &mut story)
        };
        let game = started().map_err(|refusal| Fault::foul(0, &members.by, card, refusal))?;
        let mut log = Self { entries: Vec::new(), game, size: 0 };
        log.record(checked, 0, false, story);
        Ok(log)
    }

    /// Checks one more event, in the order of the table of verdicts. A fault spoils `self`.
    pub(super) fn append(
        &mut self,
        mut checked: Prechecked,
        mut story: Story,
    ) -> Result<(), Fault> {
        let seq = self.entries.len();
        if self.size + checked.event.size > LARGEST_LOG {
            let reason = "it takes the log past the limit of 128 MiB".to_owned();
            return Err(Fault::at(Verdict::Unreadable, seq, reason));
        }
        let altered = |reason| Fault::at(Verdict::Altered, seq, reason);
        let (by, card, pinned) = self.signer(&mut checked).map_err(altered)?;
        let turn = self.turn_of(&checked.event.members);
        let seed = checked.seed(&card, self.game.open_ask());
        let body = checked.event.members.body.take();
        let (members, by_deputy, prev) =
            (&checked.event.members, checked.by_deputy, Some(self.head()));
        let played = || {
            check_time(&members.at)?;
            let body = Body::parse(&members.kind, body)?;
            if by_deputy && self.open_ask().is_some_and(|ask| ask.at != members.at) {
                return Err(Refusal::new("a deputy's answer has the time of its ask").into());
            }
            let on = if let Body::Carry(carry) = &body {
                self.place_for_slip(carry.slip.on)
            } else {
                None
            };
            let (discloses, size) = (body.discloses(), checked.event.size);
            let mut onward = self
                .game
                .play(GameEvent { by, body, size, seed, prev, on, by_deputy }, &mut story)?;
            if by_deputy {
                onward = onward.into_iter().min().into_iter().collect();
            }
            self.game.pass(&onward, members.next.as_deref(), checked.event.id)?;
            Ok(discloses)
        };
        match played() {
            Ok(discloses) => self.record(checked, turn, discloses, story),
            // Anyone at all can sign for an open seat, and a deputy is not its player.
            Err(Breach::Signer(refusal)) if !pinned => return Err(altered(refusal.reason)),
            Err(Breach::Signer(refusal)) => {
                return Err(Fault::foul(seq, &members.by, card, refusal));
            }
            Err(Breach::Sealer { name, card, refusal }) => {
                return Err(Fault { ends_game: true, ..Fault::foul(seq, &name, *card, refusal) });
            }
        }
        Ok(())
    }

    /// The seat and card that signed an event in its place, and whether a fault is then that seat's.
    fn signer(&self, checked: &mut Prechecked) -> Result<(usize, KeyCard, bool), String> {
        let seat = self.game.seat(&checked.event.members.by);
        let deputy = seat.and_then(|seat| seat.deputy()).map(|deputy| deputy.keys());
        let deputy = deputy.filter(|keys| checked.take_as_deputys(keys));
        let members = &checked.event.members;
        if members.seq != self.entries.len() as i64 {
            return Err(format!(
                "the line there is numbered {}, so events are missing, repeated or out of order",
                members.seq
            ));
        }
        if members.prev != Some(self.head().to_string()) {
            return Err("it does not follow from the event before it".to_owned());
        }
        let unknown = || format!("its signer `{:.64}` has no key in this game", members.by);
        let by = self.game.seats.named(&members.by).map_err(|_| unknown())?;
        if let Some(keys) = deputy {
            return Ok((by, keys, false));
        }
        let known = self.game.seats()[by].card;
        let joining = || {
            read_exact("the card", &members.body["card"]).ok().filter(|_| members.kind == "join")
        };
        let card = known.or_else(joining).ok_or_else(unknown)?;
        if !checked.is_signed_by(&card) {
            return Err("it does not match its signature".to_owned());
        }
        Ok((by, card, known.is_some()))
    }

    fn turn_of(&self, event: &Members) -> u32 {
        let is_play = |kind| !matches!(kind, Kind::Start | Kind::Join | Kind::Dice | Kind::Carry);
        let last = self.entries.iter().rfind(|entry| is_play(entry.kind));
        let is_new = Kind::named(&event.kind).is_some_and(is_play)
            && last.is_none_or(|last| last.by != event.by);
        self.game
            .clock()
            .map_or(last.map_or(0, |last| last.turn) + u32::from(is_new), |clock| clock.turn)
    }

    fn record(&mut self, checked: Prechecked, turn: u32, discloses: bool, mut story: Story) {
        let event = checked.event;
        self.size += event.size;
        self.entries.push(Entry {
            seq: self.entries.len(),
            id: event.id,
            by: event.members.by,
            by_deputy: checked.by_deputy,
            discloses,
            kind: Kind::named(&event.members.kind).expect("only an event that holds is recorded"),
            at: event.members.at,
            next: event.members.next,
            turn,
            thrown: story.thrown.take().filter(|_| story.is_told()).map(Box::new),
            lines: self.game.lines_of(story),
            line: event.line.into(),
        });
    }
}

fn check_time(at: &str) -> Result<i64, Refusal> {
    time::parse(at).ok_or_else(|| Refusal::new("`at` is not a real YYYY-MM-DDTHH:MM:SSZ"))
}
