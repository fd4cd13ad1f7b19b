//! What a player types or points at, as acts.

mod blocks;
mod card_menus;
mod cards;
mod changes;
mod commands;
mod consent;
mod cups;
mod enacting;
mod enacting_cards;
mod following;
mod holding;
mod laying;
mod menus;
mod moving;
mod names;
mod pointing;
mod records;
mod staging;
mod typed;

use pbem_ruleset::pointing::{Aim, Handling, NamedRoll, Pointer, Selection};
use pbem_ruleset::rolls::Roll;
use pbem_ruleset::{
    Chance, Choice, OrderError, Orders, Outlook, Planned, Refusal, Ruleset, SeatId, Secrets, prose,
};

pub use self::enacting::Heading;
use crate::table::scenario::values::{ENTERED, SECRETS_DUE, WITH_CARDS, secrets_of};
use crate::table::state::{Seen, Table};

/// The events that an order comes to.
type Plan = Result<Vec<Planned>, Refusal>;

/// The table, to the seat that is giving orders.
pub struct Player<'a> {
    table: &'a Table,
    seat: SeatId,
    outlook: &'a Outlook,
}

impl Table {
    fn player<'a>(&'a self, outlook: &'a Outlook) -> Player<'a> {
        Player { table: self, seat: outlook.seat, outlook }
    }
}

impl Player<'_> {
    fn may_touch(&self, seen: &Seen) -> bool {
        seen.block.is_none_or(|block| block.side == self.table.side_of(self.seat))
    }
}

impl Orders for Table {
    fn prompt(&self) -> String {
        "Move pieces, play cards and ask for dice, as the game's own rules allow.".to_owned()
    }

    fn read_rolls(
        &self,
        typed: &str,
        refill: bool,
        earlier: &[Roll],
    ) -> Result<Vec<Roll>, Refusal> {
        match self.read_draw(typed) {
            Some(draw) if !refill => Ok(vec![draw]),
            _ => {
                let of_chits = earlier.iter().filter(|it| self.cup_of(it).is_none());
                self.open.read_rolls(typed, refill, &Vec::from_iter(of_chits.cloned()))
            }
        }
    }

    fn size_draws(&self, rolls: &mut [Roll]) {
        self.size_piece_draws(rolls);
    }

    fn yet_to_take_their_cards(&self) -> Vec<SeatId> {
        let has_cards = self.scenario.values.get(SECRETS_DUE).is_some_and(|it| it == WITH_CARDS);
        let is_due = |side: &str| {
            self.now.values.get(&secrets_of(self.role_of(side))).is_none_or(|it| it != ENTERED)
        };
        self.players.iter().filter(|it| has_cards && is_due(&it.side)).map(|it| it.seat).collect()
    }

    fn discard_pile(&self, pile: &str) -> Option<&str> {
        self.scenario.discards.get(pile).map(String::as_str)
    }

    fn named_rolls(&self) -> Vec<NamedRoll> {
        let dice = self.scenario.dice.iter().map(|it| NamedRoll {
            roll: it.roll.clone(),
            about: it.name.clone(),
            can_refill: false,
            columns: None,
        });
        let cups = self.cups().into_iter().map(|(cup, pieces)| NamedRoll {
            roll: cup.to_owned(),
            about: format!("draw one of {}", prose::count(pieces, "piece")),
            can_refill: false,
            columns: None,
        });
        dice.chain(self.open.named_rolls()).chain(cups).collect()
    }

    fn plan(
        &self,
        order: &str,
        outlook: &Outlook,
        chance: &mut Chance,
    ) -> Result<Vec<Planned>, OrderError> {
        self.player(outlook).plan(order, chance)
    }

    fn is_followed_up(&self, order: &str, outlook: &Outlook) -> bool {
        self.player(outlook).is_followed_up(order)
    }

    fn follow_up(
        &self,
        order: &str,
        (rules, earlier): (&dyn Ruleset, &Outlook),
        planned: Vec<Planned>,
        outlook: &Outlook,
        chance: &mut Chance,
    ) -> Plan {
        let Some(earlier) = Player::of(rules, earlier) else { return Ok(planned) };
        self.player(outlook).follow_up(order, &earlier, planned, chance)
    }

    fn choices(&self, about: Option<&str>, outlook: &Outlook) -> Result<Vec<Choice>, OrderError> {
        self.player(outlook).choices(about)
    }

    fn handle(&self, selection: &Selection, outlook: &Outlook) -> Result<Handling, OrderError> {
        Ok(self.player(outlook).handle(selection))
    }

    fn point(
        &self,
        selection: &Selection,
        at: &Pointer,
        outlook: &Outlook,
    ) -> Result<Aim, OrderError> {
        Ok(self.player(outlook).point(selection, at)?)
    }

    fn closing_orders(&self, _: &Secrets, _: &mut Chance) -> Result<Vec<String>, Refusal> {
        Ok(vec![String::new()])
    }
}
