//! Bringing walls down, by ram and by mine.

use pbem_ruleset::prose::list;
use pbem_ruleset::{Dice, Line, Losses, Refusal, Story, Throw, Working};

use crate::rules::wording::spelt;
use crate::scenario::hex::Hex;
use crate::scenario::{Side, Terrain, UnitId};
use crate::state::Siege;

impl Siege {
    /// The wall that a crewed ram or armored tower faces, unless Romans are on it.
    pub fn battered_by(&self, engine: UnitId) -> Option<Hex> {
        let hex = self.hex_of(engine).filter(|_| self.kind(engine).breach > 0)?;
        let crewed = self.stack(hex).any(|unit| self.is_crew(unit, engine));
        let wall = hex.step(self.state.units[engine].facing)?;
        let fair = self.is_elevated(wall) && self.occupant(wall) != Some(Side::Romans);
        (crewed && fair && !self.is_barred(Side::Romans, wall)).then_some(wall)
    }

    /// The first wall after `done`, in hex order, that is being battered.
    pub fn next_battered(&self, done: Option<Hex>) -> Option<Hex> {
        let walls = self.units_of(Side::Romans).filter_map(|unit| self.battered_by(unit));
        walls.filter(|&wall| Some(wall) > done).min()
    }

    pub fn roll_battering(&mut self, wall: Hex, dice: &mut Dice, story: &mut Story) {
        let engines: Vec<UnitId> =
            self.units_of(Side::Romans).filter(|&it| self.battered_by(it) == Some(wall)).collect();
        let factor = |&engine: &UnitId| {
            let at_gate = self.hex_of(engine).is_some_and(|hex| self.is_entrance(wall, hex));
            usize::from(self.kind(engine).breach) << u8::from(at_gate)
        };
        let factors: usize = engines.iter().map(factor).sum();
        let line = self.scenario.file.breach.damage[factors.clamp(1, 4) - 1].map(i32::from);
        let throw = dice.roll(Side::Romans.name(), format!("breach {wall}"), 1, 6);
        let damage = line[(throw.total() - 1).clamp(0, 5) as usize];
        story.tell(|| {
            let opening = format!(
                "Battering of {wall} by {}: breach factor {factors}",
                self.listed(&engines)
            );
            let table = format!("Breach, factor {}", factors.min(4));
            let deed = self.troops(&engines).doing(&format!("batter {}", self.whereabouts(wall)));
            self.damage_line(wall, [&deed, &opening], table, &throw, damage, &line)
                .units(self.names(&engines))
        });
        self.do_damage(wall, damage, story);
    }

    /// Reports a damage roll, given the start of its text and of its detail. `all` holds the damage of every possible throw.
    fn damage_line(
        &self,
        wall: Hex,
        [deed, opening]: [&str; 2],
        table: String,
        throw: &Throw,
        damage: i32,
        all: &[i32],
    ) -> Line {
        let (before, defence) = (self.damage_at(wall), self.going(wall).breach);
        let manned = 1000 * self.stack(wall).count() as u32;
        let lost = |damage: i32| if before + damage >= defence.into() { manned } else { 0 };
        let expected = all.iter().map(|&it| lost(it)).sum::<u32>() / all.len() as u32;
        let text = match damage {
            0 => format!("{deed}, to no effect."),
            _ => format!("{deed}: damage {} of {defence}.", before + damage),
        };
        let detail = format!(
            "{opening}; rolls {throw}: {damage} damage, making {} of {defence}.",
            before + damage
        );
        let odds = (all.iter().filter(|&&it| it == damage).count() as u64, all.len() as u64);
        let losses = vec![Losses::new(Side::Judeans.name(), expected, lost(damage))];
        let working = Working { losses, ..throw.working(table, format!("{damage} damage"), odds) };
        Line::new(text).detail(detail).working(working)
    }

