//! From a pointer to an order, tried on a copy of the game.

use std::cmp::Reverse;

use pbem_ruleset::pointing::{Aim, Handling, Pointer, Selection};
use pbem_ruleset::{
    Choice, OrderError, Planned, Refusal, Rules, Scenery, Secret, Secrets, Story, first_that_works,
};
use serde_json::Value;

use super::{MINE, hexagons};
use crate::orders::placing::siting;
use crate::rules::movement::points;
use crate::rules::secrets::{ARTILLERY, Sites};
use crate::rules::wording::capital;
use crate::scenario::UnitId;
use crate::scenario::hex::Hex;
use crate::state::{Blow, Siege, Stance, Task};

impl Siege {
    pub fn aim_at(&self, selection: &Selection, pointer: &Pointer) -> Result<Aim, OrderError> {
        let hex = self.hex_at(pointer)?;
        if selection.units[0] == MINE {
            let order = format!("mine {hex}");
            self.after(&order)?;
            return Ok(marking(
                Choice::new(order, format!("mine {}", self.whereabouts(hex))),
                [hex],
            ));
        }
        let units = self.own_units(self.awaited(), &selection.units)?;
        let aim = match self.task() {
            Some(Task::SealArtillery) => self.site(selection, hex),
            Some(Task::Deploy(_) | Task::Muster) => self.aim_placing(&units, hex),
            Some(Task::Move) => self.aim_march(&units, hex),
            Some(Task::DeclareFire(_)) => self.aim_fire(&units, hex),
            Some(Task::DeclareMelee) => self.aim_melee(&units, hex),
            Some(Task::Suffer(blow)) => self.aim_retreat(&units, blow, hex),
            _ => Err(Refusal::new("choose from the list").into()),
        };
        aim.map_err(|error| self.advise_pointer(error, units[0], hex))
    }

    /// A counter may lap over its hex's edge, so the one pointed at decides.
    fn hex_at(&self, pointer: &Pointer) -> Result<Hex, Refusal> {
        let over = pointer.over.as_ref().and_then(|name| self.hex_of(self.unit_named(name).ok()?));
        let (x, y) = pointer.to;
        let near = (-1..=1).flat_map(|across| {
            (-1..=1).filter_map(move |down| {
                Hex::new(x.div_euclid(60) + across, y.div_euclid(70) + down)
            })
        });
        let nearest =
            near.min_by_key(|hex| (hex.centre().0 - x).pow(2) + (hex.centre().1 - y).pow(2));
        over.or(nearest)
            .filter(|&hex| self.map().check_hex(hex).is_ok())
            .ok_or_else(|| Refusal::new("that is off the map"))
    }

    /// The game after an order, for one who has no legion due.
    pub(super) fn after(&self, order: &str) -> Result<Siege, OrderError> {
        let mut after = self.clone();
        for planned in self.plan_order(order, &Secrets::new())? {
            match planned {
                Planned::Act(act) => after.act(
                    after.waiting().seat().unwrap_or_default(),
                    &act,
                    &mut Story::untold(),
                )?,
                _ => after.sealed(&mut Story::untold()),
            }
        }
        Ok(after)
    }

    /// Tries one wording of an order after another. If all fail, the first one's reason stands.
    fn first_legal(&self, orders: Vec<String>) -> Result<(String, Siege), OrderError> {
        first_that_works(orders, "they are there already", |it| {
            self.after(&it).map(|after| (it, after))
        })
    }

    fn ends(&self, after: &Siege, units: &[UnitId]) -> Vec<Hex> {
        let moved = units.iter().filter(|&&unit| after.place(unit) != self.place(unit));
        moved.filter_map(|&unit| after.hex_of(unit)).collect()
    }

