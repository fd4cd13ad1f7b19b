//! Carrying out a saved file's commands, as VASSAL would.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use pbem_ruleset::hash;
use pbem_table::table::Values;
use pbem_table::table::values::LONGEST;

use super::chat::is_an_undo;
use super::passwords::Passwords;
use super::piece::has_an_owner;
use super::steps::mark_the_undone;
use super::{Change, Game, Id, Layout, OURS, Piece, Pile, Place, Said, Seated, Step};
use crate::files::saved::Saved;
use crate::files::sequence::{Fields, list, unnest};
use crate::files::xml::plain;
use crate::module::Module;
use crate::module::kind::Kind;
use crate::module::library::{MOST_PIECES, spelt, too_many_pieces};
use crate::module::traits::{Nature, Trait, id_of};
use crate::module::windows::{kept_pile_names, pile_name};
use crate::{Refusal, Result};

const MOST_STEPS: usize = 10_000;
/// In pieces handled. A step costs as much as the stacks that it touches.
const MOST_WORK: usize = 20_000_000;
const MOST_PASSWORDS: usize = 200;

struct Reader<'a> {
    module: &'a mut Module,
    game: Game,
    now: Layout,
    /// Where each stack and deck is.
    holders: HashMap<Id, Option<Place>>,
    piles: HashMap<Id, usize>,
    pile_names: BTreeMap<String, usize>,
    /// The step under way, and how it found what it has touched.
    step: Step,
    touched: HashSet<Id>,
    heaps: BTreeMap<Place, Vec<Id>>,
    passwords: BTreeSet<String>,
    work: usize,
}

fn too_long() -> Refusal {
    Refusal::new("it is past the limit of 10,000 steps, or its steps are too large")
        .hint("Step to its end in VASSAL, and save the game there.")
}

fn is_a_holder(kind: &str) -> bool {
    kind == "stack" || kind.starts_with("deck;")
}

impl Game {
    /// The module's library learns any kind that it lacks.
    pub fn read(module: &mut Module, saved: &Saved) -> Result<Self> {
        if saved.steps().nth(MOST_STEPS).is_some() {
            return Err(too_long());
        }
        let mut pile_names = kept_pile_names();
        pile_names.extend(module.decks.iter().map(|it| (it.pile.clone(), 1)));
        let now = Layout { values: module.values.clone(), ..Layout::default() };
        let (game, holders, piles, step, touched, heaps, passwords) = Default::default();
        let mut reader = Reader {
            module,
            game,
            now,
            holders,
            piles,
            pile_names,
            step,
            touched,
            heaps,
            passwords,
            work: 0,
        };
        reader.lay_out(saved)?;
        let mut print = reader.end_step(reader.first_print()).print;
        reader.game.start = reader.now.clone();
        for (number, commands) in (1..).zip(saved.steps()) {
            let step = reader.take(&commands, print)?;
            print = step.print.clone();
            reader.game.steps.push(Step { number, ..step });
        }
        Ok(reader.finish())
    }
}

