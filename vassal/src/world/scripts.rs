//! A module as the table's interpreter.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::sync::OnceLock;

use pbem_ruleset::pointing::Question;
use pbem_ruleset::{Advice, Lack, advice, prose};
use pbem_table::table::stage::{
    Command, Cover, Deed, Interpreter, Lies, Outcome, Owner, Sight, Stage,
};
use pbem_table::table::values::is_inner;

use super::World;
use super::scatter::{Pattern, Scatter};
use super::seeking::{Seeking, without_looking};
use super::starting::due_value;
use crate::expression::{Flow, MOST_STEPS, Stop};
use crate::module::Module;
use crate::module::kind::{CAME_FROM, MASKED, SENT_FROM};
use crate::{Refusal, Result};

/// The module is read only when it is first needed.
pub struct Scripts {
    source: Vec<u8>,
    module: OnceLock<Option<Module>>,
}

impl Scripts {
    /// From the file that a catalogue's `source` names.
    pub fn new(source: Vec<u8>) -> Self {
        Self { source, module: OnceLock::new() }
    }

    fn module(&self) -> Option<&Module> {
        self.module
            .get_or_init(|| Module::read(serde_json::from_slice(&self.source).ok()?).ok())
            .as_ref()
    }
}

impl Stop {
    pub fn reason(&self) -> String {
        match self {
            Self::Mistake => "it has a mistake in it".to_owned(),
            Self::Unread => "it depends on a card that you cannot read".to_owned(),
            Self::Asks(prompt, ..) => format!("it asks: {prompt}"),
            Self::Chance => {
                "it takes a chance on your own computer, which nobody could check".to_owned()
            }
            Self::Dice => {
                "it reads VASSAL's dice, and here they fall only once the turn is sent".to_owned()
            }
            Self::Endless => {
                "it goes on and on, past the limit of what one command may do".to_owned()
            }
            Self::Cannot(reason) => format!("it {reason}"),
        }
    }
}

impl From<Stop> for Refusal {
    fn from(stop: Stop) -> Self {
        let refusal = Self::new(stop.reason());
        match stop {
            Stop::Asks(prompt, now, options) => {
                let among = if options.is_empty() {
                    String::new()
                } else {
                    format!(" It can be {}.", prose::either(&options))
                };
                let question = Question {
                    may_be_empty: options.is_empty(),
                    options,
                    ..Question::new("TEXT", prompt, now)
                };
                refusal.hint(advice!(
                    "Add `= TEXT`, with your answer.",
                    among,
                    Advice::lacking(Lack::Answer(question))
                ))
            }
            Stop::Unread => refusal.hint("Draw the card first, or pick it from its pile by name."),
            Stop::Chance | Stop::Dice => {
                refusal.hint("Roll or draw here, and then make the change by hand.")
            }
            _ => refusal.hint("Nothing was changed. You can do the same by hand."),
        }
    }
}

impl Interpreter for Scripts {
    fn commands(&self, stage: Stage, owners: &[Owner]) -> Vec<Vec<Command>> {
        let Some(module) = self.module() else { return vec![Vec::new(); owners.len()] };
        let mut world = World::new(module, stage);
        let commands = |owner: &Owner| match owner {
            Owner::Thing(at) => {
                world.chosen = vec![*at];
                world.menu(*at).into_iter().map(|it| it.0).collect()
            }
            owner => world.buttons(pile_of(owner)).into_iter().map(|it| it.0).collect(),
        };
        owners.iter().map(commands).collect()
    }

    fn run<'s>(
        &'s self,
        stage: Stage<'s>,
        deed: &Deed,
        answers: &[String],
    ) -> Result<(Stage<'s>, Outcome)> {
        let module = self
            .module()
            .ok_or_else(|| Refusal::new("the module's file is damaged").hint("Import it again."))?;
        let mut world = carried_out(module, &stage, deed, answers, &Cell::new(0))?;
        if let Some(answer) = world.answers.front() {
            return Err(Refusal::new(format!(
                "it asks nothing to which `{answer:.64}` would be the answer"
            )));
        }
        world.settle_all();
        Ok(world.finish(&stage))
    }
}

