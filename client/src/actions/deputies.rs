//! Naming a deputy, and being one.

use std::collections::BTreeMap;

use pbem_core::{Deputy, DeputyCard, Kind, Line, Log, Turn};
use serde::{Deserialize, Serialize};

use crate::failure::{Failure, Result};
use crate::records::{Address, Home, LockedHome, MyGame};

/// All that a deputy is given. It holds a secret, though not one that can read or order anything.
#[derive(Serialize, Deserialize)]
pub struct Commission {
    #[serde(default)]
    pbem_deputy: u8,
    pub seat: String,
    pub deputy: Deputy,
    pub addresses: BTreeMap<String, Address>,
    pub log: String,
}

impl Commission {
    pub fn read(file: &[u8]) -> Result<Self> {
        crate::records::versions::check(file)?;
        serde_json::from_slice(&pbem_core::decode(file)).map_err(|_| {
            Failure::new("it is not a deputy's file, or is damaged")
                .hint("The player writes one with `pbem deputy export FILE`.")
        })
    }

    pub fn file(&self) -> Vec<u8> {
        serde_json::to_vec(self).expect("a commission is plain data")
    }
}

impl Home {
    /// The secret of the deputy that the player has named, in the log or in a slip that he has signed.
    pub fn deputy(&self, game: &MyGame) -> Result<Deputy> {
        let card = game.deputy().ok_or_else(|| {
            Failure::new("you have no deputy in this game")
                .hint("Name one, and send that turn first.")
        })?;
        Deputy::of(self.key()?, &card)
            .ok_or_else(|| Failure::new("the seat's deputy was named by another key"))
    }

    /// A new deputy: the club's, if the game is at one that the player trusts.
    fn new_deputy(&self, game: &MyGame) -> Result<DeputyCard> {
        let (key, chance) = (self.key()?, &mut self.chance()?);
        Ok(match &game.berth {
            Some(berth) if self.trusts_club_of(game)? => {
                Deputy::for_club(key, berth.club.id(), chance)
            }
            _ => Deputy::generate(key, chance),
        }
        .card())
    }

    /// The deputy that the log should name instead, if it does not agree with where the game is.
    fn deputy_due(&self, game: &MyGame) -> Result<Option<Option<DeputyCard>>> {
        let Some(berth) = &game.berth else {
            return Ok((game.record.has_left_club && game.deputy().is_some()).then_some(None));
        };
        if !self.trusts_club_of(game)? {
            return Ok(game.has_club_as_deputy().then_some(None));
        }
        let is_settled = match game.deputy() {
            Some(card) => berth.has_deputy(card),
            // He has ended one, and has not chosen the club again since.
            None => {
                !berth.is_chosen
                    && game
                        .log
                        .entries()
                        .iter()
                        .any(|it| it.by == game.record.seat && it.kind == Kind::Deputy)
            }
        };
        (!is_settled).then(|| self.new_deputy(game).map(Some)).transpose()
    }

    /// The turn with any change of deputy that is due. One that cannot be made now waits for the next.
    pub(super) fn with_deputy_due(&self, game: &MyGame, turn: Turn) -> Result<Turn> {
        let (played, draft) = (game.log.game(), turn.draft());
        let drafted = turn.game().seat(&game.record.seat).and_then(|seat| seat.deputy());
        let has_room = game.is_joining() || !played.seats().iter().any(|seat| seat.is_awaited());
        if drafted != game.deputy() || !has_room || draft.names_its_own_events(&game.log) {
            return Ok(turn);
        }
        let Some(deputy) = self.deputy_due(game)? else { return Ok(turn) };
        // It goes first, since the orders may pass the move.
        let mut changed = self.begin_turn(game)?;
        let is_made = changed.appoint(deputy).and_then(|()| changed.resume(draft)).is_ok();
        Ok(if is_made { changed } else { turn })
    }

    /// `me` is the player's own address, where the deputy is to send him its answers.
    pub fn commission(&self, game: &MyGame, me: Option<Address>) -> Result<Commission> {
        let (seat, mut addresses) = (game.record.seat.clone(), self.addresses(&game.name)?);
        addresses.remove(&format!("{seat}.deputy"));
        addresses.extend(me.map(|me| (seat.clone(), me)));
        Ok(Commission {
            pbem_deputy: 1,
            deputy: self.deputy(game)?,
            seat,
            addresses,
            log: game.log.text(),
        })
    }
}

impl LockedHome<'_> {
    /// Adds a new deputy to the player's join, if that is yet to be signed, and else to his turn.
    pub fn appoint_deputy(&self, game: &MyGame) -> Result<Vec<Line>> {
        let card = self.new_deputy(game)?;
        self.add_to_draft(game, |turn| Ok(turn.appoint(Some(card))?)).map(|(_, lines)| lines)
    }

    /// Takes up a game only to answer for one seat's dice.
    pub fn serve_as_deputy(&self, commission: Commission) -> Result<MyGame> {
        let Commission { seat, deputy, addresses, log, .. } = commission;
        let log = Log::told(log.as_bytes())?;
        if log
            .game()
            .seat(&seat)
            .is_none_or(|seat| seat.joined && seat.deputy() != Some(deputy.card()))
        {
            return Err(Failure::new("its game does not name this deputy").hint("Export it again."));
        }
        let mut game = match self.game_with_id(log.game().id()) {
            // What it holds already must stand, or it could answer a second version of an ask.
            Some(name) => self.game(&name)?,
            None => {
                let title = log.game().title().to_owned();
                let mut game = self.sit(&title, &seat, log);
                (game.record.sent, game.record.deputy) =
                    (game.log.entries().len(), Some(deputy.clone()));
                game
            }
        };
        if game.record.deputy.is_none() || game.record.seat != seat {
            return Err(Failure::new(format!(
                "this home already has that game, as {}",
                game.record.seat
            ))
            .hint("A deputy needs a home of its own."));
        }
        game.record.deputy = Some(deputy);
        self.store_addresses(&game.name, &addresses)?;
        self.answer_and_store(game)
    }
}