impl Reader<'_> {
    fn lay_out(&mut self, saved: &Saved) -> Result<()> {
        saved.after("PLAYER\t").for_each(|it| self.seat(it));
        let (mut added, mut held) = (Vec::new(), HashSet::new());
        for fields in saved.after("+/").map(|it| Fields::of(it, '/')) {
            let (id, kind, state) = (Id::from(fields.text(0)), fields.text(1), fields.text(2));
            if is_a_holder(kind) {
                held.extend(members(kind != "stack", &Fields::of(state, ';')));
                added.push((id, kind.to_owned(), state.to_owned()));
            } else {
                added.push((id.clone(), String::new(), self.add_piece(id, kind, state)?));
            }
            if added.len() > 10 * MOST_PIECES {
                return Err(too_many_pieces());
            }
        }
        for (id, kind, state) in added {
            match kind.is_empty() {
                true if held.contains(&id) => {}
                true => self.put_alone(&id, &state)?,
                false => self.add_holder(id, &kind, &state)?,
            }
        }
        saved.position().for_each(|it| self.set_values(it));
        Ok(())
    }

    fn first_print(&self) -> String {
        let places = self.now.heaps.iter().filter(|it| !it.1.is_empty());
        let places = places.map(|(place, ids)| format!("{:?}{}", place.at, ids.join(",")));
        places.chain(self.game.marker.clone()).collect()
    }

    fn finish(mut self) -> Game {
        mark_the_undone(&mut self.game.steps);
        let Game { roster, .. } = &self.game;
        let is_a_name = |it: &str| {
            roster.iter().any(|seated| seated.name == it || seated.side == it)
                || self.module.sides.iter().any(|side| side.1 == it)
        };
        // A name is public in any case, and a trait has `null` for nobody's.
        let passwords = self.passwords.into_iter().filter(|it| !is_a_name(it) && it != "null");
        let passwords = Passwords::new(passwords, &self.module.source.build_file);
        let game = Game { end: self.now, passwords, ..self.game };
        Game { open: game.never_secret(self.module), ..game }
    }

    fn spend(&mut self, work: usize) -> Result<()> {
        self.work += work + 1;
        if self.work > MOST_WORK { Err(too_long()) } else { Ok(()) }
    }

    fn learn(&mut self, password: &str) {
        if self.passwords.len() < MOST_PASSWORDS {
            self.passwords.insert(password.to_owned());
        }
    }

    fn seat(&mut self, command: &str) {
        let fields = Fields::of(command, '\t');
        let [password, name, side] = [0, 1, 2].map(|it| fields.text(it).to_owned());
        self.learn(&password);
        let roster = &mut self.game.roster;
        roster.retain(|it| it.password != password);
        roster.extend((roster.len() < MOST_PASSWORDS).then_some(Seated { password, name, side }));
    }

    fn take(&mut self, commands: &[&str], mut print: String) -> Result<Step> {
        let is_a_die = |it: &&str| {
            let name = it.strip_prefix("MutableProperty\t").and_then(|it| it.split('\t').next());
            it.starts_with("SHOW_RESULTS\t") || name.is_some_and(|it| it.ends_with("_result"))
        };
        let has_dice = commands.iter().any(is_a_die);
        for &command in commands {
            self.spend(command.len() / 64)?;
            if let Some(line) = command.strip_prefix("CHAT") {
                self.step.is_an_undo |= is_an_undo(line);
                self.step.said.extend(Said::read(line, has_dice));
                print += command;
            } else if let Some((sign @ ("+" | "-" | "D" | "M"), rest)) = command.split_once('/') {
                let fields = Fields::of(rest, '/');
                self.obey(sign, &fields)?;
                // VASSAL may spell the rest otherwise when it logs them again.
                let kept = [("M", 4), ("D", 2)].iter().find(|it| it.0 == sign).map_or(1, |it| it.1);
                print.extend(fields.0.into_iter().take(kept));
            } else if let Some(rest) = command.strip_prefix("PLAYER\t") {
                self.seat(rest);
            } else {
                self.step.is_an_undo |= command == "UNDO\ttrue";
                self.set_values(command);
            }
        }
        print.extend(self.step.values.values().map(|it| &*it[1]));
        Ok(self.end_step(print))
    }

    fn end_step(&mut self, print: String) -> Step {
        let mut step = std::mem::take(&mut self.step);
        step.print = format!("{:.16}", hash(&print).to_string());
        for change in &mut step.changes {
            change.now = self.now.pieces.get(&change.id).filter(|it| it.place.is_some()).cloned();
        }
        step.changes.retain(Change::is_real);
        self.touched.clear();
        for (place, was) in std::mem::take(&mut self.heaps) {
            let now = self.now.heaps.get(&place).cloned().unwrap_or_default();
            if let Some(pile) = place.pile.filter(|&it| self.now.piles[it].is_face_down) {
                let (old, new) = (BTreeSet::from_iter(&was), BTreeSet::from_iter(&now));
                let stayed = Vec::from_iter(was.iter().filter(|it| new.contains(it)));
                let is_mixed_in = self.now.piles[pile].is_mixed && !new.is_subset(&old);
                if is_mixed_in || !now.iter().take(stayed.len()).eq(stayed) {
                    step.shuffles.insert(pile);
                }
            }
            step.heaps.extend((was != now).then_some((place, now)));
        }
        step
    }

    /// Only what the module declares is taken.
    fn set_values(&mut self, command: &str) {
        let (module, mut values) = (&*self.module, Values::new());
        let mut set = |name: &str, value: &str, holder: &str| {
            let of_window =
                module.windows.iter().find_map(|it| match holder.strip_prefix(&it.title)? {
                    "" => it.properties.get(name),
                    zone => it.zones.get(zone.strip_prefix(':')?)?.get(name),
                });
            let name = of_window.or(module.properties.get(name));
            let name = name.filter(|it| module.values.contains_key(*it));
            values.extend(name.map(|it| (it.clone(), value.chars().take(LONGEST).collect())));
        };
        match command.split_once('\t') {
            Some(("GlobalProperty", rest)) => {
                let fields = Fields::of(rest, ';');
                set(fields.text(1), fields.text(2), fields.text(3));
            }
            Some(("MutableProperty", rest)) => {
                let fields = Fields::of(rest, '\t');
                set(fields.text(0), fields.text(2), fields.text(3));
            }
            Some((id, state)) if id.starts_with("TURN") => {
                for (number, tracker) in module.toolbars.trackers.iter().enumerate() {
                    if id[4..] == tracker.title || id[4..] == format!("TurnTracker{number}") {
                        tracker.restore(state, &mut values);
                    }
                }
            }
            _ => {}
        }
        for (name, value) in values {
            let was = self.now.values.insert(name.clone(), value.clone()).unwrap_or_default();
            self.step.values.entry(name).or_insert([was, String::new()])[1] = value;
        }
    }

    fn obey(&mut self, sign: &str, fields: &Fields) -> Result<()> {
        let id = Id::from(fields.text(0));
        let is_held = self.holders.contains_key(&id);
        match sign {
            "+" if is_a_holder(fields.text(1)) => {
                self.add_holder(id, fields.text(1), fields.text(2))
            }
            "+" => {
                let state = self.add_piece(id.clone(), fields.text(1), fields.text(2))?;
                self.put_alone(&id, &state)
            }
            "-" => {
                self.step.is_ours |= id.starts_with(OURS);
                self.put(&id, None, None, usize::MAX)?;
                self.now.pieces.remove(&id);
                Ok(())
            }
            "D" if is_held => self.fill(&id, fields.text(1), false),
            "D" => self.change(&id, fields.text(1), fields.0.get(2)),
            _ => {
                self.learn(fields.text(9));
                self.step.by = fields.0.get(9).filter(|it| *it != "null").cloned();
                let to = self.place(fields, 1);
                if is_held { self.shift_all(&id, to) } else { self.shift(&id, to, fields.text(4)) }
            }
        }
    }

    /// From a map's id and a point, which start at that field.
    fn place(&self, fields: &Fields, first: usize) -> Option<Place> {
        let at = [1, 2].map(|after| fields.number(first + after).unwrap_or(0));
        Some(Place { window: self.module.window(fields.text(first))?, at, pile: None })
    }

    fn place_or_lose(&mut self, fields: &Fields) -> Option<Place> {
        let (place, map) = (self.place(fields, 0), fields.text(0));
        if place.is_none() && map != "null" && self.game.lost.len() < 100 {
            self.game.lost.insert(plain(map));
        }
        place
    }

    /// In one spelling. Nobody has masked a piece whose owner is blank, unless somebody has no password.
    fn state_of(&mut self, of: &Trait, state: String) -> String {
        match &of.nature {
            // VASSAL brings the level of one that follows a property up to date only as it draws it.
            Nature::Layer(layer) => return layer.level_in(&state).to_string(),
            _ if !has_an_owner(of.id()) => return state,
            _ => {}
        }
        self.learn(id_of(&state));
        let is_owned = || self.game.roster.iter().any(|it| it.password.is_empty());
        match id_of(&state) {
            "" if !is_owned() => "null".to_owned(),
            _ if of.id() == "hide" => state,
            owner => owner.to_owned(),
        }
    }

    /// Gives its innermost state, which says where it is to go.
    fn add_piece(&mut self, id: Id, kind: &str, state: &str) -> Result<String> {
        let saved = spelt(kind, state);
        let basic = saved.last().map(|it| it.1.clone()).unwrap_or_default();
        if let Some(marker) = id.strip_prefix(OURS).and_then(|it| it.strip_prefix('-')) {
            self.game.marker = Some(marker.to_owned());
            return Ok("null".to_owned());
        }
        self.spend(saved.len())?;
        let (found, states) = match Fields::of(&basic, ';').text(3) == OURS {
            false => self.module.library.recognise(saved)?,
            true => {
                let traits = saved.iter().map(|(text, state)| Arc::new(Trait::read(text, state)));
                let kind = Kind::new("", traits.collect(), &HashSet::new());
                (kind.into(), saved.into_iter().map(|it| it.1).collect())
            }
        };
        let states = found.traits.iter().zip(states).map(|(it, state)| self.state_of(it, state));
        let mut states = Vec::from_iter(states);
        states.last_mut().into_iter().for_each(String::clear);
        let spelt = unnest(kind).iter().map(|it| !matches!(id_of(it), "" | "cmt")).collect();
        self.put(&id, None, None, usize::MAX)?;
        self.touch(&id);
        let (states, place, holder) = (states.into(), None, None);
        self.now.pieces.insert(id, Piece { kind: found, states, place, spelt, holder, tick: 0 });
        if self.now.pieces.len() > MOST_PIECES { Err(too_many_pieces()) } else { Ok(basic) }
    }

    fn put_alone(&mut self, id: &Id, state: &str) -> Result<()> {
        let place = self.place_or_lose(&Fields::of(state, ';'));
        self.put(id, place, None, usize::MAX)
    }

    fn add_holder(&mut self, id: Id, kind: &str, state: &str) -> Result<()> {
        if kind != "stack" && !self.piles.contains_key(&id) {
            self.spend(self.now.piles.len() * self.module.decks.len().min(10))?;
            let (kind, piles) = (Fields::of(kind, ';'), &self.now.piles);
            let known = self.module.decks.iter().filter(|it| it.title == kind.text(13));
            let mut known = known.filter(|it| piles.iter().all(|pile| pile.name != it.pile));
            let name = known.next().map(|it| it.pile.clone());
            self.piles.insert(id.clone(), piles.len());
            self.now.piles.push(Pile {
                name: name.unwrap_or_else(|| pile_name(&mut self.pile_names, kind.text(13))),
                place: None,
                size: [3, 4].map(|place| kind.number(place).unwrap_or(40)),
                is_face_down: false,
                is_mixed: kind.text(6) == "Always",
            });
        }
        self.fill(&id, state, true)
    }

    /// Gives a stack or a deck a state. A new one lies over whatever else is there.
    fn fill(&mut self, id: &Id, state: &str, is_new: bool) -> Result<()> {
        let (state, pile) = (Fields::of(state, ';'), self.piles.get(id).copied());
        let mut ids = members(pile.is_some(), &state);
        ids.retain(|it| self.now.pieces.contains_key(it));
        let place = if ids.is_empty() { self.place(&state, 0) } else { self.place_or_lose(&state) };
        let place = place.map(|it| Place { pile, ..it });
        if let Some(pile) = pile.map(|it| &mut self.now.piles[it]) {
            (pile.place, pile.is_face_down) = (place, state.is(3));
        }
        let listed = HashSet::<&Id>::from_iter(&ids);
        for left in self.held_by(id).iter().filter(|it| !listed.contains(it)) {
            let stays = self.now.pieces[left].place.map(|it| Place { pile: None, ..it });
            self.put(left, stays, None, usize::MAX)?;
        }
        self.holders.insert(id.clone(), place);
        let there = place.and_then(|it| self.now.heaps.get(&it)).filter(|_| !is_new);
        let lowest = there.and_then(|it| it.iter().position(|it| listed.contains(it)));
        for (above, member) in ids.iter().enumerate() {
            self.put(member, place, Some(id.clone()), lowest.map_or(usize::MAX, |it| it + above))?;
        }
        Ok(())
    }

    fn held_by(&self, holder: &Id) -> Vec<Id> {
        let there = self.holders.get(holder).and_then(|it| self.now.heaps.get(it.as_ref()?));
        let is_held = |id: &&Id| self.now.pieces[*id].holder.as_ref() == Some(holder);
        there.into_iter().flatten().filter(is_held).cloned().collect()
    }

    fn shift_all(&mut self, holder: &Id, to: Option<Place>) -> Result<()> {
        let pile = self.piles.get(holder).copied();
        let (ids, to) = (self.held_by(holder), to.map(|it| Place { pile, ..it }));
        self.holders.insert(holder.clone(), to);
        ids.iter().try_for_each(|id| self.put(id, to, Some(holder.clone()), usize::MAX))
    }

    /// With nothing `under` it, it goes to the bottom of any stack or deck that is there.
    fn shift(&mut self, id: &Id, to: Option<Place>, under: &str) -> Result<()> {
        self.put(id, None, None, usize::MAX)?;
        let (Some(to), Some(piece)) = (to, self.now.pieces.get(id)) else { return Ok(()) };
        let is_there = |it: &Place| (it.window, it.at) == (to.window, to.at);
        let heap = |place| self.now.heaps.get(&place).map_or(&[][..], Vec::as_slice);
        let beneath = self.now.pieces.get(under);
        let beneath = beneath.and_then(|it| Some((it.place.filter(is_there)?, it.holder.clone())));
        let pile = self.piles.iter().map(|(id, &pile)| (self.now.piles[pile].place, id));
        let pile = pile.filter_map(|(place, id)| Some((place.filter(is_there)?, id.clone()))).min();
        let end = if under == "null" { 0 } else { usize::MAX };
        let (place, holder, height) = match (beneath, pile) {
            (Some((place, holder)), _) => {
                let height = heap(place).iter().position(|it| **it == *under);
                (place, holder, height.map_or(end, |it| it + 1))
            }
            (None, Some((place, pile))) => (place, Some(pile), end),
            (None, None) => {
                let mut stacks =
                    heap(to).iter().filter_map(|it| self.now.pieces[it].holder.clone());
                let stack = stacks.next().filter(|_| piece.kind.stacks());
                (to, stack.clone(), stack.map_or(usize::MAX, |_| end))
            }
        };
        self.spend(self.piles.len())?;
        self.put(id, Some(place), holder, height)
    }

    /// As in VASSAL, a trait keeps its state unless the change says that it was another.
    fn change(&mut self, id: &Id, new: &str, old: Option<&String>) -> Result<()> {
        let Some(piece) = self.now.pieces.get(id).cloned() else { return Ok(()) };
        let own = |states: &str| {
            let marked = unnest(states).into_iter().zip(&*piece.spelt);
            Vec::from_iter(marked.filter(|it| *it.1).map(|it| it.0))
        };
        let (mut new, old) = (own(new), old.map(|it| own(it)).unwrap_or_default());
        self.spend(piece.states.len())?;
        let is_whole = new.len() == piece.states.len();
        let Some(basic) = new.pop().filter(|_| is_whole) else { return Ok(()) };
        let mut states = piece.states.to_vec();
        for (place, state) in new.into_iter().enumerate().filter(|it| old.get(it.0) != Some(&it.1))
        {
            states[place] = self.state_of(&piece.kind.traits[place], state);
        }
        self.touch(id);
        self.now.pieces.entry(id.clone()).and_modify(|it| it.states = states.into());
        let place = |state: &String| self.place(&Fields::of(state, ';'), 0);
        let has_moved = old.last().map_or(piece.place, place) != place(&basic);
        if has_moved && piece.holder.is_none() { self.put_alone(id, &basic) } else { Ok(()) }
    }

    fn touch(&mut self, id: &Id) {
        if self.touched.insert(id.clone()) {
            let was = self.now.pieces.get(id).filter(|it| it.place.is_some()).cloned();
            self.step.changes.push(Change { id: id.clone(), was, now: None });
        }
    }

    fn heap(&mut self, place: Place) -> Result<&mut Vec<Id>> {
        let heap = self.now.heaps.get(&place).map_or(&[][..], Vec::as_slice);
        let is_first = !self.heaps.contains_key(&place);
        let work = heap.len() / if is_first { 1 } else { 16 };
        self.heaps.entry(place).or_insert_with(|| heap.to_vec());
        self.spend(work)?;
        Ok(self.now.heaps.entry(place).or_default())
    }

    fn put(&mut self, id: &Id, to: Option<Place>, holder: Option<Id>, height: usize) -> Result<()> {
        let Some(from) = self.now.pieces.get(id).map(|it| it.place) else { return Ok(()) };
        self.touch(id);
        if let Some(from) = from {
            self.heap(from)?.retain(|it| it != id);
        }
        if let Some(to) = to {
            let heap = self.heap(to)?;
            heap.insert(height.min(heap.len()), id.clone());
        }
        let tick = self.work;
        self.now.pieces.entry(id.clone()).and_modify(|it| {
            (it.place, it.holder, it.tick) = (to, holder, if from == to { it.tick } else { tick })
        });
        Ok(())
    }
}

fn members(is_a_deck: bool, state: &Fields) -> Vec<Id> {
    match is_a_deck {
        true => list(state.text(4)).into_iter().map(Id::from).collect(),
        false => state.0.iter().skip(3).map(|it| Id::from(&**it)).collect(),
    }
}
