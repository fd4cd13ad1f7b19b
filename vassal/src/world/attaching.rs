//! Pieces that are attached to others.

use pbem_table::table::stage::{Cover, Lies, Sight, Thing, Unit};
use pbem_table::table::values::LONGEST;

use super::World;
use super::properties::{Subject, View};
use crate::expression::{Condition, Flow, Scope, Stop, Value};

use crate::module::attachment::Attachment;
use crate::module::effects::Selector;
use crate::module::kind::Kind;

/// The table's value that counts the tags given to new pieces, which have no number until they are signed.
const TAGGED: &str = "~tagged";

/// The id of a thing that VASSAL did not make.
pub fn id_for(unit: Unit) -> String {
    match unit {
        Unit::Piece(id) => format!("p{id}"),
        Unit::Card(number) => format!("c{number}"),
        Unit::New => String::new(),
    }
}

pub fn unit_in(id: &str) -> Option<Unit> {
    match id.split_at_checked(1)? {
        ("p", number) => number.parse().ok().map(Unit::Piece),
        ("c", number) => number.parse().ok().map(Unit::Card),
        _ => None,
    }
}

impl World<'_> {
    /// Those that one of a piece's attachments has.
    pub fn attached(&self, Subject { at, thing, kind }: Subject, place: usize) -> Flow<Vec<usize>> {
        let Some(attachment) = kind.attachment(place) else { return Ok(Vec::new()) };
        let mut there = self.all().filter(|&it| self.thing(it).lies != Lies::Gone);
        if attachment.is_automatic {
            self.meter.spend(self.stage.things.len() / 4)?;
            let has_one = |other| {
                let kind = self.kind_as_known(other);
                kind.is_some_and(|it| it.attachments_called(&attachment.name).next().is_some())
            };
            let others = there.by_ref().filter(|&it| it != at || attachment.may_have_itself);
            return Ok(others.filter(|&it| has_one(it)).collect());
        }
        let ids = Attachment::ids(kind.state(thing, place));
        self.meter.spend(ids.len() * self.stage.things.len() / 16)?;
        let find = |id: &String| {
            let unit = unit_in(id);
            let is_it = |it: &Thing| Some(it.unit) == unit || it.tag == *id && !id.is_empty();
            there.clone().find(|&it| is_it(self.thing(it)))
        };
        Ok(ids.iter().filter_map(find).collect())
    }

    /// Those of all its attachments with that name, or with any. `which` is a place in each list, or a name.
    pub(super) fn attached_to(&self, at: usize, name: &str, which: &str) -> Flow<Vec<usize>> {
        let (Some(piece), mut all) = (self.subject(at), Vec::new()) else { return Ok(Vec::new()) };
        let named = piece.kind.attachments().filter(|it| name.is_empty() || it.1.name == name);
        for (place, _) in named {
            for (number, other) in (1..).zip(self.attached(piece, place)?) {
                let is_meant = which.is_empty()
                    || which.parse() == Ok(number)
                    || self.read_attached(other, "BasicName")?.is_some_and(|it| it == which);
                all.extend((is_meant && !all.contains(&other)).then_some(other));
            }
        }
        Ok(all)
    }

    /// `None` if it is not the player's to read.
    fn readable(&self, at: usize) -> Option<Subject<'_>> {
        let Thing { sight, cover, .. } = self.thing(at);
        if self.is_public.get() && (*sight != Sight::Public || *cover != Cover::Open) {
            return None;
        } else if *sight == Sight::Theirs {
            self.pass_over();
            return None;
        }
        self.examine(at);
        self.subject(at)
    }

    fn read_attached(&self, at: usize, name: &str) -> Flow<Option<String>> {
        self.readable(at).map_or(Ok(None), |it| self.property_of(it, name))
    }

    /// With an attachment called `crew`, `crew_Strength` is the strength of its first piece.
    pub(super) fn property_through(&self, piece: Subject, name: &str) -> Flow<Option<String>> {
        for (place, attachment) in piece.kind.attachments() {
            let rest = name.strip_prefix(&attachment.name).and_then(|it| it.strip_prefix('_'));
            if let Some(rest) = rest
                && let Some(&first) = self.attached(piece, place)?.first()
                && let Some(value) = self.read_attached(first, rest)?
            {
                return Ok(Some(value));
            }
        }
        Ok(None)
    }

    /// A secret piece goes by its number, since its tag would say what it is.
    fn reference(&mut self, at: usize) -> String {
        let Thing { unit, tag, sight, cover, .. } = self.thing(at);
        match unit {
            Unit::New if tag.is_empty() => {
                let number = self.value(TAGGED).parse::<u32>().unwrap_or(0).wrapping_add(1);
                self.set_value(TAGGED, &number.to_string());
                self.stage.things[at].tag = format!("a{number}");
                self.thing(at).tag.clone()
            }
            Unit::New => tag.clone(),
            _ if !tag.is_empty() && *sight == Sight::Public && *cover == Cover::Open => tag.clone(),
            unit => id_for(*unit),
        }
    }

    fn list(&self, at: usize, place: usize) -> Flow<Vec<usize>> {
        self.readable(at).map_or(Ok(Vec::new()), |it| self.attached(it, place))
    }

    fn keep_list(&mut self, at: usize, kind: &Kind, place: usize, list: &[usize]) -> Flow<()> {
        let state = Attachment::state(&Vec::from_iter(list.iter().map(|&it| self.reference(it))));
        if state.len() > LONGEST {
            return Err(Stop::Cannot("attaches more pieces to one than pbem can keep".into()));
        }
        kind.set_state(&mut self.stage.things[at], place, &state);
        Ok(())
    }

    pub(super) fn attach(&mut self, at: usize, place: usize, selector: &Selector) -> Flow<()> {
        if self.kind(at).and_then(|it| it.attachment(place)).is_some_and(|it| it.clears_first) {
            self.list(at, place)?.into_iter().try_for_each(|it| self.let_go(at, place, it))?;
        }
        self.each_selected(at.into(), selector, &|_| Ok(true), &|world, other| {
            world.take_hold(at, place, other)
        })
    }

    pub(super) fn detach(&mut self, at: usize, place: usize, condition: &Condition) -> Flow<()> {
        let asked = condition.asked_by(&self.view(at))?;
        let condition = asked.as_ref().unwrap_or(condition);
        for other in self.list(at, place)? {
            let fits = |it| condition.holds(&self.view_of(Some(it)));
            if condition.is_empty() || self.readable(other).map_or(Ok(false), fits)? {
                self.let_go(at, place, other)?;
            }
        }
        Ok(())
    }

    fn take_hold(&mut self, at: usize, place: usize, other: usize) -> Flow<()> {
        let (Some(kind), mut list) = (self.kind(at).cloned(), self.list(at, place)?) else {
            return Ok(());
        };
        let Some(own) = kind.attachment(place).filter(|it| !it.is_automatic) else { return Ok(()) };
        if list.contains(&other) || other == at && !own.may_have_itself {
            return Ok(());
        }
        self.check_is_real(other)?;
        list.push(other);
        self.keep_list(at, &kind, place, &list)?;
        let Some(others) = self.readable(other).and(self.kind(other)).cloned() else {
            return Ok(());
        };
        for (place, twin) in others.attachments_called(&own.name).filter(|it| it.1.follows_back) {
            for &held in [at].iter().chain(list.iter().filter(|_| twin.joins_all)) {
                self.meter.enter()?;
                let done = self.take_hold(other, place, held);
                self.meter.leave(done)?;
            }
        }
        Ok(())
    }

    fn let_go(&mut self, at: usize, place: usize, other: usize) -> Flow<()> {
        let (Some(kind), mut list) = (self.kind(at).cloned(), self.list(at, place)?) else {
            return Ok(());
        };
        let Some(own) = kind.attachment(place).filter(|it| !it.is_automatic) else { return Ok(()) };
        if list.extract_if(.., |it| *it == other).count() == 0 {
            return Ok(());
        }
        self.keep_list(at, &kind, place, &list)?;
        let others = own.parts_both_ways.then(|| self.readable(other).and(self.kind(other)));
        let others = others.flatten().cloned();
        let mut twins = others.iter().flat_map(|it| it.attachments_called(&own.name));
        twins.try_for_each(|(place, _)| self.let_go(other, place, at))
    }
}

