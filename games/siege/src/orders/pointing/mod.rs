//! The siege on the board: what can be picked up, and what it can then do.

mod aiming;
mod barred;
mod closing;
mod guide;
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

fn hexagons(centres: impl IntoIterator<Item = (i32, i32)>) -> String {
    const CORNERS: [(i32, i32); 6] =
        [(-40, 0), (-20, -35), (20, -35), (40, 0), (20, 35), (-20, 35)];
    let distinct: BTreeSet<_> = centres.into_iter().collect();
    distinct
        .into_iter()
        .map(|(x, y)| outline(CORNERS.map(|(right, down)| (x + right, y + down))))
        .collect()
}

impl Siege {
    pub fn in_hand(
        &self,
        selection: &Selection,
        secrets: &Secrets,
    ) -> Result<Handling, OrderError> {
        if matches!(self.task(), Some(Task::SealArtillery)) {
            return self.artillery_in_hand(selection);
        }
        let handling = match selection.units.first().map(String::as_str) {
            None => self.nothing_in_hand(secrets),
            Some(MINE) => self.mine_in_hand(),
            Some(_) => self.units_in_hand(selection)?,
        };
        Ok(Handling { guide: self.guide(&handling), ..handling })
    }

    /// The units that can be given an order in this phase.
    fn ready(&self) -> Vec<UnitId> {
        let side = self.awaited();
        let own = self.units_of(side);
        let is_levied =
            |&unit: &UnitId| self.state.levies.iter().any(|it| self.answers_levy(unit, it));
        let distinct = |options: BTreeMap<Hex, Vec<UnitId>>| {
            Vec::from_iter(BTreeSet::from_iter(options.into_values().flatten()))
        };
        match self.task() {
            Some(Task::Deploy(_)) => own.filter(|&unit| self.is_deployable(unit)).collect(),
            Some(Task::Muster) => own.filter(is_levied).collect(),
            Some(Task::DeclareFire(_)) => distinct(self.fire_options(side)),
            Some(Task::DeclareMelee) => distinct(self.melee_options(side)),
            Some(Task::Move) => {
                own.filter(|&unit| self.mover(&self.body_of(unit)).is_ok()).collect()
            }
            Some(Task::Advance(opening)) => self.advancers(opening).into_iter().collect(),
            Some(Task::Suffer(blow)) => blow.victims.clone(),
            Some(Task::GainWalls) => self.climbers_with_a_way(),
            _ => Vec::new(),
        }
    }

    fn nothing_in_hand(&self, secrets: &Secrets) -> Handling {
        let ready = self.ready();
        let listed = self.buttons(secrets);
        let attacks = listed.iter().filter(|choice| choice.gesture == Gesture::Attack);
        let (on_closing, bar_to_sending) = self.closing_in_words(secrets);
        Handling {
            title: self.board_prompt(ready.is_empty()),
            targets: hexagons(attacks.filter_map(|choice| choice.spot)),
            ready: self.names(&ready),
            picks: self.picks(&ready),
            onward: self.onward().filter(|_| self.arrivals_due(secrets).is_empty()),
            on_closing,
            reach: self.ways_back(),

            notes: self.quotas(),
            barred: self.barred_arrivals().into_iter().chain(bar_to_sending).collect(),
            menus: self.decisions(listed),
            ..Handling::default()
        }
    }

    fn board_prompt(&self, is_idle: bool) -> String {
        let is_placed = |unit| self.place(unit) != Place::Unplaced;
        let text = match self.task() {
            Some(&Task::Deploy(side)) if self.units_of(side).all(is_placed) => {
                "Everyone is placed. Drag any counter to move it, and then press Send."
            }
            Some(Task::Deploy(_)) => {
                "Set up: choose a ready-made set-up, or pick up counters and place them. Drag any counter to move it."
            }
            Some(Task::Muster) if !is_idle => {
                return format!(
                    "Place your reserves: {} left.",
                    self.levies_in_words(&self.levies_to_meet(None))
                );
            }
            Some(Task::DeclareFire(_)) if !is_idle => {
                "Fire: press a unit that is ringed in green and then its target, or just a target."
            }
            Some(Task::Move) if !is_idle => "Move: press or drag a stack that is ringed in green.",
            Some(Task::DeclareMelee) if !is_idle && self.is_veteran(self.awaited()) => {
                "Melee: declare your next attack, and send for its dice. Sending with none declared ends the phase."
            }
            Some(Task::DeclareMelee) if !is_idle => {
                "Melee: press a stack that is ringed in green and then its enemy, or just an enemy."
            }
            Some(Task::Suffer(blow)) => {
                let way = if self.ways_back().is_empty() {
                    ""
                } else {
                    " To choose the way back, pick up the stack and press a green hex."
                };
                let (effect, place) = (blow.effect, self.at_place(blow.hex));
                return format!(
                    "Your units {place} take a {effect}: {}. Choose how.{way}",
                    effect.in_words()
                );
            }
            Some(Task::Advance(opening)) => {
                return format!("Choose who advances into {}.", opening.attack.target);
            }
            Some(Task::Press(_)) => "Press your attack, or halt.",
            Some(Task::GainWalls) => "Choose who steps off the ladders, and onto which wall.",
            Some(Task::Muster) => "There are no more reserves to place.",
            Some(Task::DeclareFire(_)) => {
                "Every unit that has a target is firing. Press Send for the dice."
            }
            Some(Task::DeclareMelee) => {
                "Every unit that can attack is attacking. Press Send for the dice."
            }
            _ if self.state.inactive.is_empty() || self.awaited() == Side::Romans => {
                "None of your units is free to move any further."
            }
            _ => "Nobody else can move, as a faction stays put until it is attacked or roused.",
        };
        text.to_owned()
    }

