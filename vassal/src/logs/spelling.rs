//! The table's things as VASSAL's pieces. What the player cannot read is a stand-in, made from nothing secret.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use pbem_table::table::stage::{Cover, Lies, Player, Sight, Thing, Unit};

use super::windows::harmless;
use crate::files::sequence::{Fields, join, nest};
use crate::game::OURS;
use crate::module::Module;
use crate::module::attachment::Attachment;
use crate::module::kind::{Kind, MOVED};
use crate::module::traits::{Nature, Trait};
use crate::world::{Subject, World, id_for};

/// The password of every stand-in that is another side's.
pub const OTHERS: &str = "pbem-other-side";
const HAND_GAP: i32 = 10;

/// A window, a point, and either a deck's pile or the level of a stack. What does not stack has neither.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Holder {
    pub window: usize,
    pub at: [i32; 2],
    pub pile: Option<String>,
    pub level: Option<usize>,
}

#[derive(Clone)]
pub struct Spelt {
    pub id: String,
    pub kind: Arc<str>,
    /// For each trait but the innermost.
    pub states: Vec<String>,
    pub slot: String,
    pub holder: Holder,
    pub is_face_down: bool,
}

pub struct Speller<'a> {
    pub module: &'a Module,
    /// His password in VASSAL, which is blank until it is known.
    pub password: &'a str,
    /// Each with its type, by its slot or by all that a stand-in is made of.
    pub kinds: HashMap<String, (Arc<Kind>, Arc<str>)>,
}

/// Each thing's tag, if VASSAL made that and no older thing has it.
fn ids(things: &[Thing]) -> Vec<String> {
    let (mut ids, mut taken) = (vec![String::new(); things.len()], HashSet::new());
    for at in BTreeMap::from_iter((0..).zip(things).map(|(at, it)| (it.unit, at))).into_values() {
        let Thing { tag, unit, .. } = &things[at];
        let is_fit =
            !tag.is_empty() && tag.bytes().all(|it| it.is_ascii_digit()) && taken.insert(tag);
        ids[at] = if is_fit { tag.clone() } else { id_for(*unit) };
    }
    ids
}

/// The traits that all the cards it could be have in common, if it is a card, around one picture.
fn stand_in(thing: &Thing, common: Option<&Kind>, picture: &str, name: &str) -> Kind {
    let made = |fields: &[&str], start| Arc::new(Trait::read(&join(fields, ';'), start));
    let is_kept = |it: &&Arc<Trait>| !matches!(it.nature, Nature::Basic { .. });
    let mut traits =
        Vec::from_iter(common.iter().flat_map(|it| &it.traits).filter(is_kept).cloned());
    if thing.cover != Cover::Open && common.is_none_or(|it| it.back().is_none()) {
        traits.push(made(&["obs", "70,130", picture, "Mask", "B", name, "player:"], "null;"));
    }
    if picture.is_empty() {
        let label = ["label", "", "", "20", "0,0,0", "255,255,255", "c", "0", "c", "0", "c", "c"];
        let format = ["$pieceName$", "Dialog", "0", "0", "TextLabel"];
        let text = if thing.slot.is_empty() { " ? " } else { name };
        traits.insert(0, made(&[&label[..], &format].concat(), text));
    }
    traits.push(made(&["piece", "", "", picture, name], ""));
    Kind::new("", traits, &HashSet::new())
}