impl View<'_> {
    /// Those of this piece's that the player can read, and that meet a condition.
    pub(super) fn attached_that(
        &self,
        name: &str,
        which: &str,
        condition: &str,
    ) -> Flow<Vec<Self>> {
        let (world, condition, mut found) = (self.world, Condition::from(condition), Vec::new());
        let (at, asked) = (self.piece.ok_or(Stop::Mistake)?.at, condition.asked_by(self)?);
        for piece in
            world.attached_to(at, name, which)?.into_iter().filter_map(|it| world.readable(it))
        {
            let view = world.view_of(Some(piece));
            found.extend(asked.as_ref().unwrap_or(&condition).holds(&view)?.then_some(view));
        }
        Ok(found)
    }

    /// `GetAttachProperty`, `MaxAttach` or `MinAttach`.
    pub(super) fn of_attached(&self, function: &str, texts: &[String]) -> Flow<Value> {
        let [name, property, rest @ ..] = texts else { return Err(Stop::Mistake) };
        let which = rest.first().map_or("", String::as_str);
        let (which, condition) = if which.starts_with('{') { ("", which) } else { (which, "") };
        let value = |it: &Self| it.property(property).map(Option::unwrap_or_default);
        let values = self
            .attached_that(name, which, condition)?
            .iter()
            .map(value)
            .collect::<Flow<Vec<_>>>()?;
        let numbers = values.iter().map(|it| it.parse().unwrap_or(0));
        Ok(match function {
            "MaxAttach" => Value::Whole(numbers.max().unwrap_or(0)),
            "MinAttach" => Value::Whole(numbers.min().unwrap_or(0)),
            _ => Value::wrapped(values.first().cloned().unwrap_or_default()),
        })
    }
}
