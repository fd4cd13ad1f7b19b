//! Positions worked out by hand. Unless a test says otherwise they stand on the open snow around
//! 3000,4200, out of every ballista's range, in clear weather, with 6 PIPs for every command.

mod bad_input;
mod combat;
mod hidden;
mod movement;
mod odds;
mod playouts;
mod reading;
mod response;
mod revisions;
mod seats;
mod strong;
mod third_revision;
mod victory;

use pbem_ruleset::{Dice, Orders, Refusal, Setup, Story};
use pbem_testing::{Sandbox, loaded, setup};
use serde_json::Value;

pub use self::playouts::{check_position, tally};
use crate::RULEBOOK;
use crate::scenario::geometry::{Point, Pose, paces};
use crate::scenario::{CommandId, Id, Side};
use crate::state::{Battle, Command, Phase, Place, Weather};

const NORTH: i64 = 0;
const EAST: i64 = 90;
const SOUTH: i64 = 180;
const WEST: i64 = 270;

fn scenario() -> Value {
    thread_local!(static DATA: Value = pbem_testing::shipped(&crate::RULEBOOK, "blood-on-the-snow"));
    DATA.with(Value::clone)
}

/// The scenario as the pinned log of the second revision embeds it.
fn second_edition() -> Value {
    pbem_testing::embedded("blood-on-the-snow-2")
}

/// The scenario with the member at each JSON pointer replaced.
fn amended(changes: &[(&str, Value)]) -> Value {
    let mut data = scenario();
    for (pointer, value) in changes {
        *data.pointer_mut(pointer).unwrap() = value.clone();
    }
    data
}

struct Game(Sandbox<Battle>);

impl Game {
    fn new(data: &Value, players: usize) -> Self {
        Self::seated(&setup(&RULEBOOK, data, players))
    }

    fn seated(setup: &Setup) -> Self {
        Self(Sandbox::new(Box::new(Battle::new(setup).unwrap()), setup))
    }

    /// Two players, up to the ask for the first bound. Each tribe is under counter `real`.
    fn set_up(data: &Value, objective_die: u32, real: usize) -> Self {
        Self::set_up_under(RULEBOOK.revision, data, objective_die, real)
    }

    fn set_up_under(revision: i64, data: &Value, objective_die: u32, real: usize) -> Self {
        let mut game = Self::seated(&Setup { revision, ..setup(&RULEBOOK, data, 2) });
        game.orders(&["objective"]);
        game.0.roll(loaded(&[], 1), |_| objective_die);
        game.orders(&["done"]);
        for tribe in ["chicanerii", "ribaldii", "burglarii"] {
            game.orders(&[&format!("hide {tribe} {real}")]);
        }
        game.orders(&["done"]);
        game
    }

    /// Turn 5 in `side`'s bound, with the Romans asleep at their posts and no tribesman placed.
    fn asleep(side: Side) -> Self {
        Self::new(&scenario(), 2).at_turn_five(side)
    }

    fn at_turn_five(mut self, side: Side) -> Self {
        let battle = &mut self.0.rules;
        let state = &mut battle.state;
        (state.turn, state.phase, state.weather) = (5, Phase::Bound(side), Weather::Clear);
        (state.queue, state.objective_rolled) =
            (vec![battle.scenario.commands[battle.scenario.leader(side)].seat], true);
        state
            .counters
            .iter_mut()
            .for_each(|it| (it.sealed, it.real) = (true, Some(it.number == 1)));
        for (command, listed) in state.commands.iter_mut().zip(&battle.scenario.commands) {
            (command.active, command.die, command.pips) = (listed.side == Side::Barbarians, 6, 6);
        }
        for id in 0..battle.scenario.roll.len() {
            if battle.place(id) == Place::Hidden {
                battle.put(id, Place::Following);
            }
        }
        self
    }

    fn under(revision: i64, players: usize) -> Self {
        let data = if revision < 3 { second_edition() } else { scenario() };
        Self::seated(&Setup { revision, ..setup(&RULEBOOK, &data, players) })
    }

    /// Turn 5 with every command active, and these elements placed by their front edges.
    fn field(side: Side, elements: &[(&str, i64, i64, i64)]) -> Self {
        Self::field_under(RULEBOOK.revision, side, elements)
    }

    /// The same under any revision of the rules.
    fn field_under(revision: i64, side: Side, elements: &[(&str, i64, i64, i64)]) -> Self {
        let mut game = Self::under(revision, 2).at_turn_five(side);
        game.0.rules.state.commands.iter_mut().for_each(|command| command.active = true);
        game.place(elements);
        game
    }

    fn battle(&mut self) -> &mut Battle {
        &mut self.0.rules
    }

