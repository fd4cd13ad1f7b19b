//! Orders under enforced rules, and rolls at the open table.

use pbem_ruleset::rolls::handful::seal_label;
use pbem_ruleset::rolls::{COMMENT, handfuls};
use pbem_ruleset::{Chance, Choice, Line, Outlook, Planned, Ruleset, Waiting, advice};
use serde_json::{Value, json};

use super::Turn;
use super::draft::Step;
use crate::format::body::{Body, Roll};
use crate::game::Awaited;
use crate::{Hint, Level, Refusal};

/// Far more than any turn takes, so that a scenario that goes nowhere is refused and does not hang.
const MOST_ROUNDS: usize = 10_000;

impl Turn {
    /// Gives one order. At the open table an order is text for the others to read.
    pub fn order(&mut self, text: &str) -> Result<(), Refusal> {
        let has_pieces = self.game.has_pieces();
        if self.game.is_open_table() && !has_pieces {
            return self.say(text, Vec::new());
        }
        self.taking_orders()?;
        let outlook = self.kept_outlook();
        let rules = &*self.game.position.rules;
        let mut planned = rules.plan(text, &outlook, &mut self.chance)?;
        if rules.is_followed_up(text, &outlook) {
            let mut trial = self.trial(outlook.secrets.clone());
            trial.take(Step::Order { text: String::new(), planned: planned.clone() })?;
            let (earlier, later) = ((&*self.game.position.rules, &outlook), trial.kept_outlook());
            planned = trial.game.position.rules.follow_up(
                text,
                earlier,
                planned,
                &later,
                &mut self.chance,
            )?;
        }
        self.known = has_pieces.then_some(outlook.secrets);
        self.take(Step::Order { text: text.to_owned(), planned })
    }

    /// Gives an order that has been planned some other way. With an empty plan there is no step.
    #[doc(hidden)]
    pub fn order_with(
        &mut self,
        text: &str,
        plan: impl FnOnce(&dyn Ruleset, &Outlook, &mut Chance) -> Result<Vec<Planned>, Refusal>,
    ) -> Result<(), Refusal> {
        self.taking_orders()?;
        let outlook = self.kept_outlook();
        let planned = plan(&*self.game.position.rules, &outlook, &mut self.chance);
        self.known = self.game.has_pieces().then_some(outlook.secrets);
        match planned? {
            planned if planned.is_empty() => Ok(()),
            planned => self.take(Step::Order { text: text.to_owned(), planned }),
        }
    }

    /// It has the known blocks, which the caller puts back.
    fn kept_outlook(&mut self) -> Outlook {
        let known = self.known.take().unwrap_or_else(|| self.game.known_secrets(&self.viewer));
        self.viewer.outlook(self.me, known, self.game.cards(&self.viewer))
    }

    pub(super) fn outlook(&self) -> Outlook {
        self.viewer.outlook(
            self.me,
            self.game.known_secrets(&self.viewer),
            self.game.cards(&self.viewer),
        )
    }

    /// The rules, if they would take an order from the player now.
    pub(super) fn taking_orders(&self) -> Result<&dyn Ruleset, Refusal> {
        match self.game.has_pieces() {
            true => self.check_free_hand("moves").map(|()| &*self.game.position.rules),
            false => self.deciding(),
        }
    }

    /// Keeps the known blocks in step with an event that has just been played.
    pub(super) fn keep_known(&mut self, body: &Body) {
        match (body, &mut self.known) {
            (Body::Reveal(reveal), Some(known)) if self.game.seals[reveal.seal].is_ruled() => {
                known.remove(&self.game.seals[reveal.seal].known_as);
            }
            (Body::Accept(_) | Body::Ruling(_), _) => self.known = None,
            _ => {}
        }
    }

    /// Legal orders: an overview, or all for one piece or place. At the open table, the named rolls.
    pub fn choices(&self, about: Option<&str>) -> Result<Vec<Choice>, Refusal> {
        let rules =
            if self.game.is_open_table() { &*self.game.position.rules } else { self.deciding()? };
        Ok(rules.choices(about, &self.outlook())?)
    }

    /// Has a bot give the rest of this turn's orders, seeing only what the player may.
    pub fn play_at(&mut self, level: Level) -> Result<(), Refusal> {
        if self.game.is_open_table() {
            return Err(Refusal::new("a bot needs rules to play by, and the open table has none"));
        }
        self.give_orders(Some(level))
    }

    /// Gives a bot's orders or the closing ones, until the player has nothing left to decide.
    pub(super) fn give_orders(&mut self, bot: Option<Level>) -> Result<(), Refusal> {
        if let Some(sketch) = self.sketched().map(str::to_owned) {
            self.order(&sketch)?;
        }
        for _ in 0..MOST_ROUNDS {
            if self.deciding().is_err() {
                return Ok(());
            }
            let (rules, secrets) =
                (&self.game.position.rules, self.game.known_secrets(&self.viewer));
            let orders = bot.map(|level| rules.orders_at(level, &secrets, &mut self.chance));
            let mut orders = orders.unwrap_or_default();
            if orders.is_empty() {
                orders = rules.closing_orders(&secrets, &mut self.chance)?;
            }
            orders.iter().try_for_each(|order| self.order(order))?;
        }
        Err(Refusal::new("this scenario never lets the turn end"))
    }

