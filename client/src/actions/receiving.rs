//! Taking in logs. The chain decides what is new, never a file's name or date.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use pbem_core::{Fault, Hash, Hint, Log, Replay, Skim, Slip, advice};
use rayon::prelude::*;

use super::Arrival;
use super::branches::holds;
use super::keys::NAMELESS;
use super::unpacking::Intake;
use crate::failure::{Failure, Result};
use crate::parcels::Parcel;
use crate::records::MyGame;

/// What a log is called when it comes from a club.
pub const CLUBS_COPY: &str = "the club's copy";
pub const CLUBS_BRANCH: &str = "a branch that the club was sent";

/// A parcel that holds.
pub(super) struct SoundCopy {
    pub label: String,
    pub named: bool,
    pub log: Log,
}

/// The place of a parcel that need not be verified again, and its log.
type Verified = (usize, Log);

type Reading = std::result::Result<Log, Fault>;

/// Games that are new here are verified side by side, and so many bound the memory in use.
const GAMES_AT_ONCE: usize = 8;

impl Intake<'_> {
    /// Each parcel is a plain log by now.
    pub(super) fn receive_logs(&mut self, parcels: Vec<Parcel>) {
        let mut games: BTreeMap<Hash, Vec<(Parcel, Skim)>> = BTreeMap::new();
        for parcel in parcels {
            match Skim::of(&parcel.bytes) {
                Some(skim) => games.entry(skim.game).or_default().push((parcel, skim)),
                None if parcel.named => {
                    let fault = Log::verify(&parcel.bytes).err().map(Failure::of_arrival);
                    self.received.failures.extend(fault.map(|it| it.about(&parcel.label)));
                }
                None => {}
            }
        }
        let (home, count) = (self.home, games.len());
        let work = (count > 1).then(|| home.begin_work());
        games.values_mut().for_each(|it| it.sort_by_key(|(_, skim)| Reverse(skim.events)));
        let mut games = games.into_iter().map(|(id, it)| (id, home.game_with_id(id), it));
        while games.len() > 0 {
            let lot = Vec::from_iter(games.by_ref().take(GAMES_AT_ONCE));
            let read = lot.into_par_iter().map(|(id, name, parcels)| {
                let longest = name.is_none().then(|| Log::told(&parcels[0].0.bytes));
                (id, name, parcels, longest)
            });
            for (id, name, parcels, longest) in read.collect::<Vec<_>>() {
                if let Some(Err(cancelled)) =
                    work.as_ref().map(|_| home.advance("Reading the games", count))
                {
                    return self.received.fail(cancelled.into());
                }
                if let Err(failure) = self.receive_game(id, name, parcels, longest) {
                    self.received.cut_short(failure);
                }
            }
        }
    }

    /// The game has a `name` here, or else its `longest` parcel has been read.
    fn receive_game(
        &mut self,
        id: Hash,
        name: Option<String>,
        parcels: Vec<(Parcel, Skim)>,
        longest: Option<Reading>,
    ) -> Result<()> {
        let (mut game, verified) = match name {
            Some(name) => (self.home.game(&name)?, None),
            None => match self.resume(&parcels, longest)? {
                Some((game, verified)) => (game, Some(verified)),
                None => return Ok(()),
            },
        };
        let is_restored = verified.is_some();
        let mut resumed = is_restored;
        if game.record.away {
            if !parcels.iter().any(|(parcel, _)| parcel.named) {
                return Ok(());
            }
            self.received.note(format!("{} is back among your games.", game.name));
            (game.record.away, resumed) = (false, true);
        }
        let mut slips = Vec::new();
        for (Parcel { label, bytes, named }, _) in &parcels {
            let label = named.then(|| label.clone());
            slips.extend(Slip::all_in(bytes).into_iter().map(|slip| (label.clone(), slip)));
        }
        let (copies, faults) = check(&game.log, parcels, verified);
        let before = game.clone();
        // His own last mail is as much as he can know.
        let is_confirmed = |it: &SoundCopy| {
            let head = it.log.head();
            let is_as_long =
                Some(head) == game.record.doubted || game.is_doubted() && head == game.log.head();
            it.label != CLUBS_COPY && is_as_long
        };
        if copies.iter().any(is_confirmed) {
            (game.record.doubted, resumed) = (None, true);
        }
        let (any_sound, earlier_failures) = (!copies.is_empty(), self.received.failures.len());
        let longest = copies.iter().map(|copy| copy.log.entries().len()).max().unwrap_or(0);
        let mut game = self.choose_branch(game, copies)?;
        if is_restored {
            // The player has it from his mail, so whatever he signed in it has gone out.
            game.record.sent = game.record.sent.max(longest.min(game.log.entries().len()));
            if self.home.me()?.name == NAMELESS {
                self.home.rename_key(game.typed_name())?;
            }
        }
        if self.settle && any_sound {
            self.overrule_early(id)?;
        }
        self.heed_early(&mut game);
        for (parcel, skim, fault) in faults {
            if parcel.named || skim.events > game.log.entries().len() {
                self.received.fail(self.refuse(&mut game, &parcel, skim, fault)?);
            }
        }
        let has_moved = resumed || game.log.head() != before.log.head();
        let fresh = game.record.deputy.is_none() && self.take_slips(&mut game, slips) || has_moved;
        if game.owes_dice()
            && !game.has_club_as_deputy()
            && game.deputies_to_ask().contains(&&*game.record.seat)
        {
            self.received.note("You have rolled these dice here, though another computer usually rolls for you. Open its last mail too: it would show if the same roll was asked for twice.");
        }
        if fresh || game.log.owes_dice(&game.record.seat) {
            let (stored, note) = self.home.move_on(&before, game)?;
            game = self.home.answer_if_owed(stored)?;
            self.received.notes.extend(note.map(Into::into));
        }
        let (names, failures) =
            (game.log.game().names(), self.received.failures.split_off(earlier_failures));
        self.received.failures.extend(failures.into_iter().map(|it| it.naming(&names)));
        if any_sound || self.received.failures.len() == earlier_failures {
            self.received.arrivals.push(Arrival { game, fresh });
        }
        Ok(())
    }

    /// Takes up a game that this home lacks, if the player's key has a seat in it.
    fn resume(
        &mut self,
        parcels: &[(Parcel, Skim)],
        mut longest: Option<Reading>,
    ) -> Result<Option<(MyGame, Verified)>> {
        let card = self.home.identity()?.map(|me| me.card);
        for (place, (parcel, _)) in parcels.iter().enumerate() {
            let log = match longest.take().unwrap_or_else(|| Log::told(&parcel.bytes)) {
                Ok(log) => log,
                Err(fault) if parcel.named => {
                    return Err(Failure::of_arrival(fault).about(&parcel.label));
                }
                Err(_) => continue,
            };
            let (game, label) = (log.game(), &parcel.label);
            if let Some(seat) = game.seats().iter().find(|seat| seat.joined && seat.card == card) {
                let (title, me) = (game.title(), seat.typed_name());
                self.received.note(match game.next() {
                    Some(_) => format!("Resuming \"{title}\" as {me}. Make sure that this is its latest turn: if you move on an older one, the game will have two versions."),
                    None => format!("\"{title}\", which you played as {me}, is among your games."),
                });
                // It starts from the first event, so that every copy is weighed like any other.
                let start = Replay::default().telling_from(0).until(0).read(&parcel.bytes)?;
                return Ok(Some((self.home.sit(game.title(), &seat.name, start), (place, log))));
            }
            let open = game.seats().iter().any(|seat| seat.is_awaited());
            let invitation = format!("{label} is an invitation to \"{}\"", game.title());
            let join =
                advice!("To take a seat, use ", Hint::Join.with(format!("\"{label}\"")), ".");
            match (open, parcel.named) {
                (true, true) => return Err(Failure::new(invitation).hint(join)),
                (true, false) => self.received.note(advice!(invitation, ". ", join)),
                (false, true) => {
                    return Err(Failure::new(format!(
                        "{label} is a game in which you have no seat"
                    ))
                    .hint(advice!(
                        Hint::Verify,
                        " shows anyone's game. If it is one of your own, first bring your key here with ",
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
        let failure = Failure::of_arrival(fault.clone()).about(&parcel.label);
        let (Some(at), Some(_)) = (fault.at, &fault.by) else { return Ok(failure) };
        let kept =
            self.home.keep_evidence(&game.name, skim.head.unwrap_or(skim.game), &parcel.bytes)?;
        if fault.ends_game
            && let Ok(sound) = Replay::default().until(at.saturating_sub(1)).read(&parcel.bytes)
            && holds(&sound, &game.log)
        {
            game.record.foul = Some(format!("{fault}, which loses the game for that side"));
            game.record.fouler = fault.seat().map(str::to_owned);
            self.home.store_record(game)?;
        }
        Ok(failure.details(format!("The file is kept as {}.", kept.display())))
    }
}

/// Verifies the parcels, which come longest first, and leaves out those found that add nothing.
fn check(
    mine: &Log,
    parcels: Vec<(Parcel, Skim)>,
    mut verified: Option<Verified>,
) -> (Vec<SoundCopy>, Vec<(Parcel, Skim, Fault)>) {
    let (mut copies, mut faults) = (Vec::<SoundCopy>::new(), Vec::new());
    for (place, (parcel, skim)) in parcels.into_iter().enumerate() {
        let has_it = |log: &Log| {
            log.entries().get(skim.events - 1).is_some_and(|entry| Some(entry.id) == skim.head)
        };
        if !parcel.named && (has_it(mine) || copies.iter().any(|copy| has_it(&copy.log))) {
            continue;
        }
        let known = verified.take_if(|it| it.0 == place);
        match known.map_or_else(|| mine.verify_copy(&parcel.bytes), |it| Ok(it.1)) {
            Ok(log) => copies.push(SoundCopy { label: parcel.label, named: parcel.named, log }),
            Err(fault) => faults.push((parcel, skim, fault)),
        }
    }
    (copies, faults)
}
