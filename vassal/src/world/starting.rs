//! A module's commands for the start of a game.

use pbem_table::table::stage::{Cover, Lies, Stage};

use super::World;
use crate::module::Module;
use crate::module::buttons::Button;

const MOST_RUN: usize = 30;

/// The table's value that is set while such a command, by its number among the buttons, has yet to be given.
pub fn due_value(number: usize) -> String {
    format!("~start {number}")
}

pub fn for_the_start(module: &Module) -> impl Iterator<Item = (usize, &Button)> {
    module.toolbars.buttons.iter().enumerate().filter(|it| it.1.is_for_the_start).take(MOST_RUN)
}

/// With each that needs no player, no chance and no secret given. The rest are left as buttons.
pub fn started<'a>(module: &'a Module, mut stage: Stage<'a>) -> Stage<'a> {
    for (number, button) in for_the_start(module) {
        let mut world = World::new(module, stage.clone());
        let is_done = world.press(button).is_ok() && world.scatter.lots.get() == 0;
        let (after, outcome) = world.finish(&stage);
        let mut pairs = after.things.iter().enumerate().map(|(at, it)| (stage.things.get(at), it));
        let makes_a_secret = pairs.any(|(was, now)| {
            let is_covered = was.map_or(Cover::Open, |it| it.cover) != now.cover
                && matches!(now.lies, Lies::At(_));
            is_covered || matches!(now.lies, Lies::InHand(_))
        });
        match is_done && !makes_a_secret && outcome.rolls.is_empty() {
            true => stage = after,
            false => _ = stage.values.insert(due_value(number), "due".to_owned()),
        }
    }
    stage
}