    /// The outline of the hexes that a player who is asked may retreat to.
    fn ways_back(&self) -> String {
        let Some(Task::Suffer(blow)) = self.task() else { return String::new() };
        hexagons(self.retreat_hexes(blow, blow.effect.back).into_iter().map(Hex::centre))
    }

    /// Each kind that is waiting to be put down, or each formation that can march.
    fn picks(&self, ready: &[UnitId]) -> Vec<Pieces> {
        let mut groups: BTreeMap<(usize, Option<usize>), Vec<UnitId>> = BTreeMap::new();
        for &unit in ready {
            let counter = self.counter(unit);
            let kind = match (self.task(), self.place(unit)) {
                (Some(Task::Move), _) if self.marches_with_the_rest(unit) => None,
                (Some(Task::Deploy(_) | Task::Muster), Place::Unplaced | Place::Pool) => {
                    Some(counter.kind)
                }
                _ => continue,
            };
            groups.entry((counter.formation, kind)).or_default().push(unit);
        }
        let pick = |((_, kind), units): ((usize, Option<usize>), Vec<UnitId>)| {
            let (formation, title) = (&self.formation(units[0]).title, &self.kind(units[0]).title);
            let title = match (kind, self.place(units[0]), self.class(units[0])) {
                (None, ..) => {
                    return Pieces::new(
                        format!("{formation} ({})", units.len()),
                        self.names(&units),
                    );
                }
                (_, Place::Pool, _) => title.to_string(),
                (.., Class::Commander) => capital(self.name(units[0])),
                _ => format!("{title} ({})", units.len()),
            };
            Pieces { owner: Some(formation.to_string()), title, units: self.names(&units[..1]) }
        };
        let has_mine = self.scenario.file.special.mine
            && matches!(self.task(), Some(Task::Deploy(Side::Romans)));
        let mine = has_mine.then(|| Pieces::new("The mine shaft", vec![MINE.to_owned()]));
        mine.into_iter().chain(groups.into_iter().map(pick)).collect()
    }

    /// Artillery that is ready to fire is not limbered unless it is picked up by itself.
    fn marches_with_the_rest(&self, unit: UnitId) -> bool {
        !matches!(self.task(), Some(Task::Move)) || !self.is_emplaced(unit)
    }

    fn mine_in_hand(&self) -> Handling {
        let walls = self.map().hexes.iter().filter(|&&hex| self.can_mine(hex));
        Handling {
            units: vec![MINE.to_owned()],
            title: "The mine shaft".to_owned(),
            notes: vec!["Press the wall that it is to run under.".to_owned()],
            is_live: true,
            reach: hexagons(walls.map(|hex| hex.centre())),
            ..Handling::default()
        }
    }

    fn units_in_hand(&self, selection: &Selection) -> Result<Handling, OrderError> {
        let ready = self.ready();
        let units: Result<Vec<_>, _> =
            selection.units.iter().map(|it| self.unit_named(it)).collect();
        let mut units = units?;
        let (first, hex) = (units[0], self.hex_of(units[0]));
        let stack: Vec<UnitId> = hex.into_iter().flat_map(|hex| self.stack(hex)).collect();
        let company: Vec<UnitId> = stack.iter().copied().filter(|it| ready.contains(it)).collect();
        units.retain(|unit| ready.contains(unit));
        if units.is_empty() {
            return Ok(self.looked_at(first, hex, &stack));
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
            title: format!("{} {} {}", self.name(unit), self.kind(unit).title, self.values(unit)),
            units: self.names(&[unit]),
        };
        let mut handling = Handling {
            units: self.names(&units),
            title: match (&units[..], hex) {
                ([unit], _) => {
                    format!("{}, {}", self.kind(*unit).title, self.formation(*unit).title)
                }
                (_, Some(hex)) if is_stack => {
                    format!("{} at {}", count(units.len(), "unit"), self.whereabouts(hex))
                }
                _ => count(units.len(), "unit"),
            },
            company: company.iter().filter(|_| is_stack && company.len() > 1).map(member).collect(),
            picks: self.wider_picks(first, &units, &ready),
            barred: if is_stack { self.barred_works(&units) } else { Vec::new() },
            ..Handling::default()
        };
        handling.descriptions.extend((units.len() == 1).then(|| self.unit_in_words(units[0])));
        self.offer(&units, is_stack, &mut handling)?;
        handling.notes.extend(self.quotas());
        Ok(handling)
    }

