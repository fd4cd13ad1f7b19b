//! Taking in logs. The chain decides what is new, never a file's name or date.

use std::collections::{BTreeMap, BTreeSet};

use pbem_core::{Advice, Fault, Hash, Hint, Log, Replay, Skim, Slip, advice};

use super::branches::holds;
use super::keys::NAMELESS;
use crate::failure::{Failure, Result};
use crate::parcels::Parcel;
use crate::records::{LockedHome, MyGame};

/// What a log is called when it comes from a club.
pub const CLUBS_COPY: &str = "the club's copy";

/// All that came of some parcels.
#[derive(Default)]
pub struct Received {
    pub arrivals: Vec<Arrival>,
    /// The games of which the player should ask for the rest.
    pub lacking: BTreeSet<Hash>,
    /// The names of the games whose whole log another player asks for.
    pub asked_for: BTreeSet<String>,
    pub notes: Vec<Advice>,
    pub failures: Vec<Failure>,
    /// Whether the home itself failed, so that the same parcels are worth another try.
    pub unfinished: bool,
    /// Whether a club that the player uses could not be reached.
    pub is_club_down: bool,
}

impl Received {
    pub fn note(&mut self, note: impl Into<Advice>) {
        self.notes.push(note.into());
    }

    /// Keeps one arrival a game.
    pub fn add(&mut self, mut arrival: Arrival) {
        let same = |earlier: &mut Arrival| earlier.game.name == arrival.game.name;
        arrival.fresh |= self.arrivals.extract_if(.., same).any(|earlier| earlier.fresh);
        self.arrivals.push(arrival);
    }

    /// Has any arrival of this game tell of it as it now is.
    pub fn update(&mut self, game: &MyGame) {
        let same = self.arrivals.iter_mut().filter(|it| it.game.name == game.name);
        same.for_each(|arrival| arrival.game = game.clone());
    }

    /// Adds what came of later parcels.
    pub fn absorb(&mut self, later: Self) {
        later.arrivals.into_iter().for_each(|arrival| self.add(arrival));
        self.lacking.extend(later.lacking);
        self.asked_for.extend(later.asked_for);
        self.notes.extend(later.notes);
        self.failures.extend(later.failures);
        self.unfinished |= later.unfinished;
        self.is_club_down |= later.is_club_down;
    }
}

/// One game, after its parcels.
pub struct Arrival {
    pub game: MyGame,
    /// Whether any of them moved it on.
    pub fresh: bool,
}

/// A parcel that holds.
pub(super) struct SoundCopy {
    pub label: String,
    pub named: bool,
    pub log: Log,
}

