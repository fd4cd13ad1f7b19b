//! A game as one viewer may see it: the public state, and the secrets that he holds.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, PoisonError};

use pbem_ruleset::rolls::handfuls;
use pbem_ruleset::scene::{Drawing, Easel, Scene, Search, Tray};
use pbem_ruleset::{
    Choice, Clock, Outcome, Outlook, OwnCopy, Ruleset, SeatId, Secret, Secrets, Section,
};
use serde::Serialize;
use serde_json::Value;

use super::Game;
use super::decks::{CardTable, Eyes};
use super::ledger::Seal;
use super::showing::Untrue;
use crate::crypto::seal::Opening;
use crate::crypto::{Hash, Key};
use crate::format::body::{Purpose, Roll, Terms};
use crate::format::note;

/// What one person can open. The default is the public, who can open nothing.
#[derive(Clone, Default)]
pub struct Viewer {
    /// The seals whose box for this viewer does not hold what was sealed.
    pub(crate) spoilt: BTreeSet<usize>,
    pub(crate) openings: BTreeMap<usize, Opening>,
    /// What was sealed in place of an unlock or a deck key. It serves only to prove the foul.
    pub(crate) unfit: BTreeMap<usize, Opening>,
    pub(crate) eyes: Eyes,
    /// For what a turn comes to need: the boxes of slips that it carries, or a new deck key.
    pub(crate) key: Option<Key>,
    own_copy: Option<OwnCopy>,
    /// The secrets that he has read, by their commitments. Every look at a table needs all its blocks.
    read: Arc<Mutex<BTreeMap<Hash, Arc<Secret>>>>,
}

impl Viewer {
    /// With what he has of the game outside its log, such as its module.
    #[doc(hidden)]
    pub fn having(self, own_copy: Option<OwnCopy>) -> Self {
        Self { own_copy, ..self }
    }

    pub(crate) fn outlook(
        &self,
        seat: SeatId,
        secrets: Secrets,
        cards: Option<CardTable>,
    ) -> Outlook {
        let piles = cards.map(|it| it.piles).unwrap_or_default();
        Outlook { seat, secrets, piles, own_copy: self.own_copy.clone() }
    }

    /// Also opens what `other` can.
    #[doc(hidden)]
    pub fn and(mut self, other: Self) -> Self {
        self.openings.extend(other.openings);
        self.eyes.faces.extend(other.eyes.faces);
        self
    }
}

/// A secret: who could read it and when, and what it is if the viewer may know.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(feature = "page-types", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct SecretView {
    /// The event from which its holders could read it.
    pub seal: usize,
    /// What everyone sees it called.
    pub label: String,
    /// The seat that sealed it.
    pub by: String,
    /// The seats that it was sealed for.
    pub holders: Vec<String>,
    /// The `dice` events of the rolls hidden behind it.
    pub rolled: Vec<usize>,
    /// The event from which everyone could read it.
    pub revealed: Option<usize>,
    /// Each substitute that it was boxed for later: the seat, and the event.
    pub shared: Vec<(String, usize)>,
    /// The ruling that excused its reveal.
    pub waived: Option<usize>,
    /// Whether no key that is still in the game can open it.
    pub lost: bool,
    /// What it is, in words.
    pub text: Option<String>,
    /// Whether the viewer's own box fails to hold what was sealed.
    pub spoilt: bool,
}

/// The table and what one viewer knows of it, to be drawn later. Unlike a [`Game`], it does not grow
/// with the log.
#[doc(hidden)]
pub struct Sight {
    rules: Arc<dyn Ruleset>,
    outlook: Outlook,
    outcome: Option<Outcome>,
    pub cards: Option<CardTable>,
}

#[doc(hidden)]
impl Sight {
    /// Of two sights of one moment, whether they show the same.
    pub fn is_like(&self, other: &Self) -> bool {
        self.outlook.secrets.keys().eq(other.outlook.secrets.keys()) && self.cards == other.cards
    }

    pub fn beside_drawing(&self) -> Vec<Section> {
        self.rules.beside_drawing(&self.outlook)
    }

    pub fn scene(&self) -> Option<Scene> {
        let scene = self.rules.scene(&self.outlook)?;
        Some(Scene { victory: self.victory(scene.victory), ..scene })
    }

