//! The Barbarians' own orders: choosing crossings, hiding, moving counters and forming up.

use pbem_ruleset::data::within;
use pbem_ruleset::words::Words;
use pbem_ruleset::{OrderError, Refusal, Secrets};
use serde_json::Value;

use super::{Draft, reading};
use crate::rules::act::Act;
use crate::scenario::geometry::{Base, HALF, PACE, Point, Pose, SOUTH};
use crate::scenario::{Class, CommandId, Id, ROAD_REACH, Side};
use crate::state::{Battle, usual_start};

impl Battle {
    /// Whether these secrets show that a counter is its tribe's real one.
    pub fn is_known_real(&self, counter: usize, secrets: &Secrets) -> bool {
        secrets.get(&self.counter_label(counter)).is_some_and(|it| it.value == true)
    }

    /// A counter's name, or the name of a tribe that is still hidden, for all its counters.
    pub(super) fn read_counters(&self, words: &mut Words) -> Option<Vec<usize>> {
        words.take_as(|word| {
            let of_tribe = || {
                let hidden = self
                    .counters_of(self.scenario.command(word)?)
                    .filter(|&it| self.state.counters[it].real.is_none());
                Some(hidden.collect()).filter(|counters: &Vec<usize>| !counters.is_empty())
            };
            self.counter_named(word).map(|counter| vec![counter]).or_else(of_tribe)
        })
    }

    /// Completes `files` with the rest of a tribe: the general and his horse in the middle, then
    /// light troops to one side and warbands to the other, all about equally deep.
    fn fill_files(&self, tribe: CommandId, facing: i64, mut files: Vec<Vec<Id>>) -> Vec<Vec<Id>> {
        let middle = files.len() / 2;
        let mut rest: Vec<Id> =
            self.living(tribe).filter(|id| !files.iter().any(|file| file.contains(id))).collect();
        if let Some(place) = rest.iter().position(|&id| self.is_general(id)) {
            files[middle].insert(0, rest.remove(place));
        }
        rest.sort_by_cached_key(|&id| match self.class(id) {
            class if class.is_mounted() => u8::from(self.is_impetuous(id)),
            Class::Bows => 2,
            Class::Psiloi => 3,
            Class::Baggage => 5,
            _ => 4,
        });
        let depth = |file: &[Id]| file.iter().map(|&id| self.depth(id)).sum::<i64>();
        // Whoever is put in a file beyond the table's side would have to come on again from the river.
        let at = self.command(tribe).forming.map(|it| self.state.counters[it].at);
        let is_on_table = |&file: &usize| {
            let across = (2 * file as i64 + 1 - files.len() as i64) * HALF;
            let head = at.map(|at| Base::new(Pose::new(at, facing).shifted(across, 0), 0));
            head.is_none_or(|head| self.scenario.map.holds(&head))
        };
        let order: Vec<usize> =
            (middle..files.len()).chain((0..middle).rev()).filter(is_on_table).collect();
        let even = depth(&self.living(tribe).collect::<Vec<_>>()) / order.len().max(1) as i64;
        for id in rest {
            let roomy = order
                .iter()
                .copied()
                .find(|&file| depth(&files[file]) + self.depth(id) / 2 <= even);
            let file =
                roomy.or_else(|| order.iter().copied().min_by_key(|&file| depth(&files[file])));
            files[file.unwrap_or(middle)].push(id);
        }
        files
    }
}

impl Draft {
    /// Seals each of a tribe's counters. A player who comes back to a half-sealed tribe keeps his choice.
    pub(super) fn hide(&mut self, words: &mut Words, secrets: &Secrets) -> Result<(), OrderError> {
        words
            .form("hide TRIBE NUMBER, where NUMBER is its real counter, as in `hide chicanerii 2`");
        let tribe = self.battle.read_command(words)?;
        let wanted = words.number("the number of the real counter")?;
        within(
            "the counter's number",
            wanted,
            1..=self.battle.scenario.file.hidden.counters as i32,
        )?;
        match self.battle.state.sealing {
            None => self.act(Act::Hide { tribe: self.key(tribe) })?,
            Some(sealing) if sealing == tribe => {}
            Some(_) => {
                return Err(Refusal::rule(
                    "Hidden movement",
                    "another tribe's counters are half sealed",
                )
                .hint(self.battle.prompt_text())
                .into());
            }
        }
        let is_real = |it| self.battle.is_known_real(it, secrets);
        let mut chosen = self.battle.counters_of(tribe).any(is_real);
        while let Some(counter) = self.battle.counter_to_seal(tribe) {
            let real = !chosen && self.battle.state.counters[counter].number >= wanted as usize;
            chosen |= real;
            self.seal(Value::Bool(real));
        }
        Ok(())
    }

    /// Swaps two tribes' places. The act puts their counters back on the usual spots, so each one
    /// that the player has stationed is stationed again, as far from the middle as it was.
    pub(super) fn cross(&mut self, words: &mut Words) -> Result<(), OrderError> {
        words.form("cross TRIBE at FORT, as in `cross ribaldii at primus`");
        let tribe = self.battle.read_command(words)?;
        words.take("at");
        let x = self.battle.walls(self.battle.read_works(words)?).centre.0;
        let before = self.battle.clone();
        let (scenario, crossings) = (&before.scenario, &before.scenario.file.table.crossings);
        let crossing =
            (0..crossings.len()).min_by_key(|&it| (crossings[it] * PACE - x).abs()).unwrap_or(0);
        self.act(Act::Cross { tribe: self.key(tribe), crossing })?;
        let vacated = before.command(tribe).crossing;
        let mut others = scenario.tribes.iter().copied().filter(|&it| it != tribe);
        // This changes nothing more, but has the story say where the other tribe has gone.
        if let Some(other) = others.find(|&it| before.command(it).crossing == crossing) {
            self.act(Act::Cross { tribe: self.key(other), crossing: vacated })?;
        }
        for (at, counter) in before.state.counters.iter().enumerate() {
            let [from, to] = [&before, &self.battle].map(|it| it.command(counter.tribe).crossing);
            let shifted = counter.at.0 + (crossings[to] - crossings[from]) * PACE;
            let x = shifted.clamp(0, scenario.map.width);
            let is_stationed = counter.at != usual_start(scenario, from, counter.number);
            let is_reset = self.battle.state.counters[at].at != counter.at;
            if is_stationed && is_reset && before.own(counter.tribe).is_ok() {
                self.act(Act::Station { counter: before.counter_name(at), x })?;
            }
        }
        Ok(())
    }