/// Only if it comes out the same however chance falls and the decks lie. Its steps are added to `spent`.
pub fn carried_out<'s>(
    module: &'s Module,
    stage: &Stage<'s>,
    deed: &Deed,
    answers: &[String],
    spent: &Cell<usize>,
) -> Flow<World<'s>> {
    let run = |pattern, guess| -> Flow<World> {
        let (answers, scatter) = (answers.iter().cloned().collect(), Scatter::new(pattern));
        let seeking = Seeking::new(guess);
        let mut world = World { answers, scatter, seeking, ..World::new(module, stage.clone()) };
        let done = match deed {
            Deed::Use(chosen) => world.obey(chosen),
            Deed::Follow(moves) => {
                world.chosen = moves.keys().copied().collect();
                moves.iter().try_for_each(|(at, from)| world.follow_move(*at, from, moves))
            }
        };
        spent.update(|it| it + MOST_STEPS - world.meter.refill(MOST_STEPS));
        done.map(|()| world)
    };
    let (world, guess) = without_looking(|guess| run(Pattern::Spread, guess))?;
    for pattern in [Pattern::Least, Pattern::Most] {
        if world.scatter.lots.get() > 0 && !world.is_like(&run(pattern, guess)?) {
            return Err(Stop::Chance);
        }
    }
    // A draw to a hand can wait for the shuffle. A card on a map needs its number now.
    let mut laid_out = world.stage.things.iter().filter(|it| matches!(it.lies, Lies::At(_)));
    match laid_out.find_map(|it| it.shuffled_in.as_ref()) {
        Some(pile) => Err(Stop::Cannot(format!(
            "shuffles {pile} and lays out from it at once, and here a shuffle needs every player"
        ))),
        None => Ok(world),
    }
}

fn pile_of(owner: &Owner) -> Option<&str> {
    if let Owner::Pile(pile) = owner { Some(pile) } else { None }
}

impl<'a> World<'a> {
    fn obey(&mut self, chosen: &[(Owner, usize)]) -> Flow<()> {
        // What each means is settled before the first changes the menus.
        let (mut keys, mut buttons) = (Vec::new(), Vec::new());
        for (owner, place) in chosen {
            match owner {
                Owner::Thing(at) => {
                    self.chosen.push(*at);
                    keys.extend(self.menu(*at).into_iter().nth(*place).map(|it| (*at, it.1, it.2)));
                }
                owner => buttons.extend(self.buttons(pile_of(owner)).get(*place).map(|it| it.1)),
            }
        }
        self.meter.refill(MOST_STEPS);
        // That a command is enabled may tell a secret too, so what the menus have examined stays so.
        let examined = std::mem::take(&mut self.outcome.get_mut().examined);
        *self.outcome.get_mut() = Outcome { examined, ..Outcome::default() };
        for (at, key, located) in keys {
            self.located = located;
            self.examine(at);
            self.give(at, &key)?;
        }
        buttons.into_iter().try_for_each(|number| {
            self.stage.values.remove(&due_value(number));
            self.press(&self.module.toolbars.buttons[number])
        })
    }

    fn follow_move(&mut self, at: usize, from: &Lies, moves: &BTreeMap<usize, Lies>) -> Flow<()> {
        let (thing, window) = (self.thing(at), self.ground.site(&self.thing(at).lies).window);
        // A block is not sealed again just for the mark that it has moved. For a hidden piece, even
        // one more seal would say something of where it went.
        if thing.sight != Sight::Public && !thing.is_card {
            match thing.cover != Cover::Hidden
                && window.is_some_and(|it| self.module.windows[it].move_key.is_some())
            {
                true => self.examine(at),
                false => return Ok(()),
            }
        }
        let to = self.lay(at, from.clone());
        self.snapshots.insert(at, self.thing(at).clone());
        let cargo =
            if self.thing(at).sight == Sight::Public { self.cargo_of(at) } else { Ok(Vec::new()) };
        self.lay(at, to);
        let cargo = Vec::from_iter(cargo?.into_iter().filter(|other| !moves.contains_key(other)));
        self.arrive(at, from, *from != Lies::Gone && self.thing(at).pack.is_none(), &cargo)
    }

    /// Drops what need not be signed, and what would say which card a secret one is.
    pub(super) fn finish(mut self, before: &Stage) -> (Stage<'a>, Outcome) {
        for (at, thing) in self.stage.things.iter_mut().enumerate() {
            let was = before.things.get(at);
            if was == Some(thing) {
                continue;
            }
            let is_open = thing.cover == Cover::Open;
            if !self.module.options.asks_whence || !is_open || !matches!(thing.lies, Lies::At(_)) {
                thing.values.remove(CAME_FROM);
            }
            if matches!(thing.lies, Lies::InPile(_)) {
                thing.values.remove(MASKED);
            }
            if let Some(was) = was.filter(|_| {
                thing.is_card && thing.shuffled_in.is_none() && (!is_open || thing.slot.is_empty())
            }) {
                let is_telling =
                    |name: &String| is_inner(name) && name != MASKED && name != SENT_FROM;
                thing.values.retain(|name, _| !is_telling(name));
                thing.values.extend(was.values.clone().into_iter().filter(|it| is_telling(&it.0)));
                thing.faces.clone_from(&was.faces);
            }
        }
        (self.stage, self.outcome.into_inner())
    }
}