    pub fn drawing(&self, easel: &mut Easel) -> Option<Drawing> {
        let drawing = self.rules.drawing(&self.outlook, easel)?;
        Some(Drawing { victory: self.victory(drawing.victory), ..drawing })
    }

    pub fn search_tray(&self, search: &Search) -> Tray {
        self.rules.search_tray(search, &self.outlook)
    }

    /// A table keeps no score, so it has only the result to give.
    fn victory(&self, score: Vec<String>) -> Vec<String> {
        let result = self.outcome.iter().map(|it| it.text.trim_end_matches('.').to_owned());
        if self.rules.has_pieces() { result.collect() } else { score }
    }
}

/// What the seat that has the move must do.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's own line names its members")]
pub enum Awaited {
    /// Take the seat.
    Join,
    /// Answer the ask in this event.
    Dice { ask: usize, by: String },
    /// Accept or decline.
    Reply { by: String, terms: Terms },
    /// Take a turn. Enforced rules say what there is to decide.
    Turn { prompt: Option<String> },
    /// Reveal what is still sealed, since play has ended.
    Reveals,
    /// The game is finished.
    Nothing,
}

impl Game {
    /// Whether `seat` has boxes to open, and so needs its key to see all that it may.
    #[doc(hidden)]
    pub fn has_secrets(&self, seat: &str) -> bool {
        self.seats.named(seat).is_ok_and(|seat| self.seals.is_held_by(seat) || self.has_cards())
    }

    /// Opens the boxes of `seat` with its key, checking each against its commitment.
    pub fn viewer(&self, seat: &str, key: Option<&Key>) -> Viewer {
        let mut viewer = Viewer::default();
        let (Ok(seat), Some(key)) = (self.seats.named(seat), key) else { return viewer };
        for seal in self.seals.held_by(seat).map(|seq| &self.seals[seq]) {
            let Some(held) = seal.box_for(seat, Some(key.card())) else { continue };
            let is_true = |opening: &Opening| {
                opening.commit(self.id, self.seats.name(seal.by), &seal.label) == seal.commit
            };
            match Opening::unbox(key, seal.commit, &held.bytes).filter(is_true) {
                Some(opening) if self.is_fit_for_cards(seal.by, seal.purpose, &opening) => {
                    viewer.openings.insert(seal.seq, opening);
                }
                opening => {
                    viewer.unfit.extend(opening.map(|opening| (seal.seq, opening)));
                    viewer.spoilt.insert(seal.seq);
                }
            }
        }
        let shown = viewer
            .openings
            .iter()
            .filter_map(|(&seal, it)| self.shown_in(&self.seals[seal], it)?.ok());
        viewer.openings.extend(Vec::from_iter(shown));
        (viewer.eyes, viewer.key) = (self.eyes(seat, key, &viewer.openings), Some(key.clone()));
        viewer
    }

    /// What the holders of each secret that has been revealed by `later`, a later state of this
    /// game, could see at this point: those on `side`, or all of them.
    #[doc(hidden)]
    pub fn hindsight(&self, later: &Self, side: Option<&str>) -> Viewer {
        let held = |seal: &Seal| {
            side.is_none_or(|side| {
                seal.holders().iter().any(|&seat| later.seats[seat].side == side)
            })
        };
        let opened = later.seals.iter().filter(|(_, seal)| held(seal));
        let openings = opened
            .filter_map(|(seq, seal)| Some((seq, Opening::clone(&seal.revealed.as_ref()?.1))));
        Viewer { openings: openings.collect(), eyes: later.eyes_after(side), ..Viewer::default() }
    }

    /// What the seat that has the move must do.
    pub fn awaited(&self) -> Awaited {
        let name = |seat| self.seats.name(seat).to_owned();
        match (&self.ask, &self.offer) {
            _ if self.mover.is_none() => Awaited::Nothing,
            _ if self.is_joining() => Awaited::Join,
            (Some(ask), _) => Awaited::Dice { ask: ask.seq, by: name(ask.by) },
            (_, Some(offer)) => Awaited::Reply { by: name(offer.by), terms: offer.terms.clone() },
            _ if self.has_ended() => Awaited::Reveals,
            _ => Awaited::Turn {
                prompt: Some(self.position.rules.prompt()).filter(|it| !it.is_empty()),
            },
        }
    }

