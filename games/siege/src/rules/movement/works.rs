//! Escalade and testudo: setting them up, and what happens when they give way.

use std::collections::BTreeSet;

use pbem_ruleset::{Refusal, Story};

use super::step::Bar;
use super::{Work, points};
use crate::rules::wording::News;
use crate::scenario::hex::Hex;
use crate::scenario::{Class, Side, Terrain, UnitId};
use crate::state::{Morale, Place, Siege, Stance, Withdrawal};

impl Siege {
    pub fn work_cost(&self, work: Work) -> i32 {
        let costs = &self.scenario.file.costs;
        i32::from(match work {
            Work::Ladder | Work::Unladder => costs.ladder,
            Work::Testudo | Work::Disband => costs.testudo,
            Work::Leave => costs.leave_map,
        })
    }

    /// Checks that units standing together may do something. Returns their hex.
    pub fn check_work(&self, units: &[UnitId], work: Work) -> Result<Hex, Refusal> {
        let name = self.name(units[0]);
        let together = |&hex: &Hex| units.iter().all(|&unit| self.hex_of(unit) == Some(hex));
        let hex = self.hex_of(units[0]).filter(together);
        let hex = hex.ok_or_else(|| Refusal::rule("Movement", "the units must share a hex"))?;
        match work {
            Work::Ladder if units.len() > 1 => {
                Err(Refusal::rule("Escalade", "one unit is the base"))
            }
            Work::Ladder => self.check_ladder(units[0], hex),
            Work::Unladder if units.len() > 1 || self.stance(units[0]) != Stance::Base => {
                Err(Refusal::rule("Escalade", format!("{name} is not a base")))
            }
            Work::Unladder if self.has_stance(hex, Stance::Aloft) => {
                Err(Refusal::rule("Escalade", "the climbers must come down first"))
            }
            Work::Unladder => Ok(()),
            Work::Testudo => self.check_testudo(units, hex),
            Work::Disband if self.stance(units[0]) != Stance::Testudo => {
                Err(Refusal::rule("Testudo", format!("{name} is not in one")))
            }
            Work::Disband => self.check_whole_testudo(units).and(self.check_commanded(units)),
            Work::Leave => self.check_leaving(units, hex),
        }?;
        for unit in self.payers(units, work) {
            self.check_free(unit)?;
            let (cost, left) = (self.work_cost(work), self.points_left(unit));
            if cost > left {
                let (name, cost, left) = (self.name(unit), points(cost), points(left.max(0)));
                return Err(Refusal::rule(
                    "Movement",
                    format!("that costs {cost} and {name} has {left}"),
                ));
            }
        }
        Ok(hex)
    }

    /// Those already in a testudo pay nothing when another joins.
    fn payers(&self, units: &[UnitId], work: Work) -> Vec<UnitId> {
        let formed = |unit| work == Work::Testudo && self.stance(unit) == Stance::Testudo;
        units.iter().copied().filter(|&unit| !formed(unit)).collect()
    }

    pub fn work(&mut self, units: &[UnitId], work: Work) -> Result<(), Refusal> {
        let hex = self.check_work(units, work)?;
        for unit in self.payers(units, work) {
            self.state.units[unit].spent += self.work_cost(work);
            self.state.units[unit].stance = match work {
                Work::Ladder => Stance::Base,
                Work::Testudo => Stance::Testudo,
                _ => Stance::Free,
            };
            if let (Work::Leave, Some(edge)) = (work, self.map().edge_at(hex)) {
                self.state.units[unit].halted = true;
                let roman = self.side_of(unit) == Side::Romans;
                self.put(unit, if roman { Place::Edge(edge) } else { Place::Fled });
            }
        }

        Ok(())
    }

    fn check_commanded(&self, units: &[UnitId]) -> Result<(), Refusal> {
        match units.iter().find(|&&unit| !self.state.units[unit].commanded) {
            Some(&unit) => Err(Refusal::rule(
                "Command control",
                format!("{} is out of command", self.name(unit)),
            )),
            None => Ok(()),
        }
    }

    pub fn can_be_base(&self, unit: UnitId) -> bool {
        let able = match self.side_of(unit) {
            Side::Romans => self.class(unit).is_legionary(),
            Side::Judeans => {
                let class = self.class(unit);
                self.scenario.file.special.judean_escalade
                    && (class.is_infantry() || class.is_headquarters())
            }
        };
        able && self.is_fresh(unit)
            && matches!(self.stance(unit), Stance::Free | Stance::BrokenTestudo)
    }

    /// Ground beside a wall, with no ladders or engine on it yet.
    pub fn takes_ladders(&self, hex: Hex, side: Side) -> bool {
        let taken = self.has_stance(hex, Stance::Base)
            || self.has_stance(hex, Stance::Testudo)
            || self.engine_at(hex).is_some();
        let allowed = side == Side::Romans || !self.map().is_outside(hex);
        let beside_wall = || self.map().around(hex).any(|next| self.is_elevated(next));
        allowed && !taken && !self.is_elevated(hex) && beside_wall()
    }

