//! Hand-worked positions on the shipped map.
//!
//! K1 to K10 and their neighbours are open plain. RR17 to RR20 is a straight stretch of the North
//! Wall, with QQ inside and SS outside, the bastion RR16 at one end and the Sheep Gate at the other.

mod board;
mod delayed_rebellion;
mod fire;
mod first_assault;
mod largest;
mod melee;
mod movement;
mod orders;
mod pace;
mod playouts;
mod rebellion;
mod revisions;
mod siegecraft;
mod story;
mod strong;
mod third_revision;
mod untrusted;

use std::sync::{Arc, LazyLock};

use Phase::{Fire, Melee, Movement, Rally};
use Side::{Judeans, Romans};
use pbem_ruleset::pointing::{Handling, Selection};
use pbem_ruleset::{Chance, Orders, Planned, Rules, Secrets, Story};
use pbem_testing::{Sandbox, loaded, setup};
use serde_json::Value;

pub use self::playouts::check_position;
use crate::RULEBOOK;
use crate::scenario::hex::Hex;
use crate::scenario::{Phase, Scenario, Side, UnitId};
use crate::state::{DefensiveFire, Morale, Place, Pressing, Siege, Stance, Task};

type Shipped = LazyLock<Arc<Scenario>>;

static REBELLION: Shipped = LazyLock::new(|| load("rebellion"));
static DELAYED: Shipped = LazyLock::new(|| load("delayed-rebellion"));
static ASSAULT: Shipped = LazyLock::new(|| load("first-assault"));

fn data(name: &str) -> Value {
    pbem_testing::shipped(&crate::RULEBOOK, name)
}

fn load(name: &str) -> Arc<Scenario> {
    Arc::new(Scenario::load(&data(name), RULEBOOK.revision).unwrap())
}

/// A scenario under revision 1 as it was then, and as it is now.
fn both(name: &str) -> [Arc<Scenario>; 2] {
    [Arc::new(Scenario::load(&pbem_testing::embedded(name), 1).unwrap()), load(name)]
}

/// A shipped scenario with one of its departures set the other way.
fn chosen(name: &str, departure: &str) -> Arc<Scenario> {
    let mut scenario = data(name);
    let found =
        (RULEBOOK.departures)(&scenario).into_iter().find(|it| it.name == departure).unwrap();
    let member = scenario.pointer_mut(found.member).unwrap();
    *member = if *member == found.ours.1 { found.printed.1 } else { found.ours.1 };
    Arc::new(Scenario::load(&scenario, RULEBOOK.revision).unwrap())
}

fn hex(name: &str) -> Hex {
    Hex::parse(name).unwrap()
}

struct Game(Sandbox<Siege>);

impl Game {
    /// The game as it starts.
    fn new(scenario: &Arc<Scenario>) -> Self {
        let game = Siege::new(scenario.clone(), [0, 1]);
        Self(Sandbox::new(Box::new(game), &setup(&RULEBOOK, &Value::Null, 2)))
    }

    /// A position such as "K4 g-v1 g-l1 disrupted, K5 gu-r1", where a word for morale or stance
    /// follows its unit. Every faction is active, and nobody fires or presses on unbidden.
    fn with(scenario: &Arc<Scenario>, turn: u8, units: &str) -> Self {
        let mut table = Self::new(scenario);
        let game = &mut *table.0.rules;
        game.state.turn = turn;
        game.state.inactive.clear();
        game.claim_roman_setup();
        for standing in &mut game.state.standing {
            (standing.fire, standing.press) = (DefensiveFire::Hold, Pressing::Never);
        }
        for stack in units.split(',') {
            let mut words = stack.split_whitespace();
            let (Some(at), mut last) = (words.next().map(hex), 0) else { continue };
            for word in words {
                let unit = &mut game.state.units[last];
                match word {
                    "disrupted" => unit.morale = Morale::Disrupted,
                    "routed" => unit.morale = Morale::Routed,
                    "panicked" => unit.morale = Morale::Panicked,
                    "base" => unit.stance = Stance::Base,
                    "aloft" => unit.stance = Stance::Aloft,
                    "testudo" => unit.stance = Stance::Testudo,
                    "sw" => unit.facing = super::scenario::hex::Facing::Sw,
                    name => {
                        last = game.unit_named(name).unwrap();
                        game.put(last, Place::Map(at));
                        game.occupy(last, at, &mut Story::untold());
                    }
                }
            }
        }
        for unit in &mut game.state.units {
            if unit.place == Place::Unplaced {
                unit.place = Place::Eliminated;
            }
        }
        table
    }

    /// Begins one phase, after which the game waits.
    fn phase(mut self, side: Side, phase: Phase) -> Self {
        let game = &mut *self.0.rules;
        game.state.agenda.clear();
        game.state.last_to_decide = side;
        game.begin(side, phase);
        *game.state.agenda.back_mut().unwrap() = Task::Deploy(side);
        game.proceed(None, &mut Story::untold());
        self
    }

    fn game(&self) -> &Siege {
        &self.0.rules
    }

    fn unit(&self, name: &str) -> UnitId {
        self.game().unit_named(name).unwrap()
    }

    #[track_caller]
    fn order(&mut self, order: &str) -> &mut Self {
        self.0.obey(order);
        self
    }

