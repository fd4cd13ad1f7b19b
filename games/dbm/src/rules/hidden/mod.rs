//! Hidden movement: the tribes' counters, from sealing to revealing.

mod forming;
mod ice;

use pbem_ruleset::prose::count;
use pbem_ruleset::{Line, Refusal, Secret, Story};
use serde_json::Value;

use super::telling::compass;
use crate::scenario::geometry::{Base, PACE, Point, paces};
use crate::scenario::{CommandId, Role, Side, require_switch};
use crate::state::{Battle, Phase, usual_start};

/// A moving counter is looked for at every such step.
const STEP: i64 = 10 * PACE;

impl Battle {
    /// The tribe's letter twice, and the counter's number: "CC2".
    pub fn counter_name(&self, counter: usize) -> String {
        let counter = &self.state.counters[counter];
        format!("{0}{0}{1}", self.listed(counter.tribe).letter, counter.number)
    }

    pub fn counter_label(&self, counter: usize) -> String {
        format!("counter-{}", self.counter_name(counter))
    }

    pub fn all_counters(&self) -> std::ops::Range<usize> {
        0..self.state.counters.len()
    }

    pub fn counter_named(&self, name: &str) -> Option<usize> {
        self.all_counters().find(|&it| self.counter_name(it).eq_ignore_ascii_case(name))
    }

    pub fn counters_of(&self, tribe: CommandId) -> impl Iterator<Item = usize> {
        self.all_counters().filter(move |&it| self.state.counters[it].tribe == tribe)
    }

    pub fn own_counter(&self, name: &str) -> Result<usize, Refusal> {
        let counter = self
            .counter_named(name)
            .filter(|&it| self.counter_name(it) == name)
            .ok_or_else(|| Refusal::new(format!("there is no counter `{name}`")))?;
        self.own(self.state.counters[counter].tribe)?;
        Ok(counter)
    }

    pub fn is_counter_on_table(&self, counter: usize) -> bool {
        let counter = &self.state.counters[counter];
        self.command(counter.tribe).active && counter.real.is_none()
    }

    pub fn unsighted_counters(&self) -> impl Iterator<Item = usize> {
        self.all_counters()
            .filter(|&it| self.is_counter_on_table(it) && !self.state.counters[it].sighted)
    }

    pub fn counter_to_reveal(&self) -> Option<usize> {
        self.state.counters.iter().position(|counter| counter.sighted && counter.real.is_none())
    }

    pub fn counter_to_seal(&self, tribe: CommandId) -> Option<usize> {
        self.counters_of(tribe).find(|&it| !self.state.counters[it].sealed)
    }

    fn require_set_up(&self, tribe: CommandId) -> Result<(), Refusal> {
        if self.state.phase == Phase::SetUp(Side::Barbarians)
            && self.listed(tribe).role == Role::Tribe
        {
            return Ok(());
        }
        Err(Refusal::rule("Set-up", "that order is for a tribe, before the first bound"))
    }

    /// The paramount chief gives a tribe its place on the river; whoever had it takes the other's.
    pub fn cross(
        &mut self,
        tribe: CommandId,
        crossing: usize,
        story: &mut Story,
    ) -> Result<(), Refusal> {
        self.require_set_up(tribe)?;
        self.own(self.scenario.leader(Side::Barbarians))?;
        let Some(&x) = self.scenario.file.table.crossings.get(crossing) else {
            return Err(Refusal::rule("Set-up", "the river has no such crossing"));
        };
        let vacated = self.command(tribe).crossing;
        let displaced =
            self.scenario.tribes.iter().copied().find(|&it| self.command(it).crossing == crossing);
        for (tribe, crossing) in
            displaced.map(|it| (it, vacated)).into_iter().chain([(tribe, crossing)])
        {
            self.state.commands[tribe].crossing = crossing;
            for counter in self.state.counters.iter_mut().filter(|counter| counter.tribe == tribe) {
                counter.at = usual_start(&self.scenario, crossing, counter.number);
            }
        }
        story.tell(|| {
            let place = self.where_is(Point(x * PACE, self.scenario.map.bank));
            Line::new(format!("The {} will cross {place}.", self.listed(tribe).name))
                .detail(format!("At x = {x}."))
        });
        Ok(())
    }

