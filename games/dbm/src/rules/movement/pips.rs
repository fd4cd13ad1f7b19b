//! What orders cost, and the orders that do no more than spend PIPs.

use pbem_ruleset::prose::count;
use pbem_ruleset::{Refusal, Story};

use super::{Manner, Path, Trace};
use crate::scenario::geometry::{PACE, TOUCH};
use crate::scenario::{Class, CommandId, Id, Side};
use crate::state::{Battle, Phase, Place};

#[derive(Default)]
pub struct Price {
    base: i64,
    extras: Vec<(&'static str, i64)>,
    /// It uses the commander-in-chief's one cheaper order.
    led: bool,
}

impl Price {
    pub fn total(&self) -> i64 {
        (self.base + self.extras.iter().map(|extra| extra.1).sum::<i64>()).max(0)
    }

    fn add(&mut self, applies: bool, reason: &'static str, pips: i64) {
        if applies && pips != 0 {
            self.extras.push((reason, pips));
        }
    }
}

/// "2 PIPs: +1 mixed horse and foot".
impl std::fmt::Display for Price {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&count(self.total(), "PIP"))?;
        for (place, (reason, pips)) in self.extras.iter().enumerate() {
            write!(f, "{} {pips:+} {reason}", if place == 0 { ":" } else { "," })?;
        }
        Ok(())
    }
}

impl Battle {
    /// The PIPs that a command can still spend.
    pub fn pips(&self, command: CommandId) -> i64 {
        self.command(self.listed(command).senior).pips
    }

    /// Whether a command's PIPs would pay for the cheapest order to any of its elements.
    pub fn can_pay(&self, command: CommandId) -> bool {
        self.living(command).any(|id| self.price_order(&[id]).total() <= self.pips(command))
    }

    /// The cost of any order to these elements.
    fn price_order(&self, ids: &[Id]) -> Price {
        let costs = &self.scenario.file.pips;
        let command = self.ordered_by(self.command_of(ids[0]));
        let general = self.listed(command).general;
        let commands = self.listed(command).role.has_commander();
        let led =
            commands && !self.command(command).led && general.is_some_and(|it| ids.contains(&it));
        let mut price = Price { base: costs.order, extras: Vec::new(), led };
        price.add(led, "led by the commander", costs.commander);
        if let Some(reason) = general.and_then(|general| self.hindrance(general, ids)) {
            price.add(true, reason, costs.general_away);
        }
        price
    }