    fn aim_placing(&self, units: &[UnitId], hex: Hex) -> Result<Aim, OrderError> {
        let names = self.names(units).join(" ");
        let mut orders = vec![format!("place {names} at {hex}")];
        orders.extend((units.len() > 1).then(|| format!("place {names} near {hex}")));
        let (order, after) = self.first_legal(orders)?;
        let mut about = format!("{hex}: {}", self.ground_in_words(hex));
        if let Some(left) = self.map().area_at(hex).and_then(|area| after.quota(area)) {
            about += &format!(". That leaves {left}");
        }
        let twin = |&it: &UnitId| self.are_twins(units[0], it) && after.hex_of(it).is_none();
        let rest = after.ready().into_iter();
        let next: Vec<UnitId> =
            rest.filter(|it| self.hex_of(units[0]).is_none() && twin(it)).take(1).collect();
        Ok(Aim {
            next: self.names(&next),
            ..marking(Choice::new(order, about), self.ends(&after, units))
        })
    }

    fn aim_march(&self, units: &[UnitId], hex: Hex) -> Result<Aim, OrderError> {
        let names = self.names(units).join(" ");
        let (mut orders, plain) = (self.climbs(units, hex), format!("move {names} to {hex}"));
        orders.extend([plain.clone(), format!("{plain} up")]);
        let toward = format!("move {names} toward {hex}");
        orders.extend(units.iter().any(|&it| self.hex_of(it) != Some(hex)).then(|| toward.clone()));
        let (order, after) = self.first_legal(orders)?;
        let spent = |game: &Siege, unit: UnitId| game.state.units[unit].spent;
        let cost = units.iter().map(|&unit| spent(&after, unit) - spent(self, unit)).max();
        let ends = self.ends(&after, units);
        let mut about = match (order == toward, order != plain) {
            (true, _) => format!("as far as they can toward {hex}"),
            (_, true) => format!("{hex}: up the ladders or the tower"),
            _ => format!("{hex}: {}", self.ground_in_words(hex)),
        };
        if ends.iter().any(|&end| self.in_enemy_zoc(end, self.awaited())) {
            about += ", in an enemy zone of control";
        }
        if units.iter().any(|&unit| self.is_emplaced(unit) && !after.is_emplaced(unit)) {
            about += "; the artillery limbers, and must rally to fire again";
        }
        // A bubble on the map cannot be pressed for a term's meaning.
        let cost = cost.map(|halves| {
            format!("{} movement point{}", points(halves), if halves > 2 { "s" } else { "" })
        });
        Ok(marking(Choice { cost, ..Choice::new(order, about) }, ends))
    }

    /// Pointing at ladders means to climb them: with all in hand, or else as many as may.
    fn climbs(&self, units: &[UnitId], hex: Hex) -> Vec<String> {
        let mut climbers = units.to_vec();
        let is_stack = units.iter().all(|&unit| self.place(unit) == self.place(units[0]));
        climbers
            .retain(|&unit| is_stack && self.has_stance(hex, Stance::Base) && self.is_fresh(unit));
        climbers.sort_by_cached_key(|&unit| {
            (self.class(unit).is_headquarters(), Reverse(self.strength(unit)))
        });
        let order =
            |number| format!("move {} to {hex} up", self.names(&climbers[..number]).join(" "));
        (1..=climbers.len()).rev().map(order).collect()
    }

    /// Those of a stack that can take part, or else all of it, so that the refusal says why.
    fn strikers(&self, units: &[UnitId], able: &[UnitId]) -> (Vec<UnitId>, String) {
        let able: Vec<UnitId> = units.iter().copied().filter(|unit| able.contains(unit)).collect();
        let strikers = if able.is_empty() { units.to_vec() } else { able };
        let names = self.names(&strikers).join(" ");
        (strikers, names)
    }

    fn aim_fire(&self, units: &[UnitId], hex: Hex) -> Result<Aim, OrderError> {
        let side = self.awaited();
        let (units, names) =
            self.strikers(units, &self.fire_options(side).remove(&hex).unwrap_or_default());
        let order = format!("fire at {hex} with {names}");
        self.after(&order)?;
        Ok(striking(self.shot_choice(order, side, hex, &units), "Fire at", hex))
    }

