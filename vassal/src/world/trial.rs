//! How many of a module's commands will work, as an import tells its player.

use std::cell::Cell;
use std::collections::{BTreeMap, HashSet};

use pbem_ruleset::prose;
use pbem_table::table::stage::{Command, Cover, Deed, Lies, Owner, Sight, Stage, Thing};

use super::World;
use super::menus::obstacle;
use super::scripts::carried_out;
use crate::expression::{MOST_STEPS, Stop};
use crate::files::xml::plain;
use crate::module::Module;
use crate::module::effects::Effect;

/// For all the tries together.
const MOST_SPENT: usize = 2 * MOST_STEPS;

/// Each command's name, and the reason.
pub type Refused = BTreeMap<String, String>;

/// As it is to a player, once its face-down piles are shuffled.
fn shuffled<'a>(module: &Module, open: &Stage<'a>, side: &str) -> Stage<'a> {
    let mut stage = Stage { side: side.to_owned(), player: side.to_owned(), ..open.clone() };
    for deck in module.decks.iter().filter(|it| it.is_face_down) {
        let (pile, mut slots) = (Lies::InPile(deck.pile.clone()), Vec::new());
        for card in stage.things.iter_mut().filter(|it| it.is_card && it.lies == pile) {
            let (sight, pack) = (Sight::Unread, Some(stage.packs.len()));
            let back =
                Thing { is_card: true, sight, pack, height: card.height, ..Thing::default() };
            let back = Thing { cover: Cover::Concealed, lies: pile.clone(), ..back };
            slots.push(std::mem::replace(card, back).slot);
        }
        slots.sort();
        stage.packs.push(slots);
    }
    stage
}

/// Gives each command of a set-up once, as the first side that may: a button's, a pile's, a piece's, or
/// that of a card which he has drawn.
pub fn refused_commands(module: &Module, open: &Stage) -> Refused {
    let (mut refused, mut tried, spent) = (Refused::new(), HashSet::new(), Cell::new(0));
    let mut try_out = |stage: &Stage, owner: Owner, commands: Vec<Command>| {
        for (place, Command { name, barred, .. }) in commands.into_iter().enumerate() {
            if barred.is_none() && spent.get() < MOST_SPENT && tried.insert(name.clone()) {
                spent.update(|it| it + 10 * stage.things.len());
                let deed = Deed::Use(vec![(owner.clone(), place)]);
                match carried_out(module, stage, &deed, &[], &spent) {
                    Ok(_) | Err(Stop::Asks(..)) => {}
                    Err(stop) => _ = refused.insert(name, stop.reason()),
                }
            }
        }
    };
    let sides = module.sides.iter().map(|it| &*it.0).chain(module.sides.is_empty().then_some(""));
    for side in sides.take(2) {
        let (mut world, mut slots) =
            (World::new(module, shuffled(module, open, side)), HashSet::new());
        for pile in module.decks.iter().map(|it| Some(&*it.pile)).chain([None]) {
            let owner = pile.map_or(Owner::Toolbar, |it| Owner::Pile(it.to_owned()));
            try_out(&world.stage, owner, world.buttons(pile).into_iter().map(|it| it.0).collect());
        }
        for (at, thing) in open.things.iter().enumerate().filter(|it| slots.insert(&it.1.slot)) {
            let was = world.thing(at).clone();
            if was.pack.is_some() {
                let (sight, lies) = (Sight::Mine, Lies::InHand(side.to_owned()));
                world.put(
                    at,
                    Thing { sight, lies, pack: was.pack, cover: was.cover, ..thing.clone() },
                );
            }
            if matches!(world.thing(at).lies, Lies::At(_) | Lies::InHand(_)) {
                world.chosen = vec![at];
                let menu = world.menu(at).into_iter().map(|it| it.0).collect();
                try_out(&world.stage, Owner::Thing(at), menu);
            }
            world.put(at, was);
        }
    }
    refused
}

impl World<'_> {
    fn put(&mut self, at: usize, thing: Thing) {
        self.stage.things[at] = thing;
        self.kinds[at].take();
    }
}

/// A sentence on how many of the commands in its menus and on its buttons were not refused when they
/// were tried, and have nothing that is sure to stop them.
pub fn share_of_commands(module: &Module, refused: &Refused) -> Option<String> {
    let mut commands = BTreeMap::new();
    for kind in module.library.slots.iter().map(|it| module.library.kind_in(it)) {
        for action in kind.actions().filter(|it| !it.name.is_empty()) {
            let Some(key) = &action.key else { continue };
            commands.entry(plain(&action.name)).or_insert_with(|| match action.effect {
                Effect::Nothing(Some(reason)) => Some(reason.to_owned()),
                _ => obstacle(&kind, key).map(|it| it.reason()),
            });
        }
    }
    let buttons = module.toolbars.buttons.iter().filter(|it| !it.name.is_empty());
    commands.extend(buttons.map(|it| (it.name.clone(), it.obstacle().map(|it| it.reason()))));
    commands.extend(refused.iter().map(|(name, reason)| (name.clone(), Some(reason.clone()))));
    let barred =
        Vec::from_iter(commands.iter().filter_map(|(name, reason)| Some((name, reason.as_ref()?))));
    let (all, working) = (commands.len(), commands.len() - barred.len());
    let rest = barred
        .first()
        .map(|(name, reason)| format!(" The rest are done by hand, such as \"{name}\": {reason}."));
    (all > 0).then(|| {
        let (share, all) = (100 * working / all, prose::count(all, "command"));
        format!(
            "As far as can be told before play, {working} of {}'s {all} will work, which is {share}%.{}",
            module.name,
            rest.unwrap_or_default()
        )
    })
}