    /// From where to where along the river a tribe's counters may cross, in paces.
    pub fn stretch(&self, tribe: CommandId) -> (i64, i64) {
        let file = &self.scenario.file;
        let middle = file.table.crossings[self.command(tribe).crossing];
        ((middle - file.hidden.spread).max(0), (middle + file.hidden.spread).min(file.table.width))
    }

    pub fn station(&mut self, counter: usize, x: i64, story: &mut Story) -> Result<(), Refusal> {
        let tribe = self.state.counters[counter].tribe;
        self.require_set_up(tribe)?;
        let (west, east) = self.stretch(tribe);
        if !(west * PACE..=east * PACE).contains(&x) {
            let reason = format!(
                "the {} cross between x = {west} and {east}, apart from the other tribes",
                self.listed(tribe).name
            );
            return Err(Refusal::rule("Set-up", reason));
        }
        self.state.counters[counter].at.0 = x;
        story.tell(|| {
            let place = self.where_is(self.state.counters[counter].at);
            Line::new(format!("Counter {} will cross {place}.", self.counter_name(counter)))
                .detail(format!("At x = {}.", paces(x)))
        });
        Ok(())
    }

    pub fn hide(&mut self, tribe: CommandId) -> Result<(), Refusal> {
        self.require_set_up(tribe)?;
        if self.counter_to_seal(tribe).is_none() {
            return Err(Refusal::rule(
                "Hidden movement",
                format!("the counters of the {} are sealed already", self.listed(tribe).name),
            ));
        }
        self.state.sealing = Some(tribe);
        Ok(())
    }

    pub fn note_seal(&mut self, story: &mut Story) {
        let Some(tribe) = self.state.sealing else {
            self.state.phase = Phase::RollObjective;
            return;
        };
        if let Some(counter) = self.counter_to_seal(tribe) {
            self.state.counters[counter].sealed = true;
        }
        if self.counter_to_seal(tribe).is_none() {
            self.state.sealing = None;
            story.tell(|| {
                format!("The {} hide under one of their counters.", self.listed(tribe).name)
            });
        }
    }

    fn roman_lookouts(&self) -> Vec<Base> {
        let manned =
            self.all_works().filter(|&works| self.is_manned(works)).map(|works| self.walls(works));
        manned.chain(self.in_field(Side::Romans).map(|(_, base)| base)).copied().collect()
    }

    /// Whether a Roman would see a counter there.
    pub fn sights(&self, from: &Base, at: Point) -> bool {
        let limit = self
            .scenario
            .file
            .hidden
            .sight
            .filter(|_| self.scenario.revision.counters_have_own_figures);
        limit.is_none_or(|limit| from.distance_to(at) <= limit * PACE) && self.sees_point(from, at)
    }

    /// Marks the counters that any Roman can now see, and says whether there were any.
    pub fn look_for_counters(&mut self, story: &mut Story) -> bool {
        let mut sighted: Vec<usize> = self.unsighted_counters().collect();
        if !sighted.is_empty() {
            let lookouts = self.roman_lookouts();
            sighted.retain(|&it| {
                lookouts.iter().any(|from| self.sights(from, self.state.counters[it].at))
            });
        }
        for &counter in &sighted {
            self.state.counters[counter].sighted = true;
            let name = self.counter_name(counter);
            story.tell(|| {
                let at = self.state.counters[counter].at;
                Line::new(format!("The Romans sight counter {name}, {}.", self.where_is(at)))
                    .detail(format!("At {at}."))
                    .units([&name])
            });
        }
        !sighted.is_empty()
    }

    /// A hidden tribe comes into the open of its own accord, just as if it had been sighted.
    pub fn show(&mut self, tribe: CommandId, story: &mut Story) -> Result<(), Refusal> {
        require_switch(self.scenario.revision.tribes_may_show)?;
        let name = &self.scenario.commands[tribe].name;
        if !self.counters_of(tribe).any(|it| self.is_counter_on_table(it)) {
            let reason =
                format!("only a hidden tribe that has crossed shows itself, and not {name}");
            return Err(Refusal::rule("Hidden movement", reason));
        }
        story.tell(|| format!("The {name} come out of hiding."));
        let counters = self.state.counters.iter_mut();
        counters.filter(|it| it.tribe == tribe).for_each(|it| it.sighted = true);
        Ok(())
    }

