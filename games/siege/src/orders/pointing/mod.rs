//! The siege on the board: what can be picked up, and what it can then do.

mod aiming;
mod barred;
mod closing;
mod menus;

use std::collections::{BTreeMap, BTreeSet};

use pbem_ruleset::pointing::{Gesture, Handling, Menu, Pieces, Selection, outline};
use pbem_ruleset::prose::count;
use pbem_ruleset::{Choice, OrderError, Secrets};

use crate::rules::wording::capital;
use crate::scenario::hex::Hex;
use crate::scenario::{Class, Side, UnitId};
use crate::state::{Place, Siege, Task};

/// The Romans' mine shaft is picked up and put down like a unit.
const MINE: &str = "mine shaft";

/// The reach of a larger selection is shown from a sample of it.
const MOST_MEASURED: usize = 8;

/// The siege as the awaited side sees it.
pub struct Pointing<'a> {
    pub game: &'a Siege,
    pub secrets: &'a Secrets,
}

fn hexagons(centres: impl IntoIterator<Item = (i32, i32)>) -> String {
    const CORNERS: [(i32, i32); 6] =
        [(-40, 0), (-20, -35), (20, -35), (40, 0), (20, 35), (-20, 35)];
    let distinct: BTreeSet<_> = centres.into_iter().collect();
    distinct
        .into_iter()
        .map(|(x, y)| outline(CORNERS.map(|(right, down)| (x + right, y + down))))
        .collect()
}