    /// Why a general finds it hard to reach these elements. Distance never hinders a Roman.
    fn hindrance(&self, general: Id, ids: &[Id]) -> Option<&'static str> {
        let costs = &self.scenario.file.pips;
        let Some(post) = self.footprint(general) else { return Some("general gone") };
        if self.is_engaged(general) {
            return Some("general fighting");
        }
        let nearest = ids
            .iter()
            .filter_map(|&id| self.footprint(id))
            .min_by_key(|it| it.centre.squared(post.centre))?;
        let gap = if self.side(general) == Side::Romans { 0 } else { nearest.gap(post) };
        let unseen = gap > costs.unseen_range * PACE && !self.sees(post, nearest);
        (gap > costs.general_range * PACE || unseen).then_some("general far off")
    }

    pub(super) fn price_move(
        &self,
        ids: &[Id],
        path: &Path,
        trace: &Trace,
        contact: bool,
    ) -> Price {
        if !matches!(self.state.phase, Phase::Bound(_)) {
            return Price::default();
        }
        let costs = &self.scenario.file.pips;
        let mut price = self.price_order(ids);
        price.add(true, "for further moves", (trace.moves - 1) * costs.order);
        if !contact
            && ids.iter().any(|&id| self.scenario.roll[id].irregular && self.kind(id).unwieldy)
        {
            match trace.manner {
                Manner::Turning | Manner::Reverse => {
                    price.add(true, "irregulars not going straight", costs.irregular)
                }
                Manner::Straight | Manner::Road => price.add(
                    self.stops_short(ids, path, trace),
                    "irregulars stopping short",
                    costs.irregular,
                ),
            }
        }
        let has = |wanted: &dyn Fn(Id) -> bool| ids.iter().any(|&id| wanted(id));
        let backs_cavalry = |id| {
            self.class(id) == Class::Psiloi
                && self.rank_ahead(id).is_some_and(|it| self.class(it) == Class::Cavalry)
        };
        let mixed = has(&|id| self.class(id).is_mounted() && !self.is_general(id))
            && has(&|id| self.class(id).is_foot() && !backs_cavalry(id));
        price.add(mixed, "horse with foot", costs.mixed);
        price.add(
            ids.len() > 1 && trace.manner == Manner::Reverse,
            "group going back",
            costs.reverse,
        );
        let weary = has(&|id| self.state.elements[id].moves >= costs.free_marches);
        price.add(weary && trace.manner != Manner::Road, "long march off road", costs.long_march);
        price
    }

    /// Whether a move falls short of a full one by choice. A general may do as he likes.
    fn stops_short(&self, ids: &[Id], path: &Path, trace: &Trace) -> bool {
        const FURTHER: i64 = 12 * PACE;
        if trace.distance + TOUCH >= trace.allowance || ids.iter().any(|&id| self.is_general(id)) {
            return false;
        }
        let mut further = path.clone();
        match &mut further {
            Path::Line { ahead, .. } => *ahead += FURTHER,
            Path::Column { legs, .. } => {
                legs.iter_mut().rev().take(1).for_each(|leg| leg.1 += FURTHER)
            }
            Path::Single(pose) => *pose = pose.shifted(0, FURTHER),
            _ => return false,
        }
        let Ok(longer) = self.trace(ids, &further) else { return false };
        let gap = self.scenario.file.movement.march_gap * PACE;
        let meets_enemy = longer.ends.iter().any(|&(id, place)| {
            let (Place::Field(pose), Some(start)) = (place, self.footprint(id)) else {
                return false;
            };
            let reach = if self.is_enemy_within(self.side(id), start, gap) { FURTHER } else { gap };
            self.is_enemy_within(self.side(id), &self.base_at(id, pose), reach)
        });
        !meets_enemy && longer.allowance >= trace.allowance
    }

    pub fn check_affordable(&self, ids: &[Id], price: &Price) -> Result<(), Refusal> {
        let command = self.command_of(ids[0]);
        let left = self.pips(command);
        if price.total() <= left {
            return Ok(());
        }
        let name = &self.listed(command).name;
        Err(Refusal::rule(
            "PIPs",
            format!("that order costs {price}; {name} can spend only {left}"),
        ))
    }

    pub(super) fn pay(&mut self, ids: &[Id], price: &Price) -> Result<(), Refusal> {
        self.check_affordable(ids, price)?;
        let senior = self.listed(self.command_of(ids[0])).senior;
        self.state.commands[senior].pips -= price.total();
        self.state.commands[senior].led |= price.led;
        self.state.committed = true;
        Ok(())
    }

    pub fn halt(&mut self, ids: &[Id], story: &mut Story) -> Result<(), Refusal> {
        self.require_bound()?;
        self.check_muster(ids)?;
        self.check_group(ids)?;
        if !ids.iter().any(|&id| self.would_stray(id)) {
            return Err(Refusal::rule(
                "Halts",
                "only impetuous or demoralised troops who have not moved need halting",
            ));
        }
        let mut price = self.price_order(ids);
        let irregular = ids.iter().any(|&id| self.scenario.roll[id].irregular);
        price.add(irregular, "halting irregulars", self.scenario.file.pips.irregular_halt);
        self.pay(ids, &price)?;
        ids.iter().for_each(|&id| self.state.elements[id].spent = true);
        story.tell(|| self.line_of(ids, "are held back", &price.to_string()));
        Ok(())
    }

    pub fn dismount(&mut self, ids: &[Id], story: &mut Story) -> Result<(), Refusal> {
        self.require_bound()?;
        self.check_muster(ids)?;
        for &id in ids {
            let element = &self.state.elements[id];
            if self.scenario.roll[id].on_foot.is_none() || element.dismounted {
                return Err(Refusal::rule(
                    "Dismounting",
                    format!("{} cannot dismount", self.title(id)),
                )
                .hint("only Roman cavalry do, and for good"));
            }
            if element.moves > 0 || self.is_engaged(id) || self.is_broken(id) {
                return Err(Refusal::rule(
                    "Dismounting",
                    format!("{} has moved, is fighting or is demoralised", self.name(id)),
                ));
            }
        }
        if ids.iter().any(|&id| self.base(id).is_some()) {
            self.check_group(ids)?;
        }
        let mut price = self.price_order(ids);
        price.add(true, "dismounting", self.scenario.file.pips.dismount * ids.len() as i64);
        self.pay(ids, &price)?;
        for &id in ids {
            (self.state.elements[id].dismounted, self.state.elements[id].spent) = (true, true);
            self.put(id, self.place(id));
        }
        story.tell(|| {
            self.line_of(ids, "dismount", &format!("now {} ({price})", self.kind(ids[0]).name))
        });
        Ok(())
    }
}