    fn aim_melee(&self, units: &[UnitId], hex: Hex) -> Result<Aim, OrderError> {
        let side = self.awaited();
        let (units, names) = self.strikers(units, &self.able_attackers(side, hex));
        let order = format!("melee {hex} with {names}");
        self.after(&order)?;
        let choice = self.attack_choice(order, &self.attack_with(side, hex, &units), &[]);
        let choice =
            choice.ok_or_else(|| Refusal::rule("Melee", "that attack could have no effect"))?;
        Ok(striking(choice, "Attack", hex))
    }

    /// Those in hand take the worst, if they are not all.
    fn aim_retreat(&self, units: &[UnitId], blow: &Blow, hex: Hex) -> Result<Aim, OrderError> {
        let order = match units.len() < blow.victims.len() {
            true => format!("lose {} yield to {hex}", self.names(units).join(" ")),
            false => format!("yield to {hex}"),
        };
        self.after(&order)?;
        let about = format!("give ground to {hex}: {}", self.ground_in_words(hex));
        Ok(marking(Choice::new(order, about), [hex]))
    }

    /// The secret sites as the player's sketch has them, which at first are all drawn by lot.
    fn sketched_sites(&self, selection: &Selection) -> Result<Value, OrderError> {
        let order = match selection.sketch.starts_with(ARTILLERY) {
            true => selection.sketch.clone(),
            false => format!("artillery seed {}", selection.sketch),
        };
        match self.plan_order(&order, &Secrets::new())?.pop() {
            Some(Planned::Seal(sites)) => Ok(sites),
            _ => Err(Refusal::new("that is no list of sites").into()),
        }
    }

    pub(super) fn artillery_in_hand(&self, selection: &Selection) -> Result<Handling, OrderError> {
        let value = self.sketched_sites(selection)?;
        let pieces = self.secret_pieces();
        if let Some(piece) = self.known(&selection.units).into_iter().find(|it| pieces.contains(it))
        {
            let open = self.map().hexes.iter().filter(|&&hex| self.may_set_up(piece, hex));
            return Ok(Handling {
                units: self.names(&[piece]),
                title: format!("{}, {}", self.name(piece), self.kind(piece).title),
                notes: vec!["Press a green hex.".to_owned()],
                is_live: true,
                reach: hexagons(open.map(|hex| hex.centre())),
                ..Handling::default()
            });
        }
        let order = siting(&serde_json::from_value(value.clone()).unwrap_or_default());
        let secrets =
            Secrets::from([(ARTILLERY.to_owned(), Secret { value, rolls: Vec::new() }.into())]);
        Ok(Handling {
            title: "Site your artillery in secret: drag any piece, and then seal the sites.".to_owned(),
            notes: vec!["The pieces start on sites drawn by lot. The Romans see none of them until they have set up.".to_owned()],
            ready: self.names(&pieces),
            onward: Some(Choice::new(order, "Seal these sites")),
            on_closing: Some("Your artillery is sealed on the sites that you see.".to_owned()),
            scene: self.scene(&secrets.into()),
            ..Handling::default()
        })
    }

    fn site(&self, selection: &Selection, hex: Hex) -> Result<Aim, OrderError> {
        let mut sites: Sites =
            serde_json::from_value(self.sketched_sites(selection)?).unwrap_or_default();
        sites.insert(selection.units[0].clone(), hex);
        let order = siting(&sites);
        self.plan_order(&order, &Secrets::new())?;
        let about = format!("{hex}: {}", self.ground_in_words(hex));
        Ok(Aim { is_sketch: true, ..marking(Choice::new(order, about), [hex]) })
    }
}

fn marking(choice: Choice, hexes: impl IntoIterator<Item = Hex>) -> Aim {
    Aim { choice, outline: hexagons(hexes.into_iter().map(Hex::centre)), ..Aim::default() }
}

/// A tip is read at a glance, so the chances go above their working.
fn striking(mut choice: Choice, deed: &str, hex: Hex) -> Aim {
    if let Some((working, chances)) = choice.about.rsplit_once("; ") {
        choice.about = format!("{deed} {hex}: {chances}\n{}", capital(working));
    }
    Aim { is_attack: true, ..marking(choice, [hex]) }
}