    /// The turn and phase, under enforced rules.
    pub fn clock(&self) -> Option<Clock> {
        self.position.rules.clock()
    }

    /// Every secret so far, in the order sealed.
    pub fn secrets(&self, viewer: &Viewer) -> Vec<SecretView> {
        self.seals.iter().map(|(_, seal)| self.secret(seal, viewer)).collect()
    }

    /// During [`Log::retell`](crate::Log::retell), every secret that the last event may have changed.
    #[doc(hidden)]
    pub fn changed_secrets(&self, viewer: &Viewer) -> Vec<SecretView> {
        // Enforced rules have few secrets, and may word one by the position.
        let none = Default::default();
        let changed =
            self.seals.changed.union(if self.has_pieces() { &none } else { &self.seals.ruled });
        changed.map(|&seq| self.secret(&self.seals[seq], viewer)).collect()
    }

    fn secret(&self, seal: &Seal, viewer: &Viewer) -> SecretView {
        let shared = seal.boxes.iter().filter(|held| held.seq != seal.seq);
        SecretView {
            seal: seal.seq,
            label: seal.label.clone(),
            by: self.seats.name(seal.by).to_owned(),
            holders: self.seats.names(&seal.holders()),
            rolled: seal.rolls.iter().map(|roll| roll.seq).collect(),
            revealed: seal.revealed.as_ref().map(|(at, _)| *at),
            text: self.opening(seal.seq, viewer).map(|opening| self.spell_secret(seal, opening)),
            spoilt: viewer.spoilt.contains(&seal.seq),
            shared: shared.map(|held| (self.seats.name(held.to).to_owned(), held.seq)).collect(),
            waived: seal.waived,
            lost: self.seals.is_lost(seal),
        }
    }

    /// The position in words.
    pub fn describe(&self, viewer: &Viewer) -> Vec<Section> {
        self.shown().describe(&self.outlook(viewer))
    }

    /// The same for a program to read, where the rules can list it.
    #[doc(hidden)]
    pub fn listed(&self, viewer: &Viewer) -> serde_json::Map<String, Value> {
        self.position.rules.listed(&self.outlook(viewer))
    }

    /// The role that a seat has taken in play, and its bid in words.
    pub fn role(&self, seat: &str) -> Option<(&str, &str)> {
        self.position.rules.role(&self.seat(seat)?.side)
    }

    /// Reads the rules' own position, as a seat knows it.
    #[doc(hidden)]
    pub fn look<T>(
        &self,
        viewer: &Viewer,
        seat: &str,
        read: impl FnOnce(&dyn Ruleset, &Outlook) -> T,
    ) -> T {
        let seat = self.seats.named(seat).unwrap_or(SeatId::MAX);
        read(&*self.position.rules, &Outlook { seat, ..self.outlook(viewer) })
    }

    fn outlook(&self, viewer: &Viewer) -> Outlook {
        viewer.outlook(0, self.known_secrets(viewer), self.cards(viewer))
    }

    /// The position as an SVG document. The open table has none.
    pub fn picture(&self, viewer: &Viewer) -> Option<String> {
        self.scene(viewer).map(|scene| scene.svg())
    }

    /// What that picture shows, as data.
    #[doc(hidden)]
    pub fn scene(&self, viewer: &Viewer) -> Option<Scene> {
        self.sight(viewer).scene()
    }

