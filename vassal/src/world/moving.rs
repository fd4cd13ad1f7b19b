//! The traits that move, add and remove pieces.

use pbem_table::table::Spot;
use pbem_table::table::stage::{Cover, Lies, Sight, Thing, Unit};

use super::World;
use super::properties::Subject;
use super::selecting::{Spread, Verdicts};
use crate::expression::{Condition, Flow, Stop, Text};
use crate::module::effects::{Destination, Effect, Goal, Placing};
use crate::module::kind::{CAME_FROM, Kind, MOVED, SENT_FROM};
use crate::module::traits::Nature;

type Point = [i32; 2];

fn sum(a: Point, b: Point) -> Point {
    [0, 1].map(|axis| a[axis].saturating_add(b[axis]))
}

/// Clockwise.
pub fn turned(offset: Point, degrees: i32) -> Point {
    let ((sine, cosine), [x, y]) =
        (f64::from(degrees).to_radians().sin_cos(), offset.map(f64::from));
    [x * cosine - y * sine, x * sine + y * cosine].map(|it| it.round() as i32)
}

impl World<'_> {
    pub(super) fn carry_out(
        &mut self,
        at: usize,
        kind: &Kind,
        place: usize,
        effect: &Effect,
    ) -> Flow<()> {
        let (from, marks) = (self.thing(at).lies.clone(), self.module.options.marks_what_is_sent);
        match effect {
            Effect::Send(destination) => {
                let was_allowed = self.scatter.allow(true);
                let goal = self.destination(at, destination);
                self.scatter.allow(was_allowed);
                let Some((window, point)) = goal? else {
                    return Ok(());
                };
                let to = self.landing(at, window, self.snapped(kind, window, point))?;
                if kind.can_be_sent_back() {
                    self.stage.things[at].values.insert(SENT_FROM.into(), self.ground.spell(&from));
                }
                self.relocate(at, to, marks)
            }
            Effect::SendBack => {
                let back = self.stage.things[at]
                    .values
                    .remove(SENT_FROM)
                    .and_then(|it| self.ground.read(&it));
                back.map_or(Ok(()), |back| self.relocate(at, back, marks))
            }
            Effect::Step { by, with_stack } => self.step(at, (kind, place), by, *with_stack),
            Effect::Return { deck, prompt } => {
                let title = match deck {
                    Some(deck) => deck.text(&self.view(at))?,
                    None => self.answer(
                        prompt,
                        "",
                        self.module.decks.iter().map(|it| it.title.clone()).collect(),
                    )?,
                };
                self.module.deck(&title).map_or(Ok(()), |deck| self.put_in_deck(at, deck))
            }
            Effect::Place(placing) => self.place(at, kind, placing),
            Effect::Clone if self.thing(at).is_card => Err(Stop::Cannot("copies a card".into())),
            Effect::Clone => {
                let copy = Thing {
                    unit: Unit::New,
                    tag: String::new(),
                    height: self.top(),
                    ..self.thing(at).clone()
                };
                self.add(copy).map(drop)
            }
            _ => {
                self.remove(at);
                Ok(())
            }
        }
    }

    fn remove(&mut self, at: usize) {
        let from = self.lay(at, Lies::Gone);
        self.stage.things[at].values.insert(CAME_FROM.into(), self.ground.spell(&from));
    }

    fn top(&self) -> i64 {
        self.stage.things.iter().map(|it| it.height + 1).max().unwrap_or(0)
    }

    fn snapped(&self, kind: &Kind, window: usize, point: Point) -> Point {
        let map = self.ground.map(window).filter(|_| !kind.ignores_grid());
        map.map_or(point, |map| map.place(map.nearest_on(point)).rest)
    }

    /// A card that goes to a private window goes to its owner's hand.
    fn landing(&self, at: usize, window: usize, point: Point) -> Flow<Lies> {
        let (spot, it) = (self.ground.spot(window, point), &self.module.windows[window]);
        let deck = spot.and_then(|spot| self.ground.site(&Lies::At(spot)).deck);
        let owners = it.owners.iter().flatten().filter(|_| self.thing(at).is_card);
        match (
            deck.and_then(|deck| self.in_deck(at, deck)),
            owners.min_by_key(|it| **it != self.stage.side),
        ) {
            (Some(in_deck), _) => Ok(in_deck),
            (_, Some(owner)) => Ok(Lies::InHand(owner.clone())),
            _ => spot.map(Lies::At).ok_or_else(|| {
                Stop::Cannot(format!("puts a piece in {}, which here holds only cards", it.name))
            }),
        }
    }

    /// A deck of pieces that lie face up is only a stack, and a piece lies beside any cards.
    fn in_deck(&self, at: usize, deck: usize) -> Option<Lies> {
        let it = &self.module.decks[deck];
        let pile = Lies::InPile(it.pile.clone());
        let is_a_cup =
            || it.is_face_down && self.stage.things.iter().all(|it| !it.is_card || it.lies != pile);
        match self.thing(at).is_card || is_a_cup() {
            true => Some(pile),
            false => self.ground.deck_spot(deck).map(Lies::At),
        }
    }

    pub(super) fn put_in_deck(&mut self, at: usize, deck: usize) -> Flow<()> {
        match self.in_deck(at, deck).filter(|it| *it != self.thing(at).lies) {
            Some(to) => self.relocate(at, to, false),
            None => Ok(()),
        }
    }

    /// It has been turned from `facing`, and now moves so that the point `about` it stays where it was.
    pub(super) fn pivot(&mut self, at: usize, about: Point, facing: i32) -> Flow<()> {
        let ([x, y], Lies::At(spot)) = (turned(about, self.thing(at).facing), &self.thing(at).lies)
        else {
            return Ok(());
        };
        self.shift(at, *spot, sum(sum(spot.point(), turned(about, facing)), [-x, -y]), true)
    }

    pub(super) fn turn_cargo(&mut self, mat: usize, cargo: &[usize], degrees: i32) -> Flow<()> {
        for &at in cargo.iter().filter(|_| degrees != 0) {
            if let (&Lies::At(middle), Lies::At(was)) =
                (&self.thing(mat).lies, &self.thing(at).lies)
            {
                let offset = turned([was.1 - middle.1, was.2 - middle.2], degrees);
                self.carried.insert(at, mat);
                self.shift(at, middle, sum(middle.point(), offset), false)?;
            }
        }
        Ok(())
    }

    /// To a point on the map that `beside` is on.
    fn shift(&mut self, at: usize, beside: Spot, point: Point, marks: bool) -> Flow<()> {
        let [x, y] = self.stage.scenario.map(beside).nearest_on(point);
        self.meter.enter()?;
        let moved = self.relocate(at, Lies::At(Spot(beside.0, x, y)), marks);
        self.meter.leave(moved)
    }

    fn relocate(&mut self, at: usize, to: Lies, marks: bool) -> Flow<()> {
        let from = self.thing(at).lies.clone();
        self.meter.spend(self.stage.things.len() / 8)?;
        let cargo = self.cargo_of(at)?;
        let (thing, can_be_masked) =
            (self.thing(at), self.kind(at).is_some_and(|it| it.back().is_some()));
        let is_masked = match (self.ground.site(&from).deck, thing.is_card) {
            (Some(deck), true) => self.module.decks[deck].masks && can_be_masked,
            (_, is_card) => {
                self.is_masked(thing)
                    && (can_be_masked || !is_card || !matches!(from, Lies::InHand(_)))
            }
        };
        let is_invisible = self.is_invisible(thing);
        self.stage.things[at].height = self.top();
        self.lay(at, to);
        self.set_cover(at, is_masked, is_invisible);
        if let Some(deck) =
            self.ground.site(&self.thing(at).lies).deck.map(|it| &self.module.decks[it])
            && deck.is_mixed
            && deck.is_face_down
            && self.thing(at).is_card
        {
            self.outcome.get_mut().shuffles.insert(deck.pile.clone());
        }
        self.arrive(at, &from, marks, &cargo)
    }

    /// What follows a move that has been made.
    pub(super) fn arrive(
        &mut self,
        at: usize,
        from: &Lies,
        marks: bool,
        cargo: &[usize],
    ) -> Flow<()> {
        let (module, to) = (self.module, self.thing(at).lies.clone());
        let (old, new) = (self.ground.site(from), self.ground.site(&to));
        let can_be_marked = self.kind(at).is_some_and(|it| it.properties.contains_key("Moved"));
        let values = &mut self.stage.things[at].values;
        values.insert(CAME_FROM.into(), self.ground.spell(from));
        if marks && can_be_marked && new.window.is_some_and(|it| module.windows[it].marks_moved) {
            values.insert(MOVED.into(), "true".into());
        }
        if let Some(key) = new.window.and_then(|it| module.windows[it].move_key.as_ref()) {
            // A card that cannot be read yet is moved all the same.
            if self.kind(at).and_then(|it| it.unsure.as_ref()).is_none_or(|it| !it.1.contains(key))
            {
                self.send(at, key)?;
            }
        }
        for &other in cargo {
            if let (Some(old), Some(new), Lies::At(was)) =
                (old.spot, new.spot, &self.thing(other).lies)
            {
                let point = [was.1 - old.1 + new.1, was.2 - old.2 + new.2];
                self.carried.insert(other, at);
                self.shift(other, new, point, marks)?;
            }
        }
        match old.deck.and_then(|deck| Some((deck, module.decks[deck].when_empty.as_ref()?))) {
            Some((deck, key))
                if !self.all().any(|it| self.is_in(it, None, &Spread::Deck(deck))) =>
            {
                self.fire(key)
            }
            _ => Ok(()),
        }
    }

    /// `None` if there is no such place, or the piece is there already.
    pub(super) fn destination(&self, at: usize, to: &Destination) -> Flow<Option<(usize, Point)>> {
        let view = self.view(at);
        let (site, text) = (view.site(), |it: &Text| it.text(&view));
        let Some(window) = self.module.window(&text(&to.map)?).or(site.window) else {
            return Ok(None);
        };
        let (map, board) = (self.ground.map(window), text(&to.board)?);
        let on_the_map = |point: Option<Point>| point.map(|it| (window, it));
        let goal = match (&to.goal, map) {
            (Goal::FirstPiece(it) | Goal::NearestPiece(it) | Goal::NextPiece(it), _) => {
                self.piece_to_go_to(at, it, &to.goal)?
            }
            (_, None) => Some((window, [0, 0])),
            (Goal::Point([x, y]), Some(map)) => {
                let corner = map.board(&board).map_or([0, 0], |it| it.at);
                Some((window, sum(corner, [x.number(&view)?, y.number(&view)?])))
            }
            (Goal::Cell(cell), Some(map)) => on_the_map(map.find(&board, &text(cell)?)),
            (Goal::Zone(zone), Some(map)) => on_the_map(map.middle_of(&text(zone)?)),
            (Goal::Region(region), Some(map)) => on_the_map(map.point(&text(region)?)),
        };
        let product = |[a, b]: &[Text; 2]| Ok(a.number(&view)?.saturating_mul(b.number(&view)?));
        let offset = [product(&to.offset[0])?, product(&to.offset[1])?];
        let goal = goal.map(|(window, point)| (window, sum(point, offset)));
        Ok(goal.filter(|&(window, point)| {
            site.window != Some(window) || site.spot.map(Spot::point) != Some(point)
        }))
    }

    fn piece_to_go_to(
        &self,
        at: usize,
        condition: &Condition,
        goal: &Goal,
    ) -> Flow<Option<(usize, Point)>> {
        let (view, mut verdicts) = (self.view(at), Verdicts::new());
        let asked = condition.asked_by(&view)?;
        let test = |it: Subject| asked.as_ref().unwrap_or(condition).holds(&self.view_of(Some(it)));
        let mut all =
            Vec::from_iter(self.all().filter(|&it| self.looks_in(it, None, &Spread::Anywhere)));
        let mut passed =
            Vec::from_iter(self.stand_ins(&mut all, &test)?.into_iter().map(|it| it.0));
        for other in all {
            match self.sift(other, &test, &mut verdicts)? {
                Some(passes) => passed.extend(passes.then_some(other)),
                None => self.leave_undecided(other),
            }
        }
        let sites = passed.into_iter().map(|it| self.ground.site(&self.thing(it).lies));
        let found = Vec::from_iter(sites.filter_map(|it| it.window.zip(it.spot.map(Spot::point))));
        let here = view.site().window.zip(view.site().spot.map(Spot::point));
        let distance = |&place: &usize| match (here, found[place]) {
            (Some((own, a)), (window, b)) if own == window => {
                [0, 1].map(|it| i64::from(a[it] - b[it]).pow(2)).iter().sum()
            }
            _ => i64::MAX,
        };
        let nearest = (0..found.len()).min_by_key(distance).unwrap_or(0);
        Ok(match goal {
            Goal::FirstPiece(_) => found.first(),
            Goal::NearestPiece(_) => found.get(nearest),
            _ => found
                .iter()
                .cycle()
                .skip(nearest + 1)
                .take(found.len())
                .find(|it| Some(**it) != here),
        }
        .copied())
    }

    fn step(
        &mut self,
        at: usize,
        (kind, place): (&Kind, usize),
        by: &[[Text; 3]; 2],
        with_stack: bool,
    ) -> Flow<()> {
        let view = self.view(at);
        let Some((window, spot)) = view.site().window.zip(view.site().spot) else { return Ok(()) };
        let length = |[a, b, c]: &[Text; 3]| {
            Ok(a.number(&view)?.saturating_add(b.number(&view)?.saturating_mul(c.number(&view)?)))
        };
        let offset = [length(&by[0])?, length(&by[1])?.saturating_neg()];
        // Only the rotators outside this trait turn it.
        let outside =
            kind.rotators().filter(|it| it.0 < place).map(|it| kind.angle(self.thing(at), it.0));
        let point = self.snapped(kind, window, sum(spot.point(), turned(offset, outside.sum())));
        let mut movers = if with_stack { self.stack_of(at)? } else { vec![at] };
        movers.retain(|&it| self.thing(it).sight != Sight::Theirs);
        movers
            .into_iter()
            .try_for_each(|it| self.relocate(it, self.landing(it, window, point)?, true))
    }

    fn place(&mut self, at: usize, kind: &Kind, placing: &Placing) -> Flow<()> {
        let Some(new_kind) = self.module.library.marker(placing, &self.module.root) else {
            return Ok(());
        };
        self.meter.spend(new_kind.traits.len() + self.stage.things.len() / 4)?;
        let (view, old, mut marker) = (self.view(at), self.thing(at), new_kind.fresh());
        let Some((window, spot)) = view.site().window.zip(view.site().spot) else {
            return Err(Stop::Cannot(
                "places a piece in a hand, which here holds only cards".into(),
            ));
        };
        let length = |it: &Text| Ok(it.twice(&view, &view)?.parse::<i32>().unwrap_or(0));
        let mut offset =
            [length(&placing.offset[0])?, length(&placing.offset[1])?.saturating_neg()];
        if placing.matches && placing.replaces {
            copy_state((kind, old), (&new_kind, &mut marker), placing.matches_by_name);
        }
        if let Some(((own, _), (new, _))) =
            kind.rotators().next().zip(new_kind.rotators().next()).filter(|_| placing.matches)
        {
            new_kind.set_angle(&mut marker, new, kind.angle(old, own));
            offset = turned(offset, kind.angle(old, own));
        }
        let joins = offset == [0, 0] && kind.stacks() && new_kind.stacks();
        let ignores_grid = joins || self.mat_under(&new_kind, &old.lies).is_some();
        let point = sum(spot.point(), offset);
        let snapped = if ignores_grid { point } else { self.snapped(&new_kind, window, point) };
        // VASSAL rounds the middle of a cell otherwise, and the old piece may rest on that.
        let is_at_rest = offset == [0, 0] && (0..2).all(|it| snapped[it].abs_diff(point[it]) <= 2);
        let point = if is_at_rest { point } else { snapped };
        let new = self.add(marker)?;
        let lies = self.landing(new, window, point)?;
        let there = self.stage.things.iter().filter(|it| it.lies == lies).map(|it| it.height);
        let height = match (placing.is_at_an_end || !joins, placing.is_under) {
            (true, false) => self.top(),
            (true, true) => there.min().unwrap_or(self.top()),
            (false, is_under) => self.thing(at).height + i64::from(!is_under),
        };
        let above =
            self.stage.things.iter_mut().filter(|it| it.lies == lies && it.height >= height);
        above.for_each(|it| it.height += 1);
        self.stage.things[new].height = height;
        self.lay(new, lies);
        self.pass_on(at.into(), new, &placing.parameters)?;
        placing.then.iter().try_for_each(|key| self.give(new, key))?;
        if placing.replaces {
            self.remove(at);
        }
        Ok(())
    }
}

