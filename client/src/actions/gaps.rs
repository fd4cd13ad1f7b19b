//! Pasted events that come before those that they follow. They are kept until the gap is filled,
//! and meanwhile they show that the home's copy is not the latest.

use pbem_core::{Hash, Slip, advice};

use super::unpacking::Intake;
use crate::failure::{Failure, Result};
use crate::parcels::block::Tail;
use crate::parcels::{Unwrapped, request, wrapping};
use crate::records::{MyGame, Token};

const EARLY: &str = "mail/early";
/// An empty file for each early block that the player has settled against.
const OVERRULED: &str = "mail/overruled";
/// Anyone who has seen a game can make up blocks for it, so only so many are kept.
const MOST_EARLY: usize = 100;

fn file_of(folder: &str, tail: &Tail) -> String {
    format!("{folder}/{:.16}-{:08}-{:.16}.txt", tail.game, tail.first, tail.head)
}

impl Intake<'_> {
    /// Those of one game, or all.
    pub(super) fn early_blocks(&self, game: Option<Hash>) -> Vec<Unwrapped> {
        let start = game.map(|game| format!("{EARLY}/{game:.16}")).unwrap_or_default();
        let read = |label: String| {
            let contents = wrapping::unwrap(self.home.read(&label).ok()??);
            Some(Unwrapped { label, named: false, contents })
        };
        let files = self.home.list(EARLY).into_iter();
        files.filter(|it| it.starts_with(&start)).filter_map(read).collect()
    }

    fn early_tails(&self, game: Hash) -> impl Iterator<Item = Tail> {
        self.early_blocks(Some(game)).into_iter().flat_map(|block| block.contents.tails)
    }

    /// Gives whether it is kept. Room is made for one that is shown to be of a game that is here.
    pub(super) fn keep_early(&self, tail: &Tail) -> bool {
        let (home, mut kept) = (self.home, self.home.list(EARLY));
        let is_shown = |game| self.shown_by(tail, &game).is_some();
        let has_room = kept.len() < MOST_EARLY
            || home.game_by_id(tail.game).is_some_and(is_shown) && home.remove(kept.pop()).is_ok();
        has_room && home.write(&file_of(EARLY, tail), tail.block().as_bytes()).is_ok()
    }

    /// Stops the player signing on a copy that the early blocks show to be old. The caller stores the game.
    pub(super) fn heed_early(&self, game: &mut MyGame) {
        let shown =
            self.early_tails(game.record.game).filter_map(|tail| self.shown_by(&tail, game)).max();
        game.record.sent = game.record.sent.max(shown.unwrap_or(0));
    }

    /// The same for a game that is stored, if it is.
    pub(super) fn heed_early_in(&self, id: Hash) -> Result<()> {
        let Some(mut game) = self.home.game_by_id(id) else { return Ok(()) };
        let sent = game.record.sent;
        self.heed_early(&mut game);
        if game.record.sent == sent { Ok(()) } else { self.home.store_record(&game) }
    }

    /// How many events a tail shows that the game has, where it comes after a gap.
    fn shown_by(&self, tail: &Tail, game: &MyGame) -> Option<usize> {
        let is_later = tail.game == game.record.game && tail.first > game.log.entries().len();
        (is_later && !self.home.has(&file_of(OVERRULED, tail))).then_some(())?;
        let own = self.home.identity().ok()?.map(|me| (&*game.record.seat, me.card));
        let last = game.log.last_signed_in(&tail.text, own).filter(|last| *last >= tail.first)?;
        // The same players may have another game, and anyone could put this one's id on its events.
        let events = String::from_utf8_lossy(Slip::split(&tail.text).0);
        let line = events.lines().nth(last - tail.first)?;
        let mut logs =
            self.home.all_game_names().into_iter().filter_map(|it| self.home.log_file(&it).ok());
        (!logs.any(|log| String::from_utf8_lossy(&log).contains(line))).then_some(last + 1)
    }

    /// The player has said which copy stands, so what came early for this game stops him no more.
    pub(super) fn overrule_early(&self, game: Hash) -> Result<()> {
        self.early_tails(game).try_for_each(|tail| {
            self.home
                .commit([(file_of(OVERRULED, &tail), Some(&[][..])), (file_of(EARLY, &tail), None)])
        })
    }

    /// Tells of a request for the game whose id starts so. One that has come with a turn, or with
    /// its own answer, is only a quotation.
    pub(super) fn hear_request(&mut self, start: Token, parcel: &Unwrapped) {
        let asked = self.home.names_by_id().into_iter().find(|(id, _)| id.0.starts_with(&start.0));
        let Some(game) = asked.and_then(|(_, name)| self.home.game(&name).ok()) else {
            let unknown = Failure::new("it asks for the turns of a game that is not here")
                .hint("Open it where you play that game.");
            let is_all = parcel.contents.no_turn.is_some();
            return self.received.failures.extend(is_all.then(|| unknown.about(&parcel.label)));
        };
        let is_news = self.received.arrivals.iter().any(|it| it.fresh && it.game.name == game.name);
        if is_news || self.received.asked_for.contains(&game.name) {
            return;
        }
        match game.check_whole() {
            Ok(()) => _ = self.received.asked_for.insert(game.name),
            Err(behind) => self.received.fail(behind),
        }
    }

    /// Says what the player lacks of each game that has just come, and how to ask for it.
    pub(super) fn tell_of_gaps(&mut self) {
        for game in self.received.arrivals.iter().map(|it| &it.game).filter(|it| !it.is_whole()) {
            if self.received.lacking.insert(game.record.game) {
                let request = request::link(self.home, game.record.game);
                let note = advice!(format!(
                    "Later turns of {} have not reached you, so you cannot move in it yet.",
                    game.name
                ));
                self.received.notes.push(note.with_details(format!(
                    "To ask for them, mail this to another player: {request}"
                )));
            }
        }
    }
}
