//! No command tells the other side a secret unless its player has agreed to that.

use pbem_ruleset::{Advice, Chance, Lack, Refusal, advice, prose};

use super::enacting::{Heading, changed_values};
use super::typed::without;
use super::{Plan, Player};
use crate::table::scenario::stage::{Cover, Lies, Outcome, Sight, Stage, Thing, Unit};
use crate::table::scenario::values::is_inner;
use crate::table::state::some_of;

const PASSED_OVER: &str = "(It passed over any secrets that are not this player's.)";

/// The orders that a module may answer as it would a drag.
pub const MOVES: [&str; 9] =
    ["move", "place", "put", "play", "discard", "draw", "deal", "take", "turn-up"];

pub fn verb_of(order: &str) -> String {
    order.split(' ').next().unwrap_or_default().to_lowercase()
}

/// What a player may add to an order.
#[derive(Default)]
pub struct Wishes {
    /// That it may tell a secret.
    pub agrees: bool,
    /// That the module is to do nothing about it.
    pub is_by_hand: bool,
    pub answers: Vec<String>,
}

impl Wishes {
    /// With the order that is left, which has single spaces.
    pub fn read(typed: &str) -> (String, Self) {
        let typed = Vec::from_iter(typed.split_whitespace()).join(" ");
        let agreed = without(&typed, "--agree");
        let (mut order, mut wishes) =
            (agreed.unwrap_or(&typed), Self { agrees: agreed.is_some(), ..Self::default() });
        let verb = verb_of(order);
        if MOVES.contains(&&*verb) {
            wishes.is_by_hand = without(order, "by hand").inspect(|rest| order = rest).is_some();
        }
        let sign = if MOVES.contains(&&*verb) { " =" } else { "=" };
        if let Some((rest, answers)) =
            order.split_once(sign).filter(|_| sign != "=" || matches!(&*verb, "use" | "press"))
        {
            (order, wishes.answers) =
                (rest.trim(), answers.split(" =").map(|it| it.trim().to_owned()).collect());
        }
        (order.to_owned(), wishes)
    }
}

/// Whether anyone else could tell that this has become that.
fn is_seen(was: &Thing, now: &Thing) -> bool {
    let is_moved =
        was.lies != now.lies && (was.cover != Cover::Hidden || !matches!(now.lies, Lies::At(_)));
    match was.sight == Sight::Mine && !was.is_card {
        true => is_moved || was.cover != now.cover,
        false => was != now,
    }
}

