//! An old game's logs, played through on tables that nobody signs. Each piece there lies open, so a
//! table has only what its viewer may see.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use pbem_ruleset::{Chance, Line, Outlook, Planned, Ruleset, Story, prose};
use pbem_table::table::stage::{Cover, Heading, Lies, Outcome, Stage, Thing, Unit};
use serde_json::{Value, json};

use super::player;
use super::series::{Series, leap};
use crate::Result;
use crate::files::package::base_name;
use crate::files::xml::short;
use crate::game::{Game, Id, Layout, Piece, Said, Step};
use crate::import::catalogue::Shelf;
use crate::import::{bare_scenario, table_of};
use crate::module::Module;
use crate::world::{World, id_for};

const MOST_STEPS: usize = 30_000;

pub struct Replay {
    series: Series,
    scenario: Value,
}

/// One step, and the tables after it: the public's, and then any with all its secrets.
pub struct Frame<'a> {
    pub by: &'a str,
    /// Which log it is in, from 1.
    pub log: usize,
    pub lines: Vec<Line>,
    pub tables: &'a [Box<dyn Ruleset>],
}

fn back_slot(piece: &Piece) -> String {
    short(&format!("back {}", piece.kind.back().unwrap_or_default()))
}

impl Replay {
    pub fn read(shelf: &dyn Shelf, files: &[(String, Vec<u8>)]) -> Result<Self> {
        let series = Series::read(shelf, files)?;
        let Series { module, first, logs } = &series;
        if logs.iter().map(|it| it.1.steps.len()).sum::<usize>() > MOST_STEPS {
            return Err(crate::Refusal::new(
                "these logs are past the limit of 30,000 steps in all",
            ));
        }
        let (mut slots, mut backs) = (BTreeSet::new(), BTreeMap::new());
        for (_, game) in logs {
            let changed =
                game.steps.iter().flat_map(|it| &it.changes).filter_map(|it| it.now.as_ref());
            for piece in game.start.pieces.values().chain(changed) {
                slots.insert(&*piece.kind.slot);
                backs.insert(back_slot(piece), piece.kind.back().unwrap_or_default());
            }
        }
        let gallery = &module.source.gallery;
        let back = |(slot, picture): (String, &str)| {
            let face = gallery.known(picture).map_or(json!("?"), |it| json!({"picture": it}));
            json!({"name": "Face down", "slot": slot, "size": gallery.size(picture), "faces": [face]})
        };
        let scenario = bare_scenario(module, first, slots, backs.into_iter().map(back))?;
        Ok(Self { series, scenario })
    }

    pub fn module(&self) -> &str {
        &self.series.module.name
    }

    /// Their names, in order.
    pub fn files(&self) -> Vec<&str> {
        self.series.logs.iter().map(|it| base_name(&it.0)).collect()
    }

    /// What it is known by, however many logs follow its first.
    pub fn id(&self) -> &str {
        let mut steps = self.series.logs.iter().flat_map(|it| &it.1.steps);
        steps.next().map_or("", |it| &it.print)
    }

    pub fn players(&self) -> Vec<String> {
        let seated = self.series.logs.iter().flat_map(|(_, game)| {
            game.roster
                .iter()
                .map(|it| short(&game.passwords.blotted(&format!("{} ({})", it.name, it.side))))
        });
        BTreeSet::from_iter(seated).into_iter().collect()
    }

    /// The hashes of all the pictures that it might show.
    pub fn pictures(&self) -> Vec<pbem_ruleset::Hash> {
        let named = (pbem_table::table::RULEBOOK.pictures)(&self.scenario);
        named.into_iter().filter_map(|it| it.1).collect()
    }

    pub fn play(&self, shows_secrets: bool, visit: &mut dyn FnMut(Frame)) -> Result<()> {
        let Series { module, logs, .. } = &self.series;
        let mut tables = vec![table_of(&self.scenario)?; 1 + usize::from(shows_secrets)];
        let (nothing, mut decks) = (Layout::default(), BTreeMap::new());
        let mut before = &nothing;
        for (log, (file, game)) in (1..).zip(logs) {
            let (names, steps) = (game.secret_names(), game.standing(0));
            let name_of =
                |password: &String| game.roster.iter().find(|it| it.password == *password);
            let mut movers = steps.iter().filter_map(|it| name_of(it.by.as_ref()?));
            let mut by = movers.next().map_or("VASSAL", |it| &it.name);
            for step in [leap(before, &game.start)].iter().chain(&steps) {
                by = step.by.as_ref().and_then(name_of).map_or(by, |it| &it.name);
                let showing = Showing { module, game, step, seat: log % 2 };
                let recounted = showing.count(&mut decks);
                let mut lines = Vec::new();
                for (number, table) in tables.iter_mut().enumerate().rev() {
                    lines = showing.play(table, number > 0, &recounted)?;
                }
                if step.number == 0 {
                    let leaps = if log > 1 && !lines.is_empty() {
                        ", from another position than the last ended in"
                    } else {
                        ""
                    };
                    lines = vec![Line::new(format!("{} begins{leaps}.", short(base_name(file))))];
                }
                lines.extend(showing.chat(&names));
                let by = short(&game.passwords.blotted(by));
                if !lines.is_empty() || !step.changes.is_empty() && shows_secrets {
                    visit(Frame { by: &by, log, lines, tables: &tables });
                }
            }
            before = &game.end;
        }
        Ok(())
    }
}