impl Speller<'_> {
    /// From the bottom up. `spots` has a place for each pile.
    pub fn spell_all(
        &mut self,
        player: &Player,
        world: &World,
        spots: &BTreeMap<String, Holder>,
    ) -> Vec<Spelt> {
        let things = &world.stage.things;
        let mut order = Vec::from_iter(0..things.len());
        order.sort_by_key(|&at| match (&things[at].lies, things[at].unit) {
            (Lies::InHand(_), Unit::Card(number)) => number as i64,
            _ => things[at].height,
        });
        let (ids, mut held, mut all) = (ids(things), BTreeMap::new(), Vec::new());
        for at in order {
            let (thing, (kind, text)) = (&things[at], self.kind(player, world, at));
            let Some(holder) = self.holder(world, at, &kind, spots, &mut held) else { continue };
            let places = 0..kind.traits.len().saturating_sub(1);
            let state = |place| self.state(world, at, (&kind, place), &ids, holder.pile.is_some());
            all.push(Spelt {
                id: ids[at].clone(),
                kind: text,
                states: places.map(state).collect(),
                slot: if kind.slot.is_empty() { OURS } else { &kind.slot }.to_owned(),
                is_face_down: thing.cover != Cover::Open
                    || !thing.is_card && matches!(thing.lies, Lies::InPile(_)),
                holder,
            });
        }
        all
    }

    fn kind(&mut self, player: &Player, world: &World, at: usize) -> (Arc<Kind>, Arc<str>) {
        let (thing, known) = (&world.stage.things[at], world.kind(at));
        let spelt = |kind: Arc<Kind>| {
            let text = nest(kind.traits.iter().map(|it| &*it.text));
            (kind, text.into())
        };
        if let Some(kind) = known.filter(|it| !it.slot.is_empty()) {
            return self
                .kinds
                .entry(kind.slot.clone())
                .or_insert_with(|| spelt(kind.clone()))
                .clone();
        }
        let (picture, name) = player.glance(thing);
        let back = known.and_then(|it| it.back()).or(picture.as_deref()).unwrap_or_default();
        let pack = thing.pack.map(|it| world.stage.packs[it].join(" "));
        let key = format!("{:?}", (pack, back, &name, thing.cover, &thing.slot));
        let make = || stand_in(thing, known.map(|it| &**it), &harmless(back), &harmless(&name));
        self.kinds.entry(key).or_insert_with(|| spelt(make().into())).clone()
    }

    /// `held` has how far each hand has been laid out. `None` if VASSAL has no place for it.
    fn holder(
        &self,
        world: &World,
        at: usize,
        kind: &Kind,
        spots: &BTreeMap<String, Holder>,
        held: &mut BTreeMap<String, i32>,
    ) -> Option<Holder> {
        let (module, thing) = (self.module, &world.stage.things[at]);
        let site = world.ground.site(&thing.lies);
        let (window, point) = match &thing.lies {
            Lies::InPile(pile) => return spots.get(pile).cloned(),
            Lies::InHand(side) => {
                let main = || world.ground.site(&Lies::At(pbem_table::table::Spot(1, 0, 0))).window;
                let window =
                    site.window.or_else(|| main().filter(|_| thing.sight != Sight::Theirs))?;
                let pictures =
                    kind.layers.iter().flat_map(|it| kind.pictures(it.0)).chain(kind.back());
                let size = pictures.filter_map(|it| module.source.gallery.size(it)).max();
                let ([width, height], left) =
                    (size.unwrap_or([60; 2]), held.entry(side.clone()).or_default());
                *left += width + HAND_GAP;
                let [x, y] = module.windows[window].edge;
                (window, [x + *left - width / 2, y + HAND_GAP + height / 2])
            }
            _ => {
                let deck = site.deck.map(|it| &module.decks[it]);
                let deck =
                    deck.filter(|it| !it.is_face_down && !thing.is_card && !kind.never_moves());
                if let Some(holder) = deck.and_then(|it| spots.get(&it.pile)) {
                    return Some(holder.clone());
                }
                (site.window?, site.spot?.point())
            }
        };
        let level = (kind.stacks() && module.windows[window].stacks).then(|| world.rank(at));
        Some(Holder { window, at: point, pile: None, level })
    }

    fn state(
        &self,
        world: &World,
        at: usize,
        (kind, place): (&Kind, usize),
        ids: &[String],
        is_in_a_deck: bool,
    ) -> String {
        let (thing, it) = (&world.stage.things[at], &kind.traits[place]);
        let owner = |field: usize| {
            let fields = Fields::of(&it.text, ';');
            let is_by_side =
                fields.text(field) == "side:" || fields.text(field).starts_with("sides:");
            let side = self.module.sides.iter().find(|it| it.0 == world.stage.side);
            match side.filter(|_| is_by_side) {
                _ if thing.sight == Sight::Theirs => OTHERS,
                Some((_, title)) => title,
                None => self.password,
            }
        };
        let is_furniture = !thing.is_card && kind.never_moves();
        match &it.nature {
            Nature::Mask { .. } | Nature::Invisible { .. } if is_furniture => it.start.clone(),
            Nature::Mask { .. } => {
                let is_held = matches!(thing.lies, Lies::InHand(_)) && thing.sight == Sight::Theirs;
                match (is_held || world.is_masked(thing)) && !is_in_a_deck {
                    true => join([owner(6), "false|0"], ';'),
                    false => "null;".to_owned(),
                }
            }
            Nature::Invisible { .. } if world.is_invisible(thing) => owner(4).to_owned(),
            Nature::Invisible { .. } => "null".to_owned(),
            Nature::Mat(_) => {
                let cargo = world.cargo_of(at).unwrap_or_default();
                let count = cargo.len().to_string();
                join([&count].into_iter().chain(cargo.iter().map(|&it| &ids[it])), ';')
            }
            Nature::Cargo => {
                world.mat_under(kind, &thing.lies).map_or("noMat", |it| &ids[it]).to_owned()
            }
            _ if kind.slot.is_empty() => it.start.clone(),
            Nature::Attachment(_) => {
                let attached =
                    world.attached(Subject { at, thing, kind }, place).unwrap_or_default();
                Attachment::state(&Vec::from_iter(attached.into_iter().map(|it| ids[it].clone())))
            }
            Nature::Layer(_) => kind.level(thing, place).to_string(),
            Nature::Rotator { facings: 1, .. } => format!("{}.0", -kind.angle(thing, place)),
            Nature::Rotator { facings, .. } => {
                ((kind.angle(thing, place) * facings + 180) / 360 % facings).to_string()
            }
            Nature::Label(_) | Nature::Variable(_) => match kind.state(thing, place) {
                state if state == it.start => it.start.clone(),
                state => harmless(state),
            },
            Nature::MovedMark => thing.values.get(MOVED).is_some_and(|it| it == "true").to_string(),
            _ => it.start.clone(),
        }
    }
}