impl Player<'_> {
    /// `subjects` are the things that the player has himself chosen.
    pub(super) fn enact_with_consent(
        &self,
        (before, after, mut outcome): (&Stage, &Stage, Outcome),
        subjects: &[usize],
        mut heading: Heading,
        wishes: &Wishes,
        chance: &mut Chance,
    ) -> Plan {
        let pairs = || before.things.iter().zip(&after.things);
        let changed =
            pairs().enumerate().filter(|(_, (was, now))| was.sight == Sight::Mine && was != now);
        outcome.examined.extend(changed.filter(|it| !it.1.0.is_card).map(|it| it.0));
        // Which other blocks it came to may itself have followed from a secret.
        let is_public = !outcome.report.is_empty()
            || !outcome.rolls.is_empty()
            || !outcome.shuffles.is_empty()
            || outcome.mark.is_some()
            || outcome.examined.iter().any(|at| !subjects.contains(at))
            || after.things[before.things.len()..].iter().any(|it| it.lies != Lies::Gone)
            || !changed_values(&before.values, &after.values).is_empty()
            || pairs().any(|(was, now)| is_seen(was, now));
        match (outcome.examined.is_empty(), is_public) {
            (false, false) => heading = Heading::ByHand,
            (false, true) if !wishes.agrees => {
                let question = self.ask_consent(before, after, &outcome, &heading);
                // To sort one's hand, say, signs nothing.
                let planned = self.enact_from(before, after, &outcome, heading, chance);
                return planned.ok().filter(Vec::is_empty).ok_or(question);
            }
            _ if outcome.has_passed_over && matches!(heading, Heading::Command(..)) => {
                outcome.report.push(PASSED_OVER.to_owned())
            }
            _ => {}
        }
        self.enact_from(before, after, &outcome, heading, chance)
    }

    fn name_of_thing(&self, thing: &Thing) -> Option<String> {
        match thing.unit {
            Unit::Piece(id) => Some(self.table.seen(id, self.outlook)?.name()),
            Unit::Card(number) => self.all_cards().find(|it| it.1.number == number)?.1.name.clone(),
            Unit::New => None,
        }
    }

    fn ask_consent(
        &self,
        before: &Stage,
        after: &Stage,
        outcome: &Outcome,
        heading: &Heading,
    ) -> Refusal {
        let named = |fits: &dyn Fn(usize, &Thing, &Thing) -> bool| {
            let pairs = before.things.iter().zip(&after.things).enumerate();
            let those = pairs.filter(|&(at, (was, now))| fits(at, was, now));
            Some(Vec::from_iter(those.filter_map(|it| self.name_of_thing(it.1.0))))
                .filter(|it| !it.is_empty())
                .map(some_of)
        };
        let is_shown = |was: &Thing, now: &Thing| {
            was.sight == Sight::Mine
                && now.cover == Cover::Open
                && matches!(now.lies, Lies::At(_) | Lies::InPile(_))
        };
        let values = changed_values(&before.values, &after.values)
            .into_iter()
            .map(|(name, it)| format!("{name} to \"{it}\""));
        let values = Some(Vec::from_iter(values)).filter(|it| !it.is_empty());
        let placed =
            after.things[before.things.len()..].iter().filter(|it| it.lies != Lies::Gone).count();
        let is_marked = |(was, now): &(&Thing, &Thing)| {
            was.is_card && was.sight == Sight::Mine && !is_shown(was, now)
        };
        let marks = before
            .things
            .iter()
            .zip(&after.things)
            .filter(is_marked)
            .flat_map(|(was, now)| changed_values(&was.values, &now.values));
        let marks = Vec::from_iter(
            marks.filter(|it| !is_inner(&it.0)).map(|(name, it)| format!("{name} \"{it}\"")),
        );
        let more = [
            (!marks.is_empty())
                .then(|| format!(" It writes on a card, for all to read: {}.", some_of(marks))),
            named(&|_, was, now| is_seen(was, now) && !is_shown(was, now))
                .map(|it| format!(" It moves or changes {it}.")),
            (placed > 0).then(|| format!(" It places {}.", prose::count(placed, "piece"))),
            values.map(|it| format!(" It sets {}.", some_of(it))),
        ];
        let more: String = more.into_iter().flatten().collect();
        let (what, otherwise) = match heading {
            Heading::Command(name, _) => (format!("\"{name}\""), ""),
            _ => (
                "what the module does after that move".to_owned(),
                " Or add `by hand`, to move without it.",
            ),
        };
        let shown = named(&|_, was, now| is_shown(was, now));
        let read = named(&|at, was, now| outcome.examined.contains(&at) && !is_shown(was, now));
        // Once all that it has read is shown, the rest of what it does can tell nothing more.
        let deeds = match (shown, read) {
            (Some(shown), None) => format!("shows the others {shown}."),
            (shown, read) => format!(
                "reads what only you know of {}, and the others would see what it does.{}{more}",
                read.unwrap_or("your cards".to_owned()),
                shown.map(|it| format!(" It shows them {it}.")).unwrap_or_default()
            ),
        };
        let report = Some(outcome.report.join(" / ")).filter(|it| !it.is_empty());
        let report = report
            .map(|it| format!(" It reports: \"{:.2000}\".", it.trim_end_matches('.')))
            .unwrap_or_default();
        let lack = Lack::Consent { can_do_without: !otherwise.is_empty() };
        Refusal::new(format!("{what} {deeds}{report}")).hint(advice!(
            "To let them, add `--agree`.",
            otherwise,
            Advice::lacking(lack)
        ))
    }
}