    /// Whether the player can still give orders in this turn.
    #[doc(hidden)]
    pub fn is_deciding(&self) -> bool {
        self.offer.is_none()
            && self.proof.is_none()
            && (self.deciding().is_ok() || self.check_free_hand("").is_ok())
    }

    /// The rules, if they wait for a decision of the player's.
    pub(super) fn deciding(&self) -> Result<&dyn Ruleset, Refusal> {
        self.check_in_play()?;
        if self.game.open_offer().is_some() {
            return Err(self.reply_first());
        }
        Some(&*self.game.position.rules)
            .filter(|rules| {
                matches!(rules.waiting(), Waiting::Orders { .. } | Waiting::Seal { .. })
            })
            .ok_or_else(|| {
                Refusal::new("your orders are complete").hint(advice!(
                    "Send them with ",
                    Hint::Send,
                    ", or step back with ",
                    Hint::Undo,
                    "."
                ))
            })
    }

    fn check_in_play(&self) -> Result<(), Refusal> {
        self.check_move()?;
        if self.game.is_joining() { Err(super::not_your_move(&self.game)) } else { Ok(()) }
    }

    pub(super) fn reply_first(&self) -> Refusal {
        let offer = match self.game.awaited() {
            Awaited::Reply { by, terms } => format!("{by} offers {terms}, and "),
            _ => String::new(),
        };
        Refusal::new(format!("{offer}you have yet to answer")).hint(advice!(
            "Answer it with ",
            Hint::Accept,
            " or ",
            Hint::Decline,
            "."
        ))
    }

    pub(super) fn write_planned(&mut self, event: Planned) -> Result<(), Refusal> {
        match (event, self.game.position.waiting()) {
            (Planned::Seal(value), Waiting::Seal { label, blocks, .. }) => self
                .write_seal(
                    &label,
                    value,
                    self.game.seats.confidants(self.me),
                    Some(blocks),
                    |_| {},
                )
                .map(drop),
            (Planned::Seal(_), _) => Err(Refusal::new("the rules wait for no seal")),
            (Planned::Cards(order), _) => {
                self.write_cards(pbem_ruleset::data::read("the order", &order)?)
            }
            (Planned::Deal(deal), _) => {
                self.write(Body::Deal(pbem_ruleset::data::read("the deal", &deal)?))
            }
            (Planned::Aside(words), _) => {
                self.lines.push(Line::new(words));
                Ok(())
            }
            (Planned::Roll(typed), _) => self.add_rolls(&typed, None, false, false),
            (Planned::Show { label, to }, _) => self.show_secret(&label, &to),
            (Planned::Say(text), _) => self.write_step(Step::Say { text, files: Vec::new() }),
            (Planned::Bring { pile, cards }, _) => self.bring(pile, &cards),
            (Planned::Act(order), _) => self.write(Body::Act(order)),
        }
    }

    /// Adds rolls, as typed, to the ask that will close the turn. A secret one gets a seal.
    pub fn roll(
        &mut self,
        typed: &str,
        purpose: Option<&str>,
        secret: bool,
        refill: bool,
    ) -> Result<(), Refusal> {
        self.take(Step::Roll {
            typed: typed.to_owned(),
            purpose: purpose.map(str::to_owned),
            secret,
            refill,
        })
    }

    pub(super) fn add_rolls(
        &mut self,
        typed: &str,
        purpose: Option<String>,
        secret: bool,
        refill: bool,
    ) -> Result<(), Refusal> {
        self.check_free_hand("rolls")?;
        self.game.check_asker(self.me)?;
        let comment = purpose.map(|purpose| format!("{COMMENT}{purpose}"));
        let typed = format!("{typed}{}", comment.unwrap_or_default());
        let mut rolls = self.game.position.rules.read_rolls(&typed, refill, &self.rolls)?;
        if secret && let Some(first) = rolls.first() {
            let seal = self.write_seal(
                &seal_label(&first.purpose),
                Value::Null,
                self.game.seats.confidants(self.me),
                None,
                |_| {},
            )?;
            rolls.iter_mut().for_each(|roll| roll.seal = Some(seal));
        }
        let name = self.game.seats[self.me].typed_name();
        let in_secret = if secret { ", in secret" } else { "" };
        self.lines.extend(
            handfuls(&rolls).map(|handful| {
                Line::new(format!("{name} will roll {}{in_secret}.", handful.name()))
            }),
        );
        self.ask_for(rolls)
    }

    pub(super) fn ask_for(&mut self, rolls: Vec<Roll>) -> Result<(), Refusal> {
        self.rolls.extend(rolls);
        self.game.size_takes(&mut self.rolls);
        self.game.position.rules.size_draws(&mut self.rolls);
        self.game.check_rolls(&self.rolls, json!(self.rolls).to_string().len() + 1024)
    }

    /// Refuses unless the player may now do for himself what enforced rules would do for him.
    pub(super) fn check_free_hand(&self, what: &str) -> Result<(), Refusal> {
        self.check_in_play()?;
        if !self.game.is_open_table() {
            Err(Refusal::new(format!("in this game the rules make the {what}"))
                .hint(advice!(Hint::ListMoves, " lists your orders.")))
        } else if self.game.open_offer().is_some() {
            Err(self.reply_first())
        } else if self.game.has_ended() {
            Err(Refusal::new("play has ended"))
        } else {
            Ok(())
        }
    }
}
