//! Whole games by bots or by random legal orders: the one suite that every ruleset must pass.
//!
//! `PBEM_GAMES` sets how many are played, `PBEM_SEED` the first seed, and `PBEM_KEEP` a folder
//! for each game's story and a picture of each turn.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use pbem_ruleset::{
    Chance, Departure, Dice, Level, Outlook, Refusal, Rulebook, Ruleset, SeatId, Secrets, Waiting,
};
use rayon::prelude::*;

use super::{Sandbox, setup, shipped};

/// Far more than any real game takes, so that a dead end fails and does not hang.
const MOST_STEPS: usize = 200_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Style {
    Bots,
    Random,
    /// The first side's bot, against the second's.
    Match([Level; 2]),
    /// The first side's bot, against one who only switches off the standing orders of this name.
    Silent(Level, &'static str),
}

/// What a batch of games came to.
#[derive(Debug, Default)]
pub struct Spread {
    /// The rulesets' tallies added up, with "won by SIDE" and "drawn".
    pub tally: BTreeMap<String, u32>,
    /// For each seed, the first letter of the side that won, or `=` for a draw.
    pub results: String,
    /// The most passings of the move in a two-player game.
    pub most_mails: u32,
    /// The passings of the move in each game, by rising number.
    pub mails: Vec<u32>,
    /// The longest that a seat took over one mail's orders.
    pub slowest: Duration,
}

/// The bots' benchmark: each pairing's results, over 50 seeds. `PBEM_MATCH=3` plays just the fourth.
pub fn matches(rulebook: &Rulebook, scenario: &str) {
    use Level::{Easy, Idle, Strong};
    let only = std::env::var("PBEM_MATCH").unwrap_or_default();
    let all = [[Strong, Easy], [Easy, Strong], [Strong, Strong], [Idle, Strong], [Strong, Idle]];
    for (place, levels) in all.into_iter().enumerate() {
        if only.is_empty() || only.contains(&place.to_string()) {
            playouts(rulebook, scenario, &[2], Style::Match(levels), 50);
        }
    }
}

/// What each choice between the printed scenario and ours does to the results. The same seeds are
/// played with that one choice the other way. `PBEM_RULES=fog,ice` plays just those.
pub fn house_rules(rulebook: &Rulebook, scenario: &str, style: Style) {
    let (usual, only) = (shipped(rulebook, scenario), std::env::var("PBEM_RULES"));
    let play = |data: &serde_json::Value| playouts_of(rulebook, data, &[2], style, 100).results;
    let ours = play(&usual);
    for Departure { name, member, ours: (_, house), printed: (_, printed) } in
        (rulebook.departures)(&usual)
    {
        if only.as_ref().is_ok_and(|only| only.split(',').all(|it| it != name)) {
            continue;
        }
        let mut data = usual.clone();
        let value = data.pointer_mut(member).unwrap();
        *value = if *value == printed { house } else { printed };
        let theirs = play(&data);
        // Once a rule has told, all later dice fall differently, so this overstates what it does.
        let differing = ours.chars().zip(theirs.chars()).filter(|(a, b)| a != b).count();
        let lost =
            |result| ours.matches(result).count().saturating_sub(theirs.matches(result).count());
        let shifted: usize = BTreeSet::from_iter(ours.chars()).into_iter().map(lost).sum();
        println!("{name}: {differing} seeds end otherwise, and the totals shift by {shifted}");
    }
}

/// Plays `games` games, taking the numbers of players in turn, and prints the spread.
pub fn playouts(
    rulebook: &Rulebook,
    scenario: &str,
    players: &[usize],
    style: Style,
    games: u64,
) -> Spread {
    playouts_of(rulebook, &shipped(rulebook, scenario), players, style, games)
}

/// The same for a scenario that is not shipped, such as an earlier edition.
pub fn playouts_of(
    rulebook: &Rulebook,
    data: &serde_json::Value,
    players: &[usize],
    style: Style,
    games: u64,
) -> Spread {
    let scenario = data["name"].as_str().unwrap();
    let number = |name| std::env::var(name).ok().map(|text| text.parse::<u64>().unwrap());
    let (first, games) = (number("PBEM_SEED").unwrap_or(0), number("PBEM_GAMES").unwrap_or(games));
    let played: Vec<_> = (first..first + games)
        .into_par_iter()
        .map(|seed| {
            let setup = setup(rulebook, data, players[seed as usize % players.len()]);
            let fresh = (rulebook.start)(&setup).unwrap();
            let mut game = Playout {
                name: format!("{scenario}-{style:?}-{seed}"),
                table: Sandbox::new(fresh.clone(), &setup),
                fresh,
                chance: Chance::new(std::array::from_fn(|i| seed.to_le_bytes()[i % 8])),
                mover: None,
                mails: 0,
                thinking: BTreeMap::new(),
            };
            game.play(style);
            let winner = game.table.rules.outcome().and_then(|it| it.winner?.chars().next());
            let (result, tally) = (winner.unwrap_or('='), game.tally());
            (setup.players.len(), game.mails, result, tally, game.thinking.into_values().max())
        })
        .collect();
    let mut spread = Spread::default();
    for (players, mails, result, tally, slowest) in played {
        spread.results.push(result);
        spread.mails.insert(spread.mails.partition_point(|&it| it < mails), mails);
        spread.slowest = spread.slowest.max(slowest.unwrap_or_default());
        if players == 2 {
            spread.most_mails = spread.most_mails.max(mails);
        }
        for (what, count) in tally {
            *spread.tally.entry(what).or_default() += count;
        }
    }
    println!("{scenario}, {games} games, {style:?}: {spread:#?}");
    spread
}

struct Playout {
    name: String,
    table: Sandbox<dyn Ruleset>,
    fresh: Box<dyn Ruleset>,
    chance: Chance,
    mover: Option<SeatId>,
    mails: u32,
    /// The time taken over each mail's orders.
    thinking: BTreeMap<u32, Duration>,
}

impl Playout {
    fn play(&mut self, style: Style) {
        let mut turn = 0;
        for _ in 0..MOST_STEPS {
            if let Some(seat) = self.table.mover() {
                self.pass_to(seat);
            }
            match self.table.rules.waiting() {
                Waiting::Orders { seat } | Waiting::Seal { seat, .. } => {
                    let start = Instant::now();
                    self.decide(seat, style);
                    *self.thinking.entry(self.mails).or_default() += start.elapsed();
                }
                Waiting::Dice { answerer, .. } => {
                    self.pass_to(answerer);
                    self.roll();
                }
                Waiting::Reveal { .. } => self.table.reveal().unwrap(),
                Waiting::Anything | Waiting::Nothing => {
                    self.table.reveal().unwrap();
                    return self.end_turn("end");
                }
            }
            if let Err(fault) = self.table.rules.check_position() {
                panic!("{}: {fault}", self.name);
            }
            if let Some(clock) = self.table.rules.clock().filter(|clock| clock.turn != turn) {
                turn = clock.turn;
                self.end_turn(&format!("{turn:02}"));
            }
        }
        panic!("{}: a dead end at {:?}", self.name, self.table.rules.clock());
    }

    fn pass_to(&mut self, seat: SeatId) {
        self.mails += u32::from(self.mover.replace(seat) != Some(seat));
    }

    fn roll(&mut self) {
        let mut chance = Chance::new(self.chance.bytes());
        let mut hidden = Chance::new(self.chance.bytes());
        let dice = Dice::new(move |_, _, sides| 1 + chance.below(sides as usize) as u32);
        self.table.roll(dice, |sides| 1 + hidden.below(sides as usize) as u32);
    }

    fn decide(&mut self, seat: SeatId, style: Style) {
        let secrets = self.table.held_by(seat);
        let mut orders = match style {
            Style::Bots => self.table.rules.orders_at(Level::Easy, &secrets, &mut self.chance),
            Style::Match(levels) => {
                let side = usize::from(self.table.side(seat) != self.table.side(0));
                self.table.rules.orders_at(levels[side], &secrets, &mut self.chance)
            }
            Style::Silent(level, _) if self.table.side(seat) == self.table.side(0) => {
                self.table.rules.orders_at(level, &secrets, &mut self.chance)
            }
            Style::Silent(_, word) => {
                let standing = self.table.rules.standing_orders(seat).into_iter();
                standing
                    .filter_map(|it| {
                        Some(format!("{}{word} off", it.order.strip_suffix(&format!("{word} on"))?))
                    })
                    .collect()
            }
            Style::Random => self.random_order(&secrets).into_iter().collect(),
        };
        if orders.is_empty() {
            // Where he must choose for himself he is asked again, and so ends in a dead end if he cannot.
            orders =
                self.table.rules.closing_orders(&secrets, &mut self.chance).unwrap_or_default();
        }
        for order in orders {
            assert_eq!(self.table.mover(), Some(seat), "{}: `{order}` is out of turn", self.name);
            if let Err(Refusal { reason, .. }) = self.table.order(&order) {
                panic!("{}: `{order}` was offered, and then refused: {reason}", self.name);
            }
        }
    }

    /// Any listed order, often from the longer list of one piece; now and then none, to move on.
    fn random_order(&mut self, secrets: &Secrets) -> Option<String> {
        if self.chance.below(30) == 0 {
            return None;
        }
        let outlook = Outlook::from(secrets.clone());
        let overview = self.table.rules.choices(None, &outlook).unwrap();
        let choice = self.chance.pick(&overview)?;
        let closer = match self.chance.pick(&choice.units) {
            Some(unit) if self.chance.below(2) == 0 => {
                self.table.rules.choices(Some(unit), &outlook).unwrap()
            }
            _ => vec![],
        };
        Some(self.chance.pick(&closer).unwrap_or(choice).order.clone())
    }

    /// Plays on from a saved copy, so that state missing from `save` shows.
    fn end_turn(&mut self, turn: &str) {
        let mut restored = self.fresh.clone();
        restored.restore(self.table.rules.save()).unwrap();
        let public = Outlook::default();
        assert_eq!(restored.describe(&public), self.table.rules.describe(&public));
        self.table.rules = restored;
        if let Some(folder) = std::env::var_os("PBEM_KEEP").map(PathBuf::from) {
            let picture = self.table.rules.scene(&Outlook::default()).unwrap().svg();
            std::fs::write(folder.join(format!("{}-{turn}.svg", self.name)), picture).unwrap();
            std::fs::write(folder.join(format!("{}.txt", self.name)), self.table.story()).unwrap();
        }
    }

    fn tally(&self) -> Vec<(String, u32)> {
        let outcome = self.table.rules.outcome().expect("a finished game has an outcome");
        let result = outcome.winner.map_or("drawn".to_owned(), |side| format!("won by {side}"));
        let mut tally = self.table.rules.tally();
        tally.push((result, 1));
        tally
    }
}
