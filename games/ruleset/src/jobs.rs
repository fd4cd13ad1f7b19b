//! A ruleset's four jobs. A method that has a body can be left out by rules that never need it.

use std::any::Any;

use serde_json::{Map, Value};

use super::pointing::{Aim, Handling, NamedRoll, Pointer, Selection};
use super::{
    Chance, Choice, Clock, Dice, Level, Line, OrderError, Outcome, Outlook, Planned, SeatId,
    Secret, Secrets, Section, Story, Waiting,
};
use crate::Refusal;
use crate::deck::CardNews;
use crate::rolls::{Handful, Roll};
use crate::scene::{Drawing, Easel, Scene, Search, Tray};

/// What replay runs, and so all that a revision freezes.
///
/// The engine calls `act`, `sealed` and `resolve` only when [`Rules::waiting`] asks for them.
/// After a refusal the state is thrown away, so a refusal need not restore it. No input may panic.
pub trait Rules {
    fn waiting(&self) -> Waiting;

    /// Plays one untrusted order of the awaited seat, which is `by`; or of any seat, if the rules wait
    /// for anything. Unknown members are refused.
    fn act(&mut self, _by: SeatId, _: &Value, _: &mut Story) -> Result<(), Refusal> {
        Err(Refusal::new("these rules take no orders"))
    }

    /// Whether there is a board, and so acts, though the rules wait for anything.
    fn has_pieces(&self) -> bool {
        false
    }

    /// The awaited seal has been made.
    fn sealed(&mut self, _: &mut Story) {}

    /// Rolls everything up to the next decision by anyone: at least one roll, and never more than
    /// 10,000 dice. No other step gets dice, so none is rolled from a seed that a player has seen.
    fn resolve(&mut self, _: &mut Dice, _: &mut Story) {}

    /// Takes in a secret, when awaited or after play has ended. A refusal is the sealer's foul.
    fn reveal(&mut self, _label: &str, _: &Secret, _: &mut Story) -> Result<(), Refusal> {
        Ok(())
    }

    /// While the rules wait for anything: refuses rolls of a player's own that could not be answered.
    fn check_rolls(&self, _: &[Roll]) -> Result<(), Refusal> {
        Err(Refusal::new("these rules make their own rolls"))
    }

    /// How such a roll came out: "4+6 = 10: crosses". It is told before it is `rolled`.
    fn tell_roll(&self, _: &Handful) -> Line {
        Line::default()
    }

    /// Takes from its cup the chit that such a roll has drawn.
    fn rolled(&mut self, _: &Roll) {}

    /// Hears of each deal and each whole shuffle, if the rules have pieces.
    fn cards_moved(&mut self, _: &CardNews, _: &mut Story) {}

    /// What the card with this face is called, if the rules have made it stand for something else.
    fn card_name(&self, _face: usize) -> Option<String> {
        None
    }

    /// The role that a side has taken in play, and its bid in words.
    fn role(&self, _side: &str) -> Option<(&str, &str)> {
        None
    }

    /// Ends play as it stands, at any point, and waits for no seat from then on.
    fn stop(&mut self) {}

    /// The result once play has ended, or `None` while a secret that it needs is unrevealed.
    fn outcome(&self) -> Option<Outcome> {
        None
    }

    fn clock(&self) -> Option<Clock> {
        None
    }

    /// The changing part of the state, for a cache. It leaves out what the set-up gives.
    fn save(&self) -> Value;

    /// Takes up what `save` gave in a game with the same set-up.
    fn restore(&mut self, saved: Value) -> Result<(), serde_json::Error>;

    /// For tests: checks what must hold in every position, such as that no piece is unaccounted for.
    fn check_position(&self) -> Result<(), String> {
        Ok(())
    }

    /// What has happened in this game, as counts that the playouts add up.
    fn tally(&self) -> Vec<(String, u32)> {
        Vec::new()
    }
}

/// What a player types or points at, as acts, and the choices that he has.
pub trait Orders {
    /// What the awaited seat has to decide, in a sentence or two that anyone may read.
    fn prompt(&self) -> String {
        String::new()
    }

    /// Turns one typed order of the awaited seat into events, doing the measuring and path-finding.
    /// The engine then plays them, so legality that `act` checks need not be checked here.
    fn plan(&self, _order: &str, _: &Outlook, _: &mut Chance) -> Result<Vec<Planned>, OrderError> {
        Err(Refusal::new("these rules take no orders").into())
    }

    /// Whether more may follow from an order than its plan has.
    fn is_followed_up(&self, _order: &str, _: &Outlook) -> bool {
        false
    }