/// Each trait of the new piece takes the state of the first like it in the old.
fn copy_state((old_kind, old): (&Kind, &Thing), (kind, new): (&Kind, &mut Thing), by_name: bool) {
    for (place, it) in kind.traits.iter().enumerate() {
        let alike = old_kind.traits.iter().position(|other| match (&it.nature, &other.nature) {
            (Nature::Variable(name), Nature::Variable(other)) if by_name => name == other,
            _ => it.text == other.text,
        });
        match (&it.nature, alike) {
            (Nature::Layer(_), Some(from)) => kind.set_level(new, place, old_kind.level(old, from)),
            (Nature::Rotator { .. }, Some(from)) => {
                kind.set_angle(new, place, old_kind.angle(old, from))
            }
            (Nature::Label(_), _) if it.actions.iter().all(|it| it.key.is_none()) => {}
            (Nature::Variable(_) | Nature::Label(_), Some(from)) => {
                kind.set_state(new, place, old_kind.state(old, from))
            }
            (Nature::MovedMark, Some(_)) => {
                new.values.extend(old.values.get(MOVED).map(|it| (MOVED.into(), it.clone())))
            }
            (Nature::Mask { .. }, Some(_)) if old.cover == Cover::Concealed => {
                new.cover = old.cover
            }
            (Nature::Invisible { .. }, Some(_)) if old.cover == Cover::Hidden => {
                new.cover = old.cover
            }
            _ => {}
        }
    }
}