    pub(super) fn deploy(&mut self, words: &mut Words) -> Result<(), OrderError> {
        words.form("deploy TRIBE [files N] [facing DIRECTION] [ELEMENTS / ELEMENTS / ...], listing the front of each file from the left");
        let battle = &self.battle;
        let tribe = battle.read_command(words)?;
        let most = battle.scenario.file.hidden.files as i32;
        let count = if words.take("files") { words.number("a number of files")? } else { most };
        within("the number of files", count, 1..=most)?;
        let facing = if words.take("facing") { reading::facing(words)? } else { SOUTH };
        let mut files = vec![Vec::new(); count as usize];
        for file in &mut files {
            while let Some(elements) = battle.take_elements(words) {
                file.extend(elements);
            }
            if !words.take("/") {
                break;
            }
        }
        let files = battle
            .fill_files(tribe, facing, files)
            .iter()
            .map(|file| battle.scenario.each_name(file))
            .collect();
        Ok(self.act(Act::Deploy { tribe: self.key(tribe), facing, files })?)
    }

    /// Several counters move in turn, until one is sighted and has to be revealed.
    pub(super) fn order_counters(
        &mut self,
        counters: &[usize],
        words: &mut Words,
    ) -> Result<(), OrderError> {
        words.form("COUNTER ahead [PACES], COUNTER march to PLACE, or in the set-up COUNTER at X");
        let (name, from) =
            (self.battle.counter_name(counters[0]), self.battle.state.counters[counters[0]].at);
        self.battle.own_counter(&name)?;
        if words.take("at") {
            let x = i64::from(words.number("an X on the river")?) * PACE;
            return Ok(self.act(Act::Station { counter: name, x })?);
        }
        let (distance, goal) = if words.take("ahead") {
            (reading::distance(words)?, None)
        } else if words.take("march") | words.take("to") {
            (None, Some(self.battle.read_place(words, Side::Barbarians, from)?))
        } else {
            return Err(words.unexpected("ahead, march or at"));
        };
        let mut refusal = None;
        for &counter in counters {
            let at = self.battle.state.counters[counter].at;
            let moved = match goal {
                Some(goal) => self.march_counter(counter, goal),
                None => {
                    let full = self
                        .battle
                        .counter_range(counter)
                        .min(self.battle.scenario.map.depth - at.1);
                    let to = Point(at.0, at.1 + distance.unwrap_or(full));
                    self.act(Act::Counter { counter: self.battle.counter_name(counter), to })
                }
            };
            refusal = refusal.or(moved.err());
            if self.battle.counter_to_reveal().is_some() {
                break;
            }
        }
        match refusal {
            Some(refusal) if self.acts.is_empty() || distance.is_some() => Err(refusal.into()),
            _ => Ok(()),
        }
    }

    /// As far towards `goal` as the die allows: across country, or by road if that gets it further.
    fn march_counter(&mut self, counter: usize, goal: Point) -> Result<(), Refusal> {
        let (scenario, from) =
            (self.battle.scenario.clone(), self.battle.state.counters[counter].at);
        let mut points = vec![goal];
        if let Some(by_road) = self.battle.road_rate() {
            let route =
                |from| scenario.map.route(from, goal, [by_road, scenario.file.hidden.speed]);
            let left_after = |points: &Vec<Point>| {
                let mut trial =
                    Self { battle: self.battle.clone(), acts: Vec::new(), seals: Vec::new() };
                let is_legal = trial.march_through(counter, points).is_ok();
                let after = &trial.battle.state.counters[counter];
                (
                    !is_legal,
                    if after.at.within(PACE, goal) { 0 } else { route(after.at).time },
                    after.moves,
                )
            };
            let ways = [points, route(from).points];
            points = ways.into_iter().min_by_key(left_after).unwrap_or_default();
        }
        self.march_through(counter, &points)
    }

    /// Goes to each point in turn, round any walls, until the counter is sighted or has no moves left.
    fn march_through(&mut self, counter: usize, mut points: &[Point]) -> Result<(), Refusal> {
        for leg in 0.. {
            let battle = &self.battle;
            let from = battle.state.counters[counter].at;
            while points.len() > 1 && points[0].within(ROAD_REACH, from) {
                points = &points[1..];
            }
            let aim = battle.scenario.map.steer(from, points[0], 120 * PACE, false);
            let (distance, range) = (
                from.distance(aim),
                battle.counter_moves(counter) * battle.counter_pace(from, aim),
            );
            let length = if range > 0 { distance.min(range - PACE / 10) } else { distance };
            let moved = self.act(Act::Counter {
                counter: battle.counter_name(counter),
                to: from.towards(aim, length, distance),
            });
            match moved {
                Err(refusal) if leg == 0 => return Err(refusal),
                Ok(()) if self.battle.counter_to_reveal().is_none() => {}
                _ => break,
            }
        }
        Ok(())
    }
}
