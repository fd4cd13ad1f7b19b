//! How a log's position differs from the table's.

use std::collections::HashSet;

use pbem_table::table::stage::{Cover, Lies, Sight, Thing};
use pbem_table::table::values::is_inner;

use super::Logged;
use super::matching::Finder;
use super::windows::harmless;
use crate::game::{Change, Id, Piece};
use crate::{Refusal, Result};

const MOST_TOLD: usize = 10;

/// An export may have altered it.
fn is_alike(here: &str, there: &str) -> bool {
    here == there || harmless(here) == there
}

impl Logged {
    /// Cards are left out of it, since they are dealt afresh here.
    fn agrees(&self, finder: &Finder, thing: &Thing, piece: &Piece) -> [bool; 2] {
        let mut restored = thing.clone();
        if thing.slot == piece.kind.slot {
            self.game.restore(&mut restored, None, piece);
        }
        let is_as_it_was = |(name, value): (&String, &String)| {
            is_inner(name) || is_alike(thing.values.get(name).map_or("", String::as_str), value)
        };
        let looks = (&restored.faces, restored.facing);
        let is_covered = |cover| cover != Cover::Open && !piece.kind.never_moves();
        [
            finder.lies(piece, false).is_none_or(|it| it == thing.lies),
            looks == (&thing.faces, thing.facing)
                && is_alike(&thing.label, &restored.label)
                && restored.values.iter().all(is_as_it_was)
                && (is_covered(thing.cover) == is_covered(piece.cover())
                    || self.game.is_secret(&self.module, piece) && thing.cover != Cover::Open),
        ]
        .map(|it| it || thing.is_card)
    }

    /// How many steps the table has had already, by the look of it.
    pub(super) fn steps_seen(&self, finder: &Finder) -> usize {
        let distance = |id: &Id, piece: &Option<Piece>| {
            let thing = finder.by_id(id).map(|at| &finder.stage.things[at]);
            match (thing, piece) {
                (_, Some(piece)) if self.game.is_secret(&self.module, piece) && thing.is_none() => {
                    0
                }
                (Some(thing), _) if thing.sight == Sight::Theirs || thing.is_card => 0,
                (Some(thing), Some(piece)) => {
                    self.agrees(finder, thing, piece).iter().filter(|it| !**it).count() as i64
                }
                (None, None) => 0,
                _ => 1,
            }
        };
        // A piece from the module's own start has none of VASSAL's ids, so nothing can be told from it.
        let untagged = finder.stage.things.iter().filter(|it| it.tag.is_empty() && !it.is_card);
        let untagged = HashSet::<_>::from_iter(untagged.map(|it| &it.slot));
        let is_traced = |it: &&Change| {
            let is_untagged =
                it.was.iter().chain(&it.now).any(|it| untagged.contains(&it.kind.slot));
            !is_untagged
                || finder.by_id(&it.id).is_some()
                || !self.game.start.pieces.contains_key(&it.id)
        };
        let (mut sum, mut nearest) = (0, (0, 0));
        for (done, step) in (1..).zip(&self.game.steps) {
            for change in step.changes.iter().filter(is_traced) {
                sum += distance(&change.id, &change.now) - distance(&change.id, &change.was);
            }
            for (name, both) in &step.values {
                let [was, now] =
                    both.each_ref().map(|it| finder.stage.values.get(name) != Some(it));
                sum += i64::from(now) - i64::from(was);
            }
            nearest = nearest.min((sum, done));
        }
        nearest.1
    }

    /// After `done` steps, in sentences. It finds every piece that it can, and refuses another game's log.
    pub(super) fn differences(&self, finder: &mut Finder, done: usize) -> Result<Vec<String>> {
        let (stage, Self { module, game }) = (finder.stage, self);
        let place = |lies: Option<Lies>| match lies {
            Some(Lies::At(spot)) => format!("at {}", stage.scenario.place_name(spot)),
            Some(Lies::InPile(pile)) => format!("in {pile}"),
            _ => "elsewhere".to_owned(),
        };
        let mut pieces = Vec::from_iter(game.pieces_after(done));
        let is_known = pieces.iter().any(|it| finder.by_id(it.0).is_some());
        pieces.retain(|(_, it)| game.pile(it).is_none_or(|it| !it.is_face_down));
        // Those that are where they should be must not be taken for others.
        pieces.sort_by_cached_key(|(id, it)| {
            let lies = finder.lies(it, false);
            let is_here =
                |thing: &Thing| Some(&thing.lies) == lies.as_ref() && thing.slot == it.kind.slot;
            finder.by_id(id).is_none() && !stage.things.iter().any(is_here)
        });
        let (mut told, mut compared) = (Vec::new(), 0);
        for (id, piece) in pieces {
            if finder.is_theirs(piece) || piece.is_a_stand_in() {
                continue;
            }
            let (name, there) = (piece.name(), place(finder.lies(piece, false)));
            let found = finder.find(id, piece).map(|at| &stage.things[at]);
            let is_open = !game.is_secret(module, piece) && game.pile(piece).is_none();
            if piece.kind.never_moves() || found.is_some_and(|it| it.sight == Sight::Theirs) {
                continue;
            }
            compared += usize::from(is_open);
            told.extend(match found.map(|it| (it, self.agrees(finder, it, piece))) {
                None if is_open && !self.is_a_card(piece) => {
                    Some(format!("{name} is {there} in the log, and is not here."))
                }
                Some((thing, [false, _])) => {
                    let here = place(Some(thing.lies.clone()));
                    Some(format!("{name} is {there} in the log, and {here} here."))
                }
                Some((_, [_, false])) => Some(format!("{name}, {there}, looks otherwise here.")),
                _ => None,
            });
        }
        let is_tagged = stage.things.iter().any(|it| !it.tag.is_empty());
        if !is_known && (2 * told.len() > compared || is_tagged && told.len() > MOST_TOLD) {
            return Err(another_game());
        }
        let others = stage.things.iter().enumerate().filter(|(at, it)| {
            it.sight == Sight::Public && !it.is_card && !finder.found.contains_key(at)
        });
        for (_, thing) in others.filter(|it| matches!(it.1.lies, Lies::At(_))) {
            let kind = module.library.kind(&thing.slot).filter(|it| !it.never_moves());
            told.extend(kind.map(|it| {
                let here = place(Some(thing.lies.clone()));
                format!("{} is {here} here, and is not in the log.", it.name())
            }));
        }
        let mut values = game.start.values.clone();
        let changed = game.steps[..done].iter().flat_map(|it| &it.values);
        values.extend(changed.map(|(name, [_, now])| (name.clone(), now.clone())));
        for (name, value) in values.iter().filter(|it| !is_inner(it.0)) {
            let here = stage.values.get(name).filter(|it| !is_alike(it, value));
            told.extend(
                here.map(|it| {
                    format!("{name} is \"{value:.60}\" in the log, and \"{it:.60}\" here.")
                }),
            );
        }
        let more = told.len().saturating_sub(MOST_TOLD);
        told.truncate(MOST_TOLD);
        told.extend((more > 0).then(|| format!("There are {more} more differences.")));
        Ok(told.iter().map(|it| game.passwords.blotted(it)).collect())
    }
}

pub fn another_game() -> Refusal {
    Refusal::new("it is a log of another game")
        .hint("Export this game for VASSAL, and take your turn from that file.")
}