    fn check_ladder(&self, unit: UnitId, hex: Hex) -> Result<(), Refusal> {
        let (name, side) = (self.name(unit), self.side_of(unit));
        if !self.can_be_base(unit) {
            return Err(Refusal::rule("Escalade", format!("{name} cannot be a base")).hint(
                "a base is fresh Heavy Infantry or Velitae or, in the Rebellion, any fresh Judean",
            ));
        }
        if side == Side::Judeans && self.map().is_outside(hex) {
            return Err(Refusal::rule(
                "Special rule 4",
                "Judeans may not escalade from outside the city",
            ));
        }
        if !self.takes_ladders(hex, side) {
            let why =
                format!("{hex} is not ground beside a wall, free of ladders, engines and testudos");
            return Err(Refusal::rule("Escalade", why));
        }
        self.check_commanded(&[unit])
    }

    /// `units` are the whole testudo as it will be.
    pub fn check_testudo(&self, units: &[UnitId], hex: Hex) -> Result<(), Refusal> {
        let count =
            |test: fn(Class) -> bool| units.iter().filter(|&&unit| test(self.class(unit))).count();
        let (heavy, light) = (count(|it| it == Class::Heavy), count(|it| it == Class::Light));
        let leaders = count(Class::is_headquarters);
        let legion = units
            .iter()
            .find(|&&unit| self.class(unit) == Class::Heavy)
            .map(|&it| self.counter(it).formation);
        let fit = |&unit: &UnitId| {
            let own =
                Some(self.counter(unit).formation) == legion || self.class(unit).is_headquarters();
            own && self.is_fresh(unit)
        };
        let sound = heavy >= 2
            && heavy + light <= 3
            && leaders <= 1
            && heavy + light + leaders == units.len();
        let left_out = self
            .stack(hex)
            .any(|unit| self.stance(unit) == Stance::Testudo && !units.contains(&unit));
        if !sound
            || !units.iter().all(fit)
            || left_out
            || self.payers(units, Work::Testudo).is_empty()
        {
            let why =
                "it takes two or three fresh Heavy Infantry of a legion, or two and a Velitae";
            return Err(Refusal::rule("Testudo", why));
        }
        let open = matches!(
            self.terrain(hex),
            Terrain::Clear | Terrain::Valley | Terrain::Slope | Terrain::Breach
        );
        if !open || self.engine_at(hex).is_some() || self.has_stance(hex, Stance::Base) {
            return Err(Refusal::rule("Testudo", format!("{hex} is not open ground")));
        }
        let others = self.formations()[legion.unwrap_or(0)].units.clone().filter(|&unit| {
            self.stance(unit) == Stance::Testudo && self.class(unit) == Class::Heavy
        });
        let others: BTreeSet<Hex> =
            others.filter_map(|unit| self.hex_of(unit)).filter(|&it| it != hex).collect();
        if others.len() >= self.scenario.file.organisation.testudos_a_legion.into() {
            return Err(Refusal::rule("Testudo", "that legion has as many as it may"));
        }
        self.check_commanded(units)
    }

    fn check_leaving(&self, units: &[UnitId], hex: Hex) -> Result<(), Refusal> {
        if self.map().edge_at(hex).is_none() {
            return Err(Refusal::rule("Movement", format!("{hex} is not on the edge of the map")));
        }
        if let Some(&unit) = units.iter().find(|&&it| !self.formation(it).keeps_to.is_empty()) {
            return Err(Bar::Garrison.refusal(self.name(unit), hex));
        }
        self.setting_off(units).try_for_each(|body| self.mover(body).map(drop))
    }

    pub fn wreck_engine(&mut self, hex: Hex, story: &mut Story) {
        if let Some(engine) = self.engine_at(hex) {
            self.eliminate(engine);
            self.state.wrecks.insert(hex);
            story
                .tell(|| self.deed_line(&[engine], &format!("are wrecked {}", self.at_place(hex))));
        }
    }

    /// After losses or retreats: ladders fall and testudos break. Says what happened in `news`.
    pub fn settle(&mut self, hex: Hex, news: &mut News, story: &mut Story) {
        let stack: Vec<UnitId> = self.stack(hex).collect();
        let shields = stack
            .iter()
            .filter(|&&it| self.stance(it) == Stance::Testudo && self.is_fresh_heavy(it));
        let breaks = shields.count() < 2 || self.has_morale(hex, Morale::Panicked);
        for &unit in &stack {
            match self.stance(unit) {
                Stance::Testudo if breaks => {
                    self.state.units[unit].stance = Stance::BrokenTestudo;
                    news.push((unit, "break testudo".to_owned()));
                }
                Stance::Base if !self.is_fresh(unit) => {
                    self.state.units[unit].stance = Stance::Free
                }
                _ => {}
            }
        }
        for &unit in &stack {
            let holds =
                self.has_tower(hex) || self.has_stance(hex, Stance::Base) && self.is_fresh(unit);
            if self.stance(unit) == Stance::Aloft && !holds {
                self.state.units[unit].stance = Stance::Free;
                news.push((unit, "come off the ladders".to_owned()));
                if self.overstacking(hex).is_some() {
                    news.push((unit, self.retreat(unit, Withdrawal::default(), story)));
                }
            }
        }
    }
}