    /// A stack that takes no orders now. If it is the enemy's, the attack on it is offered.
    fn looked_at(&self, unit: UnitId, hex: Option<Hex>, stack: &[UnitId]) -> Handling {
        let shown = if stack.is_empty() { &[unit] } else { stack };
        let mut attacks = self.buttons(&Secrets::new());
        attacks.retain(|it| {
            it.gesture == Gesture::Attack && hex.is_some() && it.spot == hex.map(Hex::centre)
        });
        let own: Vec<UnitId> =
            shown.iter().copied().filter(|&it| self.side_of(it) == self.awaited()).collect();
        // A base cannot move, but can take its ladders down.
        let works = own.iter().filter(|_| matches!(self.task(), Some(Task::Move)));
        attacks.extend(works.flat_map(|&unit| self.works(unit, true)));
        Handling {
            barred: own.iter().filter_map(|&unit| self.why_idle(unit)).collect(),
            units: self.names(shown),
            title: hex.map_or(self.name(unit).to_owned(), |hex| {
                format!("{hex}: {}", self.ground_in_words(hex))
            }),
            descriptions: shown
                .iter()
                .map(|&it| format!("{}: {}", self.kind(it).title, self.unit_in_words(it)))
                .collect(),
            menus: vec![Menu::new("", attacks).on_buttons()],
            ..Handling::default()
        }
    }

    fn wider_picks(&self, unit: UnitId, units: &[UnitId], ready: &[UnitId]) -> Vec<Pieces> {
        let own = self.counter(unit);
        if !matches!(self.task(), Some(Task::Move | Task::Deploy(_))) {
            return Vec::new();
        }
        let fellows = || {
            ready.iter().copied().filter(|&it| {
                self.counter(it).formation == own.formation && self.marches_with_the_rest(it)
            })
        };
        let cohort =
            fellows().filter(|&it| own.cohort.is_some() && self.counter(it).cohort == own.cohort);
        let options = [
            ("Its cohort".to_owned(), cohort.collect::<Vec<_>>()),
            (format!("All of {}", self.formation(unit).title), fellows().collect()),
        ];
        let wider =
            options.into_iter().filter(|(_, members)| members.iter().any(|it| !units.contains(it)));
        wider.map(|(title, members)| Pieces::new(title, self.names(&members))).collect()
    }

    /// Marks where the units can go or strike, and lists what else they can do.
    fn offer(
        &self,
        units: &[UnitId],
        is_stack: bool,
        handling: &mut Handling,
    ) -> Result<(), OrderError> {
        let is_pointed = |choice: &Choice| choice.gesture != Gesture::Button;
        let (mut spots, mut others) = (BTreeMap::new(), Vec::new());
        let sample: Vec<UnitId> =
            units.iter().copied().step_by(units.len().div_ceil(MOST_MEASURED)).collect();
        for &unit in &sample {
            let (pointed, listed): (Vec<_>, Vec<_>) =
                self.choices_about(self.name(unit))?.into_iter().partition(is_pointed);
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
        let how = match self.task() {
            Some(Task::DeclareFire(_) | Task::DeclareMelee) => {
                handling.targets = hexagons(all());
                "Press a target to attack it. A mouse over it, or a first tap, shows the odds."
            }
            Some(Task::Move) => {
                handling.reach = hexagons(shared);
                "Press a hex, or drag to join a stack. If it is too far, they go as far as they can."
            }
            Some(Task::Deploy(_) | Task::Muster) => {
                handling.reach = hexagons(shared);
                "Press a green hex."
            }
            _ => {
                handling.reach = self.ways_back();
                handling.is_live = !handling.reach.is_empty();
                handling.notes.extend(
                    handling.is_live.then(|| "Press a green hex to give ground there.".to_owned()),
                );
                handling.menus = vec![Menu::new("", self.answers_for(units))];
                return Ok(());
            }
        };
        handling.notes.push(how.to_owned());
        handling.is_live = true;
        others.extend(self.adjustments(units));
        handling.menus = vec![Menu::new("Other orders", others).on_buttons()];
        Ok(())
    }
}
