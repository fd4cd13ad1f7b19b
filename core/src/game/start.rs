//! Event 0: checking it, and laying out the game.

use std::collections::BTreeMap;
use std::sync::Arc;

use pbem_ruleset::{Line, Player, Setup, Story, advice, prose};

use super::Game;
use super::decks::{Decks, Pack};
use super::history::History;
use super::position::Position;
use super::seats::Seats;
use crate::crypto::Hash;
use crate::format::body::{DiceFrom, Options, Start};
use crate::{Hint, Refusal, Scenario, scenarios};

impl Game {
    pub(crate) fn start(
        start: Start,
        id: Hash,
        by: &str,
        next: Option<&str>,
        story: &mut Story,
    ) -> Result<Self, Refusal> {
        let mut game = Self::lay_out(start, id, by)?;
        story.tell(|| {
            let seats = game.seats.iter().map(|seat| match seat.side == seat.name {
                true => seat.name.clone(),
                false => format!("{} ({})", seat.name, seat.side),
            });
            Line::new(format!("{by} starts \"{}\" for {}.", game.title, prose::list(seats)))
        });
        game.together = game.format > 1 && next == Some(by);
        game.pass(&Vec::from_iter(game.joiner_after(game.seats.named(by)?)), next, id)?;
        Ok(game)
    }

    pub(crate) fn lay_out(start: Start, id: Hash, by: &str) -> Result<Self, Refusal> {
        if !start.scenario.is_object() {
            return Err(Refusal::new("the scenario is not an object"));
        }
        let keyed = start.seats.iter().filter(|seat| seat.deputy.is_some() || seat.deck.is_some());
        if keyed.clone().any(|seat| seat.name != by) {
            return Err(Refusal::new(
                "only the creator's own seat can list a deputy or a deck key",
            ));
        }
        let keys = keyed.map(|seat| (seat.deputy, seat.deck)).next();
        let seats = Seats::new(start.seats, by)?;
        if start.dice == DiceFrom::Referee && seats.referee().is_none() {
            return Err(Refusal::new("the referee is to answer for the dice, but there is none")
                .hint(advice!("Seat one with ", Hint::Seat.with("NAME:referee"), ".")));
        }
        let Options { commands, days_per_move, private_hands } = start.options.unwrap_or_default();
        if start.format < 2 && (keys.is_some() || private_hands) {
            return Err(Refusal::new("format 1 has no deputies and no decks"));
        }
        let rulebook = scenarios::rulebook(&start.rules)?;
        if start.format < rulebook.first_format {
            let Start { format, rules, .. } = start;
            return Err(Refusal::new(format!("format {format} has no `{rules}` rules")));
        }
        let read_decks = rulebook.decks.filter(|_| start.format > 1);
        let decks = read_decks.map(|read| read(&start.scenario)).transpose()?;
        let pack = Pack::new(decks.unwrap_or_default(), private_hands);
        let players = players(&seats, commands.unwrap_or_default())?;
        let setup = Setup { scenario: &start.scenario, revision: start.revision, players };
        let rules = (rulebook.start)(&setup)?;
        let position = Position { rules, hidden: BTreeMap::new(), public: Default::default() };
        let mut game = Self {
            id,
            format: start.format,
            together: false,
            rounds: Default::default(),
            carried: Default::default(),
            decks: Decks::new(&pack),
            pack: Arc::new(pack),
            title: start.title,
            scenario: Arc::new(Scenario(start.scenario)),
            dice_from: start.dice,
            days_per_move,
            seats,
            events: 0,
            mover: None,
            ask: None,
            offer: None,
            seals: Default::default(),
            ending: None,
            ended: None,
            history: History::default(),
            fresh: Arc::new(position.clone()),
            position,
            rolled: 0,
            remarks: Vec::new(),
        };
        let (creator, (deputy, deck)) = (game.seats.named(by)?, keys.unwrap_or_default());
        deputy.map_or(Ok(()), |_| game.seats.appoint(creator, deputy, 0))?;
        game.add_deck_key(creator, deck)?;
        Ok(game)
    }
}

fn players(
    seats: &Seats,
    mut commands: BTreeMap<String, Vec<String>>,
) -> Result<Vec<Player>, Refusal> {
    let playing = seats.iter().enumerate().filter(|(_, seat)| seat.is_playing());
    let players = playing.map(|(id, seat)| Player {
        seat: id,
        name: seat.name.clone(),
        side: seat.side.clone(),
        commands: commands.remove(&seat.name).unwrap_or_default(),
    });
    let players = players.collect();
    match commands.keys().next() {
        Some(name) => {
            Err(Refusal::new(format!("commands are dealt to `{name:.64}`, who is no player")))
        }
        None => Ok(players),
    }
}