struct Showing<'a> {
    module: &'a Module,
    game: &'a Game,
    step: &'a Step,
    /// The logs take turns, so that each one's trails last until the next but one.
    seat: usize,
}

impl Showing<'_> {
    /// A deck that lies face down is one back, with its number of cards. Gives those that have changed.
    fn count(
        &self,
        decks: &mut BTreeMap<(usize, [i32; 2]), BTreeMap<Id, Piece>>,
    ) -> Vec<(Id, Option<Piece>, usize)> {
        let mut changed = BTreeSet::new();
        for change in &self.step.changes {
            if let Some(place) = change.was.as_ref().and_then(|it| it.place) {
                let key = (place.window, place.at);
                changed
                    .extend(decks.get_mut(&key).and_then(|it| it.remove(&change.id)).map(|_| key));
            }
            let now = change
                .now
                .as_ref()
                .filter(|it| self.game.pile(it).is_some_and(|it| it.is_face_down));
            if let Some((place, now)) = now.and_then(|it| Some((it.place?, it))) {
                decks
                    .entry((place.window, place.at))
                    .or_default()
                    .insert(change.id.clone(), now.clone());
                changed.insert((place.window, place.at));
            }
        }
        let recount = |key| {
            let cards: &BTreeMap<_, Piece> = &decks[&key];
            (
                format!("deck {key:?}").into(),
                cards.values().min_by_key(|it| back_slot(it)).cloned(),
                cards.len(),
            )
        };
        changed.into_iter().map(recount).collect()
    }

    /// `cards` is how many it stands for, if it is a deck.
    fn shown(
        &self,
        world: &World,
        id: &str,
        piece: &Piece,
        cards: Option<usize>,
        is_all: bool,
    ) -> Option<Thing> {
        let place = piece.place?;
        let lies = Lies::At(world.ground.spot(place.window, place.at)?);
        let is_in_a_deck = self.game.pile(piece).is_some_and(|it| it.is_face_down);
        let is_unseen = self.module.windows[place.window].owners.is_some()
            || cards.is_none() && piece.cover() == Cover::Hidden;
        if is_unseen && !is_all || is_in_a_deck && cards.is_none() {
            return None;
        }
        let is_read = cards.is_none() && (is_all || !self.game.is_secret(self.module, piece));
        Some(match is_read && !piece.is_a_stand_in() {
            true => Thing { lies, cover: Cover::Open, ..self.game.thing(id, piece) },
            false => Thing {
                slot: back_slot(piece),
                tag: short(id),
                lies,
                label: cards.map(|it| it.to_string()).unwrap_or_default(),
                ..Thing::default()
            },
        })
    }

    /// Gives the story of it.
    fn play(
        &self,
        table: &mut Box<dyn Ruleset>,
        is_all: bool,
        decks: &[(Id, Option<Piece>, usize)],
    ) -> Result<Vec<Line>> {
        let outlook = Outlook::default();
        let player = player(&**table, &outlook)?;
        let before = player.stage();
        let by_tag =
            HashMap::<_, _>::from_iter((0..).zip(&before.things).map(|(at, it)| (&*it.tag, at)));
        let (mut world, mut deeds) = (World::new(self.module, before.clone()), Vec::new());
        let top = before.things.iter().map(|it| it.height).max().unwrap_or(0);
        let pieces = self.step.changes.iter().map(|it| (&it.id, it.now.as_ref(), None));
        let decks = decks.iter().map(|(id, piece, cards)| (id, piece.as_ref(), Some(*cards)));
        let mut touched = Vec::new();
        for (height, (id, piece, cards)) in (top + 1..).zip(pieces.chain(decks)) {
            let now = piece.and_then(|it| self.shown(&world, id, it, cards, is_all));
            let was = by_tag.get(&*short(id)).map(|&at: &usize| (at, &before.things[at]));
            if cards.is_none() {
                deeds.extend(self.deed(&before, was.map(|it| it.1), now.as_ref()));
            }
            match (was, now) {
                (Some((at, was)), Some(now)) if was.slot == now.slot => {
                    let height = if was.lies == now.lies { was.height } else { height };
                    world.stage.things[at] = Thing { unit: was.unit, height, ..now };
                    touched.push(at);
                }
                (was, now) => {
                    was.into_iter().for_each(|it| world.stage.things[it.0].lies = Lies::Gone);
                    touched.extend(now.map(|it| world.add(Thing { height, ..it })).transpose()?);
                }
            }
        }
        let values = self
            .step
            .values
            .iter()
            .map(|(name, [_, now])| (name.clone(), self.game.passwords.in_value(now)));
        world.stage.values.extend(values);
        if self.step.values.is_empty() {
            world.settle(&touched)
        } else {
            world.settle_all()
        }
        let line = |(deed, things): (String, Vec<(String, Unit)>)| {
            let units = things.iter().filter(|it| it.1 != Unit::New).map(|it| id_for(it.1));
            let more = (things.len() > 6).then(|| format!("{} more", things.len() - 6));
            let names = prose::list(things.iter().take(6).map(|it| it.0.clone()).chain(more));
            Line::new(format!("{names}: {deed}.")).units(units)
        };
        let mut lines = Vec::from_iter(prose::grouped(deeds).into_iter().map(line));
        let mut trackers = self.module.toolbars.trackers.iter();
        let turned = trackers.find(|it| self.step.values.keys().any(|name| it.has(name)));
        let mark = turned.and_then(|it| world.turn_in_words(it).ok()).filter(|it| !it.is_empty());
        lines.extend(
            mark.map(|it| Line { mark: Some(it.clone()), ..Line::new(format!("It is now {it}.")) }),
        );
        let planned = player.enact_from(
            &before,
            &world.stage,
            &Outcome::default(),
            Heading::Following,
            &mut Chance::new([0; 32]),
        )?;
        for event in planned {
            if let Planned::Act(act) = event {
                table.act(self.seat, &act, &mut Story::untold())?;
            }
        }
        Ok(lines)
    }

    /// What has become of a thing, and that thing.
    fn deed(
        &self,
        stage: &Stage,
        was: Option<&Thing>,
        now: Option<&Thing>,
    ) -> Option<(String, (String, Unit))> {
        let name = |it: &Thing| self.module.library.kind(&it.slot).map(|it| short(it.name()));
        let place = |it: &Thing| match it.lies {
            Lies::At(spot) => stage.scenario.place_name(spot),
            _ => String::new(),
        };
        let named =
            now.and_then(name).or(was.and_then(name)).unwrap_or("Something face down".to_owned());
        let deed = match (was, now) {
            (None, Some(now)) => format!("comes to {}", place(now)),
            (Some(was), None) => format!("leaves {}", place(was)),
            (Some(was), Some(now)) if was.slot != now.slot => {
                format!(
                    "turned {} at {}",
                    if name(now).is_some() { "up" } else { "down" },
                    place(now)
                )
            }
            (Some(was), Some(now)) if was.lies != now.lies => {
                format!("{} to {}", place(was), place(now))
            }
            _ => {
                let change =
                    self.step.changes.iter().find(|it| Some(&*it.id) == now.map(|it| &*it.tag))?;
                let is_altered = change.now.as_ref()?.is_altered(change.was.as_ref()?);
                now.filter(|it| is_altered && name(it).is_some())
                    .map(|it| format!("changes at {}", place(it)))?
            }
        };
        Some((deed, (named, was.map_or(Unit::New, |it| it.unit))))
    }

    fn chat(&self, secret_names: &BTreeSet<&str>) -> Vec<Line> {
        let (game, step) = (self.game, self.step);
        let is_fit = |words: &str| !secret_names.iter().any(|name| words.contains(name));
        let mut pieces = step.changes.iter().flat_map(|it| it.was.iter().chain(&it.now));
        let is_open = !step.is_a_plain_move() && !pieces.any(|it| game.is_secret(self.module, it));
        let line = |said: &Said| {
            let (text, words) = match said {
                Said::Talk { name, words } => {
                    (format!("{} says:", short(&game.passwords.blotted(name))), words)
                }
                Said::Dice(words) if is_fit(words) => ("Unproved dice:".to_owned(), words),
                Said::Report(words) if is_open && is_fit(words) => {
                    ("The module reports:".to_owned(), words)
                }
                _ => return None,
            };
            Some(Line::new(text).quoting(&game.passwords.in_talk(words)?))
        };
        step.said.iter().filter_map(line).collect()
    }
}