    /// Checks that a typed order is refused with these words, and changes nothing.
    #[track_caller]
    fn refuses(&mut self, order: &str, words: &str) -> &mut Self {
        let before = self.0.rules.clone();
        let reason = self.0.order(order).expect_err(order).reason;
        assert!(reason.contains(words), "`{order}`: {reason}");
        self.0.rules = before;
        self
    }

    /// The same for the body of an `act`, which no planning has seen.
    #[track_caller]
    fn foul(&mut self, act: Value, words: &str) -> &mut Self {
        let reason = self.0.foul(&act);
        assert!(reason.contains(words), "{act}: {reason}");
        self
    }

    /// Answers the ask with these faces, and then ones.
    fn roll(&mut self, faces: &[u32]) -> &mut Self {
        self.0.roll(loaded(faces, 1), |_| 1);
        self
    }

    /// Gives an order, ends the phase and rolls.
    #[track_caller]
    fn fight(&mut self, order: &str, faces: &[u32]) -> &mut Self {
        self.order(order).order("done").roll(faces)
    }

    /// Gives one round of closing orders.
    fn send(&mut self) -> &mut Self {
        let secrets = self.0.held_by(self.0.mover().unwrap());
        for order in self.game().closing_orders(&secrets, &mut Chance::new([7; 32])).unwrap() {
            self.order(&order);
        }
        self
    }

    /// Checks that the story has these words, in a line or in its detail.
    #[track_caller]
    fn told(&mut self, words: &str) -> &mut Self {
        let story = self.0.story() + &self.details();
        assert!(story.contains(words), "no `{words}` in:\n{story}");
        self
    }

    fn details(&self) -> String {
        self.0
            .lines
            .iter()
            .filter_map(|line| Some(format!("{}\n", line.detail.as_ref()?)))
            .collect()
    }

    fn standing(mut self, side: Side, kind: &str, setting: &str) -> Self {
        let game = &mut *self.0.rules;
        game.state.standing[side as usize].set(kind, setting, &game.scenario.revision).unwrap();
        self
    }

    fn handling(&self, units: &[&str]) -> Handling {
        let units = units.iter().map(|&it| it.to_owned()).collect();
        self.game()
            .handle(
                &Selection { units, with_company: true, ..Selection::default() },
                &Default::default(),
            )
            .unwrap()
    }

    /// Checks where a unit is and how: "K4", "K4 disrupted", "Pool" or "Eliminated".
    #[track_caller]
    fn has(&mut self, name: &str, expected: &str) -> &mut Self {
        let unit = self.unit(name);
        let found = match (self.game().place(unit), self.game().morale(unit)) {
            (Place::Map(hex), Morale::Fresh) => hex.to_string(),
            (Place::Map(hex), morale) => format!("{hex} {}", morale.name()),
            (place, _) => format!("{place:?}"),
        };
        assert_eq!(found, expected, "{name}, after:\n{}", self.0.story());
        self
    }

    /// The cost of a listed move, such as "2½ MF".
    fn cost(&self, unit: &str, to: &str) -> Option<String> {
        let order = format!("move {unit} to {to}");
        let choices = self.game().choices(Some(unit), &Default::default()).unwrap();
        choices.into_iter().find(|choice| choice.order == order)?.cost
    }

    /// What the overview says of an order.
    #[track_caller]
    fn offers(&mut self, order: &str, words: &str) -> &mut Self {
        let choices = self.game().choices(None, &Default::default()).unwrap();
        let about = choices.iter().find(|it| it.order == order).map(|it| it.about.as_str());
        assert!(about.is_some_and(|about| about.contains(words)), "`{order}`: {about:?}");
        self
    }

    fn commanded(&self, name: &str) -> bool {
        self.game().state.units[self.unit(name)].commanded
    }

    fn controls(&self, area: &str) -> bool {
        self.game().romans_control(self.game().map().area(area).unwrap())
    }

    /// How many of a side's units there are of each of `kinds`.
    fn numbers<const N: usize>(&self, side: Side, kinds: [&str; N]) -> [usize; N] {
        kinds.map(|kind| self.game().units_called(side, kind).map_or(0, |it| it.units.len()))
    }

    /// Ends the turn. Returns the winner and the result's name, if the game is over.
    fn result(mut self) -> Option<(Option<String>, String)> {
        let game = &mut *self.0.rules;
        game.state.agenda = [Task::NextTurn].into();
        game.proceed(None, &mut Story::untold());
        game.outcome().map(|it| (it.winner, it.text.split(':').next().unwrap().to_owned()))
    }
}

fn won(side: &str, title: &str) -> Option<(Option<String>, String)> {
    Some((Some(side.to_owned()), title.to_owned()))
}

fn drawn() -> Option<(Option<String>, String)> {
    Some((None, "Draw".to_owned()))
}

fn mf(points: &str) -> Option<String> {
    Some(format!("{points} MF"))
}

/// Units `prefix`1, `prefix`2 and so on, each in its own built-up hex of an area.
fn in_houses(area: &str, prefix: &str, count: usize) -> String {
    let map = &REBELLION.map;
    let hexes = map.areas[map.area(area).unwrap()].hexes.iter();
    let houses = hexes.filter(|&&it| map.cells[it].terrain == super::scenario::Terrain::BuiltUp);
    let stacks = houses.zip(1..=count).map(|(hex, number)| format!("{hex} {prefix}{number}"));
    stacks.collect::<Vec<_>>().join(", ")
}