    /// The moves that a counter may still make this bound.
    pub fn counter_moves(&self, counter: usize) -> i64 {
        let counter = &self.state.counters[counter];
        let command = self.command(counter.tribe);
        if command.wavering { 0 } else { command.die - counter.moves }
    }

    /// How far that is, across country.
    pub fn counter_range(&self, counter: usize) -> i64 {
        self.counter_moves(counter) * self.scenario.file.hidden.speed * PACE
    }

    /// In paces, if counters have a move of their own by road.
    pub fn road_rate(&self) -> Option<i64> {
        self.scenario
            .file
            .hidden
            .road_move
            .filter(|_| self.scenario.revision.counters_have_own_figures)
    }

    /// The length of each of a counter's moves on a straight way, which may keep to a road throughout.
    pub fn counter_pace(&self, from: Point, to: Point) -> i64 {
        let parts = from.distance(to) / (4 * STEP) + 1;
        let is_on_road = |part| self.scenario.map.is_on_road(from.towards(to, part, parts));
        let by_road = self.road_rate().filter(|_| (0..=parts).all(is_on_road));
        by_road.unwrap_or(self.scenario.file.hidden.speed) * PACE
    }

    pub fn move_counter(
        &mut self,
        counter: usize,
        to: Point,
        story: &mut Story,
    ) -> Result<(), Refusal> {
        let (name, from) = (self.counter_name(counter), self.state.counters[counter].at);
        let refuse = |reason: String| Err(Refusal::rule("Hidden movement", reason));
        if !self.is_counter_on_table(counter) {
            return refuse(format!("counter {name} is not on the table"));
        }
        let pace = self.counter_pace(from, to);
        let (distance, range) = (from.distance(to), self.counter_moves(counter) * pace);
        if distance < PACE || distance > range {
            return refuse(format!(
                "counter {name} would go {} paces, and has {} left this bound",
                paces(distance),
                paces(range)
            ));
        }
        let lookouts = self.roman_lookouts();
        let mut steps = (1..=distance / STEP).map(|step| from.towards(to, step * STEP, distance));
        let end = steps.find(|&at| lookouts.iter().any(|from| self.sights(from, at))).unwrap_or(to);
        if !self.scenario.map.has(end)
            || self.all_works().any(|works| self.walls(works).blocks(from, end))
        {
            return refuse(format!("counter {name} must stay on the table and outside walls"));
        }
        let moves = (from.distance(end) - 1) / pace + 1;
        self.state.counters[counter].at = end;
        self.state.counters[counter].moves += moves;
        story.tell(|| {
            let (length, way) = (paces(from.distance(end)), compass(from.bearing(end)));
            Line::new(format!("Counter {name} moves {length} paces {way}."))
                .detail(format!("To {end} ({}).", count(moves, "move")))
                .units([&name])
        });
        self.look_for_counters(story);
        Ok(())
    }

    pub fn reveal_counter(
        &mut self,
        label: &str,
        secret: &Secret,
        story: &mut Story,
    ) -> Result<(), Refusal> {
        let counter = self.all_counters().find(|&it| self.counter_label(it) == label);
        let (Some(counter), Value::Bool(real)) = (counter, &secret.value) else {
            return Err(Refusal::rule(
                "Hidden movement",
                format!("`{label}` must be a counter, sealed as true or false"),
            ));
        };
        let tribe = self.state.counters[counter].tribe;
        self.state.counters[counter].real = Some(*real);
        let known = |real| {
            self.counters_of(tribe).filter(|&it| self.state.counters[it].real == Some(real)).count()
        };
        if known(true) > 1 || known(false) == self.scenario.file.hidden.counters {
            let found = if known(true) > 1 { "two real counters" } else { "no real counter" };
            let reason =
                format!("the {} have {found}, and must have exactly one", self.listed(tribe).name);
            return Err(Refusal::rule("Hidden movement", reason));
        }
        story.tell(|| {
            Line::new(format!("Revealed: {}.", self.secret_in_words(label, secret)))
                .units([self.counter_name(counter)])
        });
        if *real && self.state.phase != Phase::Over {
            self.state.commands[tribe].forming = Some(counter);
            self.state
                .counters
                .iter_mut()
                .filter(|it| it.tribe == tribe)
                .for_each(|it| it.sighted = true);
        }
        Ok(())
    }
}