    /// The whole plan of such an order. This is the game as `planned` has left the `earlier` one.
    fn follow_up(
        &self,
        _order: &str,
        _earlier: (&dyn Ruleset, &Outlook),
        planned: Vec<Planned>,
        _: &Outlook,
        _: &mut Chance,
    ) -> Result<Vec<Planned>, Refusal> {
        Ok(planned)
    }

    /// Reads rolls of a player's own, as typed. `earlier` are those already in his ask.
    fn read_rolls(
        &self,
        _typed: &str,
        _refill: bool,
        _earlier: &[Roll],
    ) -> Result<Vec<Roll>, Refusal> {
        Err(Refusal::new("these rules make their own rolls"))
    }

    /// Gives each draw in an ask as many sides as its cup now has things.
    fn size_draws(&self, _: &mut [Roll]) {}

    /// The players whose cards from VASSAL are still in the decks, where another could draw them.
    fn yet_to_take_their_cards(&self) -> Vec<SeatId> {
        Vec::new()
    }

    /// Where cards of this deck or pile are discarded, if the scenario says.
    fn discard_pile(&self, _pile: &str) -> Option<&str> {
        None
    }

    /// Those that a player can choose without typing.
    fn named_rolls(&self) -> Vec<NamedRoll> {
        Vec::new()
    }

    /// Legal orders for the awaited seat: an overview, or all for the piece or place `about`.
    fn choices(&self, about: Option<&str>, _: &Outlook) -> Result<Vec<Choice>, OrderError>;

    /// What the awaited seat can do on the board with what it has in hand.
    fn handle(&self, _: &Selection, _: &Outlook) -> Result<Handling, OrderError> {
        Err(Refusal::new("choose an order from the list").into())
    }

    /// The legal order that comes nearest to what the awaited seat points at, with a piece selected.
    fn point(&self, _: &Selection, _: &Pointer, _: &Outlook) -> Result<Aim, OrderError> {
        Err(Refusal::new("choose an order from the list").into())
    }

    /// The orders that close the awaited decision for a player who sends with no more to say: the
    /// usual deployment, or just `done`. Never empty. Refuses only where he must choose for himself.
    fn closing_orders(&self, _: &Secrets, _: &mut Chance) -> Result<Vec<String>, Refusal> {
        Err(Refusal::new("give your orders first"))
    }

    /// A seat's standing orders, each as it would be typed, with its meaning.
    fn standing_orders(&self, _: SeatId) -> Vec<Choice> {
        Vec::new()
    }
}

/// The position, for one viewer.
pub trait Scenery {
    /// Has a copy that is only for showing give this result, such as a resignation, for the score's.
    fn declare(&mut self, _result: &Outcome) {}

    /// The game in words.
    fn describe(&self, _: &Outlook) -> Vec<Section>;

    /// The same for a program to read, as further members of `show --json`.
    fn listed(&self, _: &Outlook) -> Map<String, Value> {
        Map::new()
    }

    /// What a secret that the rules called for means, such as "counter 2 is the real Burglarii".
    fn describe_secret(&self, _label: &str, secret: &Secret) -> String {
        secret.value.to_string()
    }

    /// The labels of the only secrets that its pictures need, where old ones pile up.
    fn secrets_shown(&self) -> Option<Vec<String>> {
        None
    }

    /// What lies on the table, if the game has one, as this viewer sees it.
    fn scene(&self, _: &Outlook) -> Option<Scene> {
        None
    }

    /// The same for a page. What is on the easel from another position need not be drawn again.
    fn drawing(&self, outlook: &Outlook, easel: &mut Easel) -> Option<Drawing> {
        self.scene(outlook).map(|scene| scene.draw_on(easel))
    }

    /// The words that a page shows beside that drawing.
    fn beside_drawing(&self, outlook: &Outlook) -> Vec<Section> {
        self.describe(outlook)
    }

    /// Counters that could be brought into play.
    fn search_tray(&self, _: &Search, _: &Outlook) -> Tray {
        Tray::default()
    }
}

pub trait Bot {
    /// The bot's next orders for the awaited seat, legal in sequence. It is asked again until it
    /// gives none, and the closing orders follow. An idle bot speaks only where those would ask a
    /// player if he means to do nothing. A strong bot's budget is a count, and never a time.
    fn orders_at(&self, _: Level, _: &Secrets, _: &mut Chance) -> Vec<String> {
        Vec::new()
    }
}

/// A game in play.
pub trait Ruleset: Any + Rules + Orders + Scenery + Bot + Send + Sync {
    fn boxed(&self) -> Box<dyn Ruleset>;
}

impl<T: Rules + Orders + Scenery + Bot + Clone + Send + Sync + 'static> Ruleset for T {
    fn boxed(&self) -> Box<dyn Ruleset> {
        Box::new(self.clone())
    }
}

impl Clone for Box<dyn Ruleset> {
    fn clone(&self) -> Self {
        (**self).boxed()
    }
}