    fn id(&self, name: &str) -> Id {
        self.0.rules.id(name).unwrap()
    }

    fn key(&self, key: &str) -> CommandId {
        self.0.rules.scenario.command(key).unwrap()
    }

    fn command(&mut self, key: &str) -> &mut Command {
        let command = self.key(key);
        &mut self.0.rules.state.commands[command]
    }

    fn place(&mut self, elements: &[(&str, i64, i64, i64)]) {
        for &(name, x, y, facing) in elements {
            let id = self.id(name);
            self.0.rules.put(id, Place::Field(Pose::new(Point::paces([x, y]), facing)));
        }
    }

    /// Sends elements `first` to `last` somewhere.
    fn send(&mut self, first: &str, last: &str, place: Place) {
        (self.id(first)..=self.id(last)).for_each(|id| self.0.rules.put(id, place));
    }

    fn whereabouts(&self, name: &str) -> Place {
        self.0.rules.place(self.id(name))
    }

    #[track_caller]
    fn at(&self, name: &str) -> (i64, i64, i64) {
        let Place::Field(pose) = self.whereabouts(name) else {
            panic!("{name} is not in the open")
        };
        (paces(pose.at.0), paces(pose.at.1), pose.facing)
    }

    fn is_lost(&self, name: &str) -> bool {
        self.whereabouts(name) == Place::Lost
    }

    #[track_caller]
    fn orders(&mut self, orders: &[&str]) {
        for order in orders {
            self.0.obey(order);
            check_overlaps(&self.0.rules);
        }
    }

    /// Gives an order, and says what it cost.
    #[track_caller]
    fn cost(&mut self, order: &str) -> i64 {
        let total = |game: &Self| game.0.rules.state.commands.iter().map(|it| it.pips).sum::<i64>();
        let before = total(self);
        self.orders(&[order]);
        before - total(self)
    }

    #[track_caller]
    fn refuses(&self, order: &str, rule: &str) {
        let held = self.0.held_by(self.0.mover().unwrap());
        let refusal = Refusal::from(
            self.0
                .rules
                .plan(order, &held.clone().into(), &mut pbem_testing::any_chance())
                .expect_err(order),
        );
        assert!(refusal.reason.starts_with(&format!("{rule}:")), "`{order}`: {refusal}");
    }

    /// The same for an act that no honest program would write.
    #[track_caller]
    fn fouls(&mut self, act: Value, rule: &str) {
        let reason = self.0.foul(&act);
        assert!(reason.starts_with(&format!("{rule}:")), "{act}: {reason}");
    }

    /// Answers the ask with these faces, and then with 3s.
    fn roll(&mut self, faces: &[u32]) {
        self.0.roll(loaded(faces, 3), |_| 1);
    }

    /// Runs one step with exactly these faces.
    #[track_caller]
    fn with_dice(&mut self, faces: &[u32], step: impl FnOnce(&mut Battle, &mut Dice, &mut Story)) {
        let (mut dice, mut story) = (loaded(faces, 3), Story::told());
        step(&mut self.0.rules, &mut dice, &mut story);
        self.0.lines.extend(story.into_lines());
        let thrown: u32 = dice.into_called().iter().map(|roll| roll.count).sum();
        assert_eq!(thrown as usize, faces.len(), "dice thrown:\n{}", self.0.story());
    }

    #[track_caller]
    fn fight(&mut self, faces: &[u32]) {
        self.with_dice(faces, Battle::fight_bound);
        check_overlaps(&self.0.rules);
    }

    fn end_bound(&mut self) {
        self.0.rules.end_bound(&mut Story::untold());
    }

    /// Opens a Roman bound with four PIP dice of 3, and then these faces for messengers.
    #[track_caller]
    fn roman_bound(&mut self, faces: &[u32]) {
        let faces = [&[3; 4], faces].concat();
        self.with_dice(&faces, |battle, dice, story| battle.begin_bound(Side::Romans, dice, story));
    }

    /// The totals before the dice in the combat of `name`: its own, and then its enemy's.
    #[track_caller]
    fn factors(&self, name: &str) -> [i64; 2] {
        let id = self.id(name);
        let [first, second] = &self.0.rules.prospects(|other| other == id)[0].fighters;
        if first.id == id {
            [first.total(), second.total()]
        } else {
            [second.total(), first.total()]
        }
    }
}

#[track_caller]
fn check_overlaps(battle: &Battle) {
    for (id, base) in Side::BOTH.into_iter().flat_map(|side| battle.in_field(side)) {
        assert_eq!(battle.obstruction(base, |other| other == id), None, "{}", battle.name(id));
    }
}