    fn do_damage(&mut self, wall: Hex, damage: i32, story: &mut Story) {
        let defence = i32::from(self.going(wall).breach);
        let total = self.state.damage.entry(wall).or_default();
        *total += damage;
        if *total < defence {
            return;
        }
        let fallen: Vec<UnitId> = self.stack(wall).collect();
        story.tell(|| {
            let toll = if fallen.is_empty() {
                String::new()
            } else {
                format!(", killing {}", self.troops(&fallen))
            };
            Line::new(format!("A breach opens in {}{toll}.", self.whereabouts(wall)))
                .units(self.names(&fallen))
        });
        self.alarm_units(wall, story);
        fallen.into_iter().for_each(|unit| self.eliminate(unit));
        self.index.terrain[wall] = Terrain::Breach;
        self.count("breaches");
        if self.state.turn > 0 || !self.scenario.revision.mine_wakes_after_setup {
            self.alarm_zones(wall, story);
        }
    }

    /// The factions have taken their zones, and those that find a breach there wake.
    pub fn discover_breaches(&mut self, story: &mut Story) {
        let mut walls: Vec<Hex> = self.state.damage.keys().copied().collect();
        walls.retain(|&it| {
            self.scenario.revision.mine_wakes_after_setup && self.terrain(it) == Terrain::Breach
        });
        walls.into_iter().for_each(|wall| self.alarm_zones(wall, story));
    }

    pub fn can_mine(&self, hex: Hex) -> bool {
        self.map().is_outer_wall(hex) || self.terrain(hex) == Terrain::Bridge
    }

    pub fn dig_mine(&mut self, hex: Hex) -> Result<(), Refusal> {
        if !self.scenario.file.special.mine {
            return Err(Refusal::rule("Mining", "this scenario has no mine"));
        }
        if !self.can_mine(hex) {
            return Err(Refusal::rule(
                "Set-up 3",
                format!("the shaft must end under an outer wall or a bridge, and {hex} is neither"),
            ));
        }
        self.state.mine = Some(hex);
        Ok(())
    }

    /// So many hexes of wall centred on the shaft: the nearest, then the outer, then in hex order.
    fn undermined(&self, shaft: Hex, count: usize) -> Vec<Hex> {
        let mut hexes = vec![shaft];
        while hexes.len() < count {
            let beside = hexes.iter().flat_map(|&hex| self.map().around(hex));
            let walls = beside.filter(|hex| self.is_elevated(*hex) && !hexes.contains(hex));
            let Some(next) =
                walls.min_by_key(|&hex| (hex.distance(shaft), !self.can_mine(hex), hex))
            else {
                break;
            };
            hexes.push(next);
        }
        hexes
    }

    pub fn roll_mine(&mut self, shaft: Hex, dice: &mut Dice, story: &mut Story) {
        let chart = &self.scenario.file.breach;
        let (side, count) = (Side::Romans.name(), chart.mine_dice);
        let throw = dice.roll(side, "mine", 1, 6);
        let entry = chart.mine[(throw.total() - 1).clamp(0, 5) as usize];
        let (hexes, modifier) = (self.undermined(shaft, entry[0].into()), i32::from(entry[1]));
        story.tell(|| {
            let result = format!("{} hexes at {modifier:+}", hexes.len());
            let text =
                format!("The mine is fired, and shakes {} hexes of wall.", spelt(hexes.len()));
            let detail = format!(
                "The mine under {shaft}: the engineers roll {throw}: {result}, namely {}.",
                list(&hexes)
            );
            let odds = (chart.mine.iter().filter(|&&it| it == entry).count() as u64, 6);
            Line::new(text).detail(detail).working(throw.working("Mining", result, odds))
        });
        for wall in hexes {
            let throw = dice.roll(side, format!("mine {wall}"), count.into(), 6);
            let damage = throw.total() + modifier;
            story.tell(|| {
                let add_die = |sums: Vec<i32>, _| {
                    sums.into_iter().flat_map(|sum| sum + 1..=sum + 6).collect()
                };
                let all = (0..count).fold(vec![modifier], add_die);
                self.damage_line(
                    wall,
                    [
                        &format!("The mine shakes {}", self.whereabouts(wall)),
                        &format!("Mine damage to {wall}, at {modifier:+}"),
                    ],
                    "Mine damage".into(),
                    &throw,
                    damage,
                    &all,
                )
            });
            self.do_damage(wall, damage, story);
        }
    }
}
