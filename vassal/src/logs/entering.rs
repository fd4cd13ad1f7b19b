//! Entering a player's own secrets in a game that has moved over, from his own copy of its file.

use pbem_ruleset::{Chance, Outlook, Planned, Ruleset};
use pbem_table::table::stage::{Cover, Heading, Lies, Outcome, Sight, Thing};
use pbem_table::table::values::{ENTERED, SECRETS_DUE, secrets_of};

use super::{OwnModule, fold_marks, player};
use crate::Result;
use crate::import::brought::{Brought, Owner};
use crate::world::World;

/// It takes a few turns, since each card must be searched for. The table's values say how far it has got.
pub struct Entering<'a> {
    pub brought: &'a Brought,
    /// The player's, in VASSAL, for a module that has no sides.
    pub password: Option<&'a str>,
}

impl Entering<'_> {
    /// Whether this player has yet to enter his.
    pub fn is_due(rules: &dyn Ruleset, outlook: &Outlook) -> bool {
        player(rules, outlook).map(|it| it.stage()).is_ok_and(|stage| {
            stage.values.contains_key(SECRETS_DUE)
                && stage.values.get(&secrets_of(&stage.side)).is_none_or(|it| it != ENTERED)
        })
    }

    /// What can be done now. Nothing, if it is not known whose the secrets are.
    pub fn plan(
        &self,
        OwnModule(module): &OwnModule,
        (rules, outlook): (&dyn Ruleset, &Outlook),
        chance: &mut Chance,
    ) -> Result<Vec<Planned>> {
        let player = player(rules, outlook)?;
        let (stage, mut outcome) = (player.stage(), Outcome::default());
        let Some(own) = self.brought.of(&stage.side, &stage.player, self.password) else {
            return Ok(Vec::new());
        };
        let (name, mut world) = (secrets_of(&stage.side), World::new(module, stage.clone()));
        if !stage.values.contains_key(&name) {
            outcome.report.push("This side's secrets are coming over from VASSAL.".to_owned());
            world.stage.values.insert(name.clone(), "begun".to_owned());
            add_blocks(&mut world, &own)?;
        }
        let (mut searches, mut is_waiting) = (Vec::new(), false);
        for (pile, cards) in own.wishes() {
            let (made, view) =
                (format!("{name} in {pile}"), outlook.piles.iter().find(|it| it.name == pile));
            if stage.values.contains_key(&made) {
                continue;
            }
            is_waiting = true;
            // While another searches it, it is empty.
            if view.is_some_and(|it| !it.is_shuffling && !it.cards.is_empty()) {
                world.stage.values.insert(made, "sought".to_owned());
                searches.push(Planned::Bring { pile, cards });
            }
        }
        let hand = Lies::InHand(stage.side.clone());
        is_waiting |= stage.things.iter().any(|it| it.lies == hand && it.sight == Sight::Unread);
        if !is_waiting {
            lay_cards(&mut world, &own, &hand);
            world.stage.values.insert(name, ENTERED.to_owned());
            outcome.report = vec!["This side's secrets have all come over from VASSAL.".to_owned()];
        }
        let mut planned =
            player.enact_from(&stage, &world.stage, &outcome, Heading::ByHand, chance)?;
        fold_marks(&mut planned);
        Ok([planned, searches].concat())
    }
}

fn add_blocks(world: &mut World, own: &Owner) -> Result<()> {
    let (first, top) =
        (world.stage.things.len(), world.stage.things.iter().map(|it| it.height).max());
    for block in &own.blocks {
        let Some(lies) = world.ground.read(&block.place) else { continue };
        let is_over_it =
            |it: &&Thing| it.tag == block.under && !it.tag.is_empty() && it.lies == lies;
        let over = world.stage.things.iter().find(is_over_it);
        let at = world.add(Thing {
            slot: block.slot.clone(),
            tag: block.tag.clone(),
            height: over.map_or(top.unwrap_or(0) + 1, |it| it.height - 1),
            lies,
            faces: block.faces.clone(),
            facing: block.facing,
            label: block.label.clone(),
            values: block.values.clone(),
            ..Thing::default()
        })?;
        world.set_cover(at, block.is_masked, block.is_hidden);
    }
    world.settle(&Vec::from_iter(first..world.stage.things.len()));
    // Furniture would come out in the open.
    let added = &mut world.stage.things[first..];
    added.iter_mut().filter(|it| it.cover == Cover::Open).for_each(|it| it.lies = Lies::Gone);
    Ok(())
}

/// Those that lay face down on a map.
fn lay_cards(world: &mut World, own: &Owner, hand: &Lies) {
    for (height, card) in (1..).zip(&own.cards) {
        let Some(lies) = world.ground.read(&card.place) else { continue };
        let mut held = world.stage.things.iter_mut().filter(|it| it.lies == *hand);
        if let Some(thing) = held.find(|it| it.slot == card.slot) {
            (thing.lies, thing.cover, thing.height) = (lies, Cover::Concealed, height);
        }
    }
}