impl LockedHome<'_> {
    /// Each parcel is a plain log by now.
    pub(super) fn receive_logs(&self, parcels: Vec<Parcel>, settle: bool) -> Received {
        let mut received = Received::default();
        let mut games: BTreeMap<Hash, Vec<(Parcel, Skim)>> = BTreeMap::new();
        for parcel in parcels {
            match Skim::of(&parcel.bytes) {
                Some(skim) => games.entry(skim.game).or_default().push((parcel, skim)),
                None if parcel.named => {
                    let fault = Log::verify(&parcel.bytes).err();
                    received
                        .failures
                        .extend(fault.map(|fault| Failure::from(fault).about(&parcel.label)));
                }
                None => {}
            }
        }
        for (id, mut parcels) in games {
            parcels.sort_by_key(|(_, skim)| std::cmp::Reverse(skim.events));
            if let Err(failure) = self.receive_game(id, parcels, settle, &mut received) {
                received.failures.push(failure);
                received.unfinished = true;
            }
        }
        received
    }

    fn receive_game(
        &self,
        id: Hash,
        parcels: Vec<(Parcel, Skim)>,
        settle: bool,
        received: &mut Received,
    ) -> Result<()> {
        let (mut game, mut resumed) = match self.game_with_id(id) {
            Some(name) => (self.game(&name)?, false),
            None => match self.resume(&parcels, received)? {
                Some(game) => (game, true),
                None => return Ok(()),
            },
        };
        let is_restored = resumed;
        if game.record.away {
            if !parcels.iter().any(|(parcel, _)| parcel.named) {
                return Ok(());
            }
            received.note(format!("{} is back among your games.", game.name));
            (game.record.away, resumed) = (false, true);
        }
        let slips = parcels
            .iter()
            .map(|(it, _)| (it.named.then(|| it.label.clone()), Slip::all_in(&it.bytes)));
        let slips = slips.collect();
        let (copies, faults) = check(&game.log, parcels);
        let before = game.clone();
        // His own last mail is as much as he can know.
        let is_confirmed =
            |it: &SoundCopy| it.label != CLUBS_COPY && Some(it.log.head()) == game.record.doubted;
        if copies.iter().any(is_confirmed) {
            (game.record.doubted, resumed) = (None, true);
        }
        let (any_sound, earlier_failures) = (!copies.is_empty(), received.failures.len());
        let longest = copies.iter().map(|copy| copy.log.entries().len()).max().unwrap_or(0);
        let mut game = self.choose_branch(game, copies, settle, received)?;
        if is_restored {
            // The player has it from his mail, so whatever he signed in it has gone out.
            game.record.sent = game.record.sent.max(longest.min(game.log.entries().len()));
            if self.me()?.name == NAMELESS {
                self.rename_key(&game.record.seat)?;
            }
        }
        if settle && any_sound {
            self.overrule_early(id)?;
        }
        self.heed_early(&mut game);
        for (parcel, skim, fault) in faults {
            if parcel.named || skim.events > game.log.entries().len() {
                received.failures.push(self.refuse(&mut game, &parcel, skim, fault)?);
            }
        }
        let has_moved = resumed || game.log.head() != before.log.head();
        let fresh = game.record.deputy.is_none() && game.take_slips(slips, received) || has_moved;
        if game.owes_dice()
            && !game.has_club_as_deputy()
            && game.deputies_to_ask().contains(&&*game.record.seat)
        {
            received.note("You answer for these dice in your deputy's place. Take in its log too, which would show any other version of this ask.");
        }
        if fresh || game.log.owes_dice(&game.record.seat) {
            let (stored, note) = self.move_on(&before, game)?;
            game = self.answer_if_owed(stored)?;
            received.notes.extend(note.map(Into::into));
        }
        if any_sound || received.failures.len() == earlier_failures {
            received.arrivals.push(Arrival { game, fresh });
        }
        Ok(())
    }

    /// Takes up a game that this home lacks, if the player's key has a seat in it.
    fn resume(
        &self,
        parcels: &[(Parcel, Skim)],
        received: &mut Received,
    ) -> Result<Option<MyGame>> {
        let card = self.identity()?.map(|me| me.card);
        for (parcel, _) in parcels {
            let log = match Log::told(&parcel.bytes) {
                Ok(log) => log,
                Err(fault) if parcel.named => return Err(Failure::from(fault).about(&parcel.label)),
                Err(_) => continue,
            };
            let (game, label) = (log.game(), &parcel.label);
            if let Some(seat) = game.seats().iter().find(|seat| seat.joined && seat.card == card) {
                received.note(format!(
                    "Resuming \"{}\" as {}. Make sure that this is the latest log: a turn signed on an older one would fork the game.",
                    game.title(),
                    seat.name
                ));
                // It starts from the first event, so that every copy is weighed like any other.
                let start = Replay::default().telling_from(0).until(0).read(&parcel.bytes)?;
                return Ok(Some(self.sit(game.title(), &seat.name, start)));
            }
            let open = game.seats().iter().any(|seat| seat.is_awaited());
            let invitation = format!("{label} is an invitation to \"{}\"", game.title());
            let join =
                advice!("To take a seat, use ", Hint::Join.with(format!("\"{label}\"")), ".");
            match (open, parcel.named) {
                (true, true) => return Err(Failure::new(invitation).hint(join)),
                (true, false) => received.note(advice!(invitation, ". ", join)),
                (false, true) => {
                    return Err(Failure::new(format!(
                        "{label} is a game in which your key has no seat"
                    ))
                    .hint(advice!(
                        Hint::Verify,
                        " reads anyone's game. To resume your own, first use ",
                        Hint::RestoreKey,
                        "."
                    )));
                }
                (false, false) => {}
            }
            break;
        }
        Ok(None)
    }

    /// Keeps a foul as evidence. If it is one that ends this very game, notes that too.
    fn refuse(
        &self,
        game: &mut MyGame,
        parcel: &Parcel,
        skim: Skim,
        fault: Fault,
    ) -> Result<Failure> {
        let failure = Failure::from(fault.clone()).about(&parcel.label);
        let (Some(at), Some(_)) = (fault.at, &fault.by) else { return Ok(failure) };
        let kept = self.keep_evidence(&game.name, skim.head.unwrap_or(skim.game), &parcel.bytes)?;
        if fault.ends_game
            && let Ok(sound) = Replay::default().until(at.saturating_sub(1)).read(&parcel.bytes)
            && holds(&sound, &game.log)
        {
            game.record.foul = Some(format!("{fault}, which loses the game for that side"));
            game.record.fouler = fault.seat().map(str::to_owned);
            self.store_record(game)?;
        }
        Ok(failure.hint(format!("The file is kept as {}.", kept.display())))
    }
}

/// Verifies the parcels, which come longest first, and leaves out those found that add nothing.
fn check(mine: &Log, parcels: Vec<(Parcel, Skim)>) -> (Vec<SoundCopy>, Vec<(Parcel, Skim, Fault)>) {
    let (mut copies, mut faults) = (Vec::<SoundCopy>::new(), Vec::new());
    for (parcel, skim) in parcels {
        let has_it = |log: &Log| {
            log.entries().get(skim.events - 1).is_some_and(|entry| Some(entry.id) == skim.head)
        };
        if !parcel.named && (has_it(mine) || copies.iter().any(|copy| has_it(&copy.log))) {
            continue;
        }
        match mine.verify_copy(&parcel.bytes) {
            Ok(log) => copies.push(SoundCopy { label: parcel.label, named: parcel.named, log }),
            Err(fault) => faults.push((parcel, skim, fault)),
        }
    }
    (copies, faults)
}
