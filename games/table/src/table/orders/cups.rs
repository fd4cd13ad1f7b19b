//! Drawing pieces from a cup: by a die, or in secret by tokens that are shuffled and dealt.

use pbem_ruleset::rolls::{COMMENT, Roll};
use pbem_ruleset::{PileView, Planned, Refusal};
use serde_json::json;

use super::{Plan, Player};
use crate::table::scenario::Spot;
use crate::table::state::Table;

const MOST_DRAWN: usize = 100;

impl Table {
    /// The name of a cup that has pieces, as a roll. The engine gives it its sides.
    pub(super) fn read_draw(&self, typed: &str) -> Option<Roll> {
        let (name, purpose) = typed.split_once(COMMENT).unwrap_or((typed, ""));
        let cup = self.cups().into_keys().find(|cup| cup.eq_ignore_ascii_case(name.trim()))?;
        let purpose = if purpose.is_empty() { cup } else { purpose }.chars().take(1000).collect();
        Some(Roll { purpose, count: 1, cup: Some(cup.to_owned()), ..Roll::default() })
    }
}

impl Player<'_> {
    /// A pile or cup that the scenario has a place for, or that has something in it.
    pub(super) fn pile_named(&self, typed: &str) -> Option<String> {
        let piles = self.outlook.piles.iter().filter(|it| it.owner.is_none()).map(|it| &*it.name);
        let names = self.table.scenario.piles.keys().map(String::as_str).chain(piles);
        names
            .chain(self.table.cups().into_keys())
            .find(|it| it.eq_ignore_ascii_case(typed))
            .map(str::to_owned)
    }

    /// Where a piece from the tray will come out of a cup.
    pub(super) fn cup_spot(&self, cup: &str) -> Spot {
        let table = self.table;
        let like_the_rest = || Some(table.now.pieces[table.in_cup(cup).first()?].spot);
        let [x, y] = table.scenario.maps[0].size.map(|it| it / 2);
        table.scenario.pile_spot(cup).or_else(like_the_rest).unwrap_or(Spot(1, x, y))
    }

    /// `None` unless the draw needs a die, or a shuffle first.
    pub(super) fn draw_pieces(&self, typed: &str, count: usize, secretly: bool) -> Option<Plan> {
        let cup = self.pile_named(typed)?;
        let (now, pieces) = (&self.table.now, self.table.in_cup(&cup).len());
        let pile = self.outlook.piles.iter().find(|it| it.name == cup && !it.cards.is_empty());
        // Whoever has put a token back knows where it lies.
        let has_tokens =
            now.cards.ties.values().any(|id| now.pieces[id].cup.as_ref() == Some(&cup));
        let is_known = |pile: &PileView| {
            !pile.is_shuffling
                && pile.cards.iter().any(|it| now.cards.each.contains_key(&it.number))
        };
        if pieces == 0 && !(has_tokens && pile.is_some_and(is_known)) {
            return None;
        }
        if pile.is_none() && !secretly {
            return Some(match (1..=pieces.min(MOST_DRAWN)).contains(&count) {
                true => Ok(vec![Planned::Roll(cup); count]),
                false => Err(Refusal::new(format!(
                    "{count} cannot be drawn from {cup}, which has {pieces}"
                ))),
            });
        }
        let blank = &self.table.now.cards.blank;
        if blank.len() < pieces {
            let refusal = Refusal::new(format!(
                "a secret draw needs a blank token for each of the {pieces} pieces, and the game has {}",
                blank.len()
            ));
            return Some(Err(
                refusal.hint("A scenario reserves them as the `aside` deck `blank-tokens`.")
            ));
        }
        let tokens = Vec::from_iter(blank.iter().take(pieces).map(|card| format!("#{card}")));
        let mixed = json!({"what": "shuffle", "pile": cup, "with": [], "cards": tokens});
        let drawn = json!({"what": "deal", "from": cup, "count": count, "to": null});
        Some(Ok([mixed, drawn].map(Planned::Cards).into()))
    }
}