impl Pointing<'_> {
    pub fn handle(&self, selection: &Selection) -> Result<Handling, OrderError> {
        if matches!(self.game.task(), Some(Task::SealArtillery)) {
            return self.artillery_in_hand(selection);
        }
        match selection.units.first().map(String::as_str) {
            None => Ok(self.overview()),
            Some(MINE) => Ok(self.mine_in_hand()),
            Some(_) => self.units_in_hand(selection),
        }
    }

    fn side(&self) -> Side {
        self.game.awaited()
    }

    fn units(&self, selection: &Selection) -> Result<Vec<UnitId>, OrderError> {
        Ok(selection
            .units
            .iter()
            .map(|name| self.game.unit_named(name))
            .collect::<Result<_, _>>()?)
    }

    /// The units that can be given an order in this phase.
    fn ready(&self) -> Vec<UnitId> {
        let (game, side) = (self.game, self.side());
        let own = game.units_of(side);
        let is_levied =
            |&unit: &UnitId| game.state.levies.iter().any(|it| game.answers_levy(unit, it));
        let distinct = |options: BTreeMap<Hex, Vec<UnitId>>| {
            Vec::from_iter(BTreeSet::from_iter(options.into_values().flatten()))
        };
        match game.task() {
            Some(Task::Deploy(_)) => own.filter(|&unit| game.is_deployable(unit)).collect(),
            Some(Task::Muster) => own.filter(is_levied).collect(),
            Some(Task::DeclareFire(_)) => distinct(game.fire_options(side)),
            Some(Task::DeclareMelee) => distinct(game.melee_options(side)),
            Some(Task::Move) => {
                own.filter(|&unit| game.mover(&game.body_of(unit)).is_ok()).collect()
            }
            Some(Task::Advance(opening)) => game.advancers(opening).into_iter().collect(),
            Some(Task::Suffer(blow)) => blow.victims.clone(),
            Some(Task::GainWalls) => game.climbers_with_a_way(),
            _ => Vec::new(),
        }
    }

    fn overview(&self) -> Handling {
        let (game, ready) = (self.game, self.ready());
        let listed = self.listed();
        let attacks = listed.iter().filter(|choice| choice.gesture == Gesture::Attack);
        Handling {
            title: self.prompt(ready.is_empty()),
            targets: hexagons(attacks.filter_map(|choice| choice.spot)),
            ready: game.names(&ready),
            picks: self.picks(&ready),
            onward: self.onward(),
            on_closing: self.closing_in_words(),
            notes: game.quotas(),
            barred: self.barred_arrivals(),
            menus: self.decisions(listed),
            ..Handling::default()
        }
    }

    fn prompt(&self, is_idle: bool) -> String {
        let game = self.game;
        let text = match game.task() {
            Some(Task::Deploy(_)) => {
                "Set up: choose a ready-made set-up, or pick up counters and place them. Drag any counter to move it."
            }
            Some(Task::Muster) if !is_idle => {
                return format!(
                    "Place your reserves: {} left.",
                    game.levies_in_words(&game.state.levies)
                );
            }
            Some(Task::DeclareFire(_)) if !is_idle => {
                "Fire: click a unit that is ringed in green and then its target, or just a target."
            }
            Some(Task::Move) if !is_idle => "Move: click or drag a stack that is ringed in green.",
            Some(Task::DeclareMelee) if !is_idle && game.is_veteran(self.side()) => {
                "Melee: declare your next attack, and send for its dice. Sending with none declared ends the phase."
            }
            Some(Task::DeclareMelee) if !is_idle => {
                "Melee: click a stack that is ringed in green and then its enemy, or just an enemy."
            }
            Some(Task::Suffer(blow)) => {
                return format!("Choose how to take the {} at {}.", blow.effect, blow.hex);
            }
            Some(Task::Advance(opening)) => {
                return format!("Choose who advances into {}.", opening.attack.target);
            }
            Some(Task::Press(_)) => "Press your attack, or halt.",
            Some(Task::GainWalls) => "Choose who steps off the ladders, and onto which wall.",
            _ => "No unit has anything more to do in this phase.",
        };
        text.to_owned()
    }

    /// Each kind that is waiting to be put down, or each formation that can march.
    fn picks(&self, ready: &[UnitId]) -> Vec<Pieces> {
        let game = self.game;
        let mut groups: BTreeMap<(usize, Option<usize>), Vec<UnitId>> = BTreeMap::new();
        for &unit in ready {
            let counter = game.counter(unit);
            let kind = match (game.task(), game.place(unit)) {
                (Some(Task::Move), _) if self.marches_with_the_rest(unit) => None,
                (Some(Task::Deploy(_) | Task::Muster), Place::Unplaced | Place::Pool) => {
                    Some(counter.kind)
                }
                _ => continue,
            };
            groups.entry((counter.formation, kind)).or_default().push(unit);
        }
        let pick = |((_, kind), units): ((usize, Option<usize>), Vec<UnitId>)| {
            let (formation, title) = (&game.formation(units[0]).title, &game.kind(units[0]).title);
            let title = match (kind, game.place(units[0]), game.class(units[0])) {
                (None, ..) => {
                    return Pieces::new(
                        format!("{formation} ({})", units.len()),
                        game.names(&units),
                    );
                }
                (_, Place::Pool, _) => title.to_string(),
                (.., Class::Commander) => capital(game.name(units[0])),
                _ => format!("{title} ({})", units.len()),
            };
            Pieces { owner: Some(formation.to_string()), title, units: game.names(&units[..1]) }
        };
        let has_mine = game.scenario.file.special.mine
            && matches!(game.task(), Some(Task::Deploy(Side::Romans)));
        let mine = has_mine.then(|| Pieces::new("The mine shaft", vec![MINE.to_owned()]));
        mine.into_iter().chain(groups.into_iter().map(pick)).collect()
    }

    /// Artillery that is ready to fire is not limbered unless it is picked up by itself.
    fn marches_with_the_rest(&self, unit: UnitId) -> bool {
        !matches!(self.game.task(), Some(Task::Move)) || !self.game.is_emplaced(unit)
    }

    fn mine_in_hand(&self) -> Handling {
        let walls = self.game.map().hexes.iter().filter(|&&hex| self.game.can_mine(hex));
        Handling {
            units: vec![MINE.to_owned()],
            title: "The mine shaft".to_owned(),
            notes: vec!["Click the wall that it is to run under.".to_owned()],
            is_live: true,
            reach: hexagons(walls.map(|hex| hex.centre())),
            ..Handling::default()
        }
    }

    fn units_in_hand(&self, selection: &Selection) -> Result<Handling, OrderError> {
        let (game, ready) = (self.game, self.ready());
        let mut units = self.units(selection)?;
        let (first, hex) = (units[0], game.hex_of(units[0]));
        let stack: Vec<UnitId> = hex.into_iter().flat_map(|hex| game.stack(hex)).collect();
        let company: Vec<UnitId> = stack.iter().copied().filter(|it| ready.contains(it)).collect();
        units.retain(|unit| ready.contains(unit));
        if units.is_empty() {
            return self.looked_at(first, hex, &stack);
        } else if selection.with_company
            && company.contains(&first)
            && !self.marches_with_the_rest(first)
        {
            units = vec![first];
        } else if selection.with_company && company.iter().any(|&it| self.marches_with_the_rest(it))
        {
            units = company.iter().copied().filter(|&it| self.marches_with_the_rest(it)).collect();
        }
        let is_stack = units.iter().all(|unit| company.contains(unit));
        let member = |&unit: &UnitId| Pieces {
            owner: None,
            title: format!("{} {} {}", game.name(unit), game.kind(unit).title, game.values(unit)),
            units: game.names(&[unit]),
        };
        let mut handling = Handling {
            units: game.names(&units),
            title: match (&units[..], hex) {
                ([unit], _) => {
                    format!("{}, {}", game.kind(*unit).title, game.formation(*unit).title)
                }
                (_, Some(hex)) if is_stack => {
                    format!("{} at {}", count(units.len(), "unit"), game.whereabouts(hex))
                }
                _ => count(units.len(), "unit"),
            },
            company: company.iter().filter(|_| is_stack && company.len() > 1).map(member).collect(),
            picks: self.wider_picks(first, &units, &ready),
            barred: if is_stack { self.barred_works(&units) } else { Vec::new() },
            ..Handling::default()
        };
        handling.notes.extend((units.len() == 1).then(|| game.unit_in_words(units[0])));
        self.offer(&units, is_stack, &mut handling)?;
        handling.notes.extend(game.quotas());
        Ok(handling)
    }

    /// A stack that takes no orders now. If it is the enemy's, the attack on it is offered.
    fn looked_at(
        &self,
        unit: UnitId,
        hex: Option<Hex>,
        stack: &[UnitId],
    ) -> Result<Handling, OrderError> {
        let game = self.game;
        let shown = if stack.is_empty() { &[unit] } else { stack };
        let mut attacks = self.listed();
        attacks.retain(|it| {
            it.gesture == Gesture::Attack && hex.is_some() && it.spot == hex.map(Hex::centre)
        });
        let own: Vec<UnitId> =
            shown.iter().copied().filter(|&it| game.side_of(it) == self.side()).collect();
        // A base cannot move, but can take its ladders down.
        let works = own.iter().filter(|_| matches!(game.task(), Some(Task::Move)));
        attacks.extend(works.flat_map(|&unit| game.works(unit, true)));
        Ok(Handling {
            barred: own.iter().filter_map(|&unit| self.why_idle(unit)).collect(),
            units: game.names(shown),
            title: hex.map_or(game.name(unit).to_owned(), |hex| {
                format!("{hex}: {}", game.ground_in_words(hex))
            }),
            notes: shown
                .iter()
                .map(|&it| format!("{}: {}", game.kind(it).title, game.unit_in_words(it)))
                .collect(),
            menus: vec![Menu::new("", attacks.into_iter().map(Choice::on_a_button).collect())],
            ..Handling::default()
        })
    }

    fn wider_picks(&self, unit: UnitId, units: &[UnitId], ready: &[UnitId]) -> Vec<Pieces> {
        let (game, own) = (self.game, self.game.counter(unit));
        if !matches!(game.task(), Some(Task::Move | Task::Deploy(_))) {
            return Vec::new();
        }
        let fellows = || {
            ready.iter().copied().filter(|&it| {
                game.counter(it).formation == own.formation && self.marches_with_the_rest(it)
            })
        };
        let cohort =
            fellows().filter(|&it| own.cohort.is_some() && game.counter(it).cohort == own.cohort);
        let options = [
            ("Its cohort".to_owned(), cohort.collect::<Vec<_>>()),
            (format!("All of {}", game.formation(unit).title), fellows().collect()),
        ];
        let wider =
            options.into_iter().filter(|(_, members)| members.iter().any(|it| !units.contains(it)));
        wider.map(|(title, members)| Pieces::new(title, game.names(&members))).collect()
    }

    /// Marks where the units can go or strike, and lists what else they can do.
    fn offer(
        &self,
        units: &[UnitId],
        is_stack: bool,
        handling: &mut Handling,
    ) -> Result<(), OrderError> {
        let game = self.game;
        let is_pointed = |choice: &Choice| choice.gesture != Gesture::Button;
        let (mut spots, mut others) = (BTreeMap::new(), Vec::new());
        let sample: Vec<UnitId> =
            units.iter().copied().step_by(units.len().div_ceil(MOST_MEASURED)).collect();
        for &unit in &sample {
            let (pointed, listed): (Vec<_>, Vec<_>) =
                game.choices_about(game.name(unit))?.into_iter().partition(is_pointed);
            pointed
                .iter()
                .filter_map(|choice| choice.spot)
                .for_each(|spot| *spots.entry(spot).or_insert(0) += 1);
            let new: Vec<Choice> = listed.into_iter().filter(|it| !others.contains(it)).collect();
            others.extend(new.into_iter().filter(|_| is_stack));
        }
        let together = is_stack && spots.values().any(|&able| able == sample.len());
        let all = || spots.keys().copied();
        let shared = all().filter(|spot| !together || spots[spot] == sample.len());
        let how = match game.task() {
            Some(Task::DeclareFire(_) | Task::DeclareMelee) => {
                handling.targets = hexagons(all());
                "Point at a target for the odds, and click to declare."
            }
            Some(Task::Move) => {
                handling.reach = hexagons(shared);
                "Click a hex, or drag to join a stack. Point further off, and they go as far as they can."
            }
            Some(Task::Deploy(_) | Task::Muster) => {
                handling.reach = hexagons(shared);
                "Click a green hex."
            }
            _ => {
                handling.menus = vec![Menu::new("", self.answers_for(units))];
                return Ok(());
            }
        };
        handling.notes.push(how.to_owned());
        handling.is_live = true;
        others.extend(self.adjustments(units));
        handling.menus =
            vec![Menu::new("Other orders", others.into_iter().map(Choice::on_a_button).collect())];
        Ok(())
    }
}