    /// The rules as they are shown. They know only the score, which may not be what ended the game.
    fn shown(&self) -> Cow<'_, Box<dyn Ruleset>> {
        let mut rules = Cow::Borrowed(&self.position.rules);
        if let Some(outcome) = self.outcome().filter(|it| rules.outcome().as_ref() != Some(it)) {
            rules.to_mut().declare(&outcome);
        }
        rules
    }

    #[doc(hidden)]
    pub fn sight(&self, viewer: &Viewer) -> Sight {
        self.sights(std::slice::from_ref(viewer)).remove(0)
    }

    /// One for each viewer. They share one copy of the table.
    #[doc(hidden)]
    pub fn sights(&self, viewers: &[Viewer]) -> Vec<Sight> {
        let rules: Arc<dyn Ruleset> = self.shown().into_owned().into();
        let hidden = &self.position.hidden;
        let shown = match rules.secrets_shown() {
            Some(labels) => labels.iter().filter_map(|it| hidden.get_key_value(it)).collect(),
            None => Vec::from_iter(hidden),
        };
        let sight = |viewer: &Viewer| {
            let (cards, secrets) = (self.cards(viewer), self.known_of(shown.clone(), viewer));
            let outlook = viewer.outlook(0, secrets, cards.clone());
            Sight { rules: rules.clone(), outlook, outcome: self.outcome(), cards }
        };
        viewers.iter().map(sight).collect()
    }

    /// The standing orders of a playing seat.
    pub fn standing_orders(&self, seat: &str) -> Vec<Choice> {
        let seat = self.seats.named(seat).ok().filter(|&seat| !self.seats[seat].is_referee());
        seat.map(|seat| self.position.rules.standing_orders(seat)).unwrap_or_default()
    }

    pub(crate) fn opening<'a>(&'a self, seal: usize, viewer: &'a Viewer) -> Option<&'a Opening> {
        let public = self.seals[seal].revealed.as_ref().map(|(_, opening)| opening.as_ref());
        public.or(viewer.openings.get(&seal))
    }

    /// What the viewer knows and the rules do not.
    pub(crate) fn known_secrets(&self, viewer: &Viewer) -> Secrets {
        self.known_of(&self.position.hidden, viewer)
    }

    fn known_of<'a>(
        &self,
        seals: impl IntoIterator<Item = (&'a String, &'a usize)>,
        viewer: &Viewer,
    ) -> Secrets {
        let mut read = viewer.read.lock().unwrap_or_else(PoisonError::into_inner);
        let known = |(label, &seq): (&String, &usize)| {
            let (seal, opening) = (&self.seals[seq], self.opening(seq, viewer)?);
            let secret = match seal.rolls.is_empty() {
                true => {
                    read.entry(seal.commit).or_insert_with(|| seal.secret(opening).into()).clone()
                }
                false => seal.secret(opening).into(),
            };
            Some((label.to_owned(), secret))
        };
        seals.into_iter().filter_map(known).collect()
    }

    pub(super) fn spell_secret(&self, seal: &Seal, opening: &Opening) -> String {
        let rules = &self.position.rules;
        match seal.purpose {
            Purpose::Card(_) => return "the last permission to read that card".to_owned(),
            Purpose::DeckKey => return format!("the key to {}'s cards", self.seats.name(seal.by)),
            Purpose::Note | Purpose::Orders(_) => {}
        }
        if seal.is_ruled() {
            return rules.describe_secret(&seal.known_as, &seal.secret(opening));
        }
        match self.shown_in(seal, opening) {
            Some(Ok((shown, opening))) => return self.spell_secret(&self.seals[shown], &opening),
            Some(Err(Untrue)) => return "not the secret that it claims to show".to_owned(),
            None => {}
        }
        let note = match Value::from(opening.value.clone()) {
            Value::Null if seal.rolls.is_empty() => {
                Some("nothing, until a roll is hidden behind it".to_owned())
            }
            Value::Null => None,
            Value::String(text) => Some(note::unpadded(&text).to_owned()),
            value => Some(value.to_string()),
        };
        let thrown: Vec<Roll> = (seal.rolls.iter())
            .map(|hidden| Roll { faces: Some(hidden.faces(opening)), ..hidden.roll.clone() })
            .collect();
        // The parts of mixed dice count together only if one ask had them side by side.
        let mut from = 0;
        let runs = seal.rolls.chunk_by(|a, b| a.seq == b.seq && a.place + 1 == b.place);
        let rolls = runs.flat_map(|run| {
            let void = if run[0].void { " (taken back)" } else { "" };
            from += run.len();
            handfuls(&thrown[from - run.len()..from])
                .map(move |it| format!("{}: {}{void}", it.name(), rules.tell_roll(&it).text))
        });
        note.into_iter().chain(rolls).collect::<Vec<_>>().join("\n")
    }
}
