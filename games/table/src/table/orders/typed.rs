//! Reading a typed order.

use pbem_ruleset::{Chance, OrderError, Planned, Refusal, prose};
use serde_json::{Value, json};

use super::consent::Wishes;
use super::names::either_side;
use super::{Plan, Player};
use crate::table::rules::Act;
use crate::table::state::{Id, Seen};

const LONGEST_ORDER: usize = 10_000;

pub const FORMS: [(&str, &str); 11] = [
    ("move PIECES to PLACE", "PIECES are like `8th Army, p12` or `all at Metz`"),
    ("flip PIECES", "show the next face or step"),
    ("face PIECES to FACE", "show any face; `LAYER: FACE` for another layer"),
    ("turn PIECES right", "or `left`, or `to 60` in degrees"),
    ("label PIECES as TEXT", "with no `as`, take the label off"),
    ("clone PIECES", "make another like it"),
    ("remove PIECES", "take off the table"),
    ("place COUNTER at PLACE", "from the tray; add `concealed` or `hidden`"),
    ("conceal PIECES", "seal the face, and leave the place public"),
    ("hide PIECES", "seal the place too"),
    ("reveal PIECES", "show everyone, with its history"),
];

pub const FORMS_OF_REVISION_2: [(&str, &str); 11] = [
    ("unhide PIECES", "show the others where it is, as a block"),
    ("show PIECES to SEAT", "let that player alone see a block, or a card"),
    ("raise PIECES", "to the top of the stack"),
    ("lower PIECES", "to the bottom of the stack"),
    ("set NAME of PIECES to VALUE", "with no `of`, one of the table's values"),
    ("add NUMBER to NAME of PIECES", "likewise; the number may be negative"),
    ("put PIECES in CUP", "to be drawn blind"),
    ("draw CUP", "by a die; add a number for more, or `secretly`"),
    ("mark TEXT", "head what follows, as in `mark Turn 3, Moslem`"),
    ("role SIDE for BID", "take a side, if your seat has none; the bid may be left out"),
    ("table NAME DICE: 2 rain, 5 mud, clear", "add a table of results, each up to that total"),
];

pub fn act(act: Act) -> Planned {
    Planned::Act(json!(act))
}

pub fn ids(pieces: &[Seen]) -> Vec<Id> {
    pieces.iter().map(|it| it.id).collect()
}

/// The text before these last words, if it ends with them.
pub fn without<'t>(text: &'t str, words: &str) -> Option<&'t str> {
    let (rest, last) = text.split_at_checked(text.len().checked_sub(words.len())?)?;
    (last.eq_ignore_ascii_case(words) && rest.ends_with(' ')).then(|| rest.trim())
}

/// Has each run of acts signed as one, with their seals after it.
fn as_one(planned: Vec<Planned>) -> Vec<Planned> {
    fn close(acts: &mut Vec<Value>, seals: &mut Vec<Planned>, into: &mut Vec<Planned>) {
        let acts = std::mem::take(acts);
        into.extend(match acts.len() {
            0 | 1 => acts.into_iter().next().map(Planned::Act),
            _ => Some(Planned::Act(json!({"do": "order", "acts": acts}))),
        });
        into.append(seals);
    }
    let (mut acts, mut seals, mut whole) = (Vec::new(), Vec::new(), Vec::new());
    for event in planned {
        match event {
            Planned::Act(act) if act["do"] != "order" => acts.push(act),
            Planned::Seal(_) => seals.push(event),
            _ => {
                close(&mut acts, &mut seals, &mut whole);
                whole.push(event);
            }
        }
    }
    close(&mut acts, &mut seals, &mut whole);
    whole
}

impl Player<'_> {
    pub fn plan(&self, order: &str, chance: &mut Chance) -> Result<Vec<Planned>, OrderError> {
        if order.len() > LONGEST_ORDER {
            return Err(Refusal::new("an order is at most 10,000 bytes long").into());
        }
        let (order, wishes) = Wishes::read(order);
        let (verb, rest) = order.split_once(' ').unwrap_or((&order, ""));
        let verb = verb.to_lowercase();
        if matches!(&*verb, "use" | "press") && !rest.is_empty() {
            return Ok(self.plan_command(&verb, rest, &wishes, chance)?);
        }
        let planned = match self.plan_pieces(&verb, rest, chance) {
            _ if rest.is_empty() => None,
            Some(Err(refusal)) => self.plan_laid_card(&verb, rest).or(Some(Err(refusal))),
            None => self.plan_records(&verb, rest).or_else(|| self.plan_cards(&verb, rest)),
            planned => planned,
        };
        let planned = planned.ok_or_else(|| not_an_order(&order, &verb))??;
        Ok(if self.table.revision == 1 { planned } else { as_one(planned) })
    }

    fn plan_pieces(&self, verb: &str, rest: &str, chance: &mut Chance) -> Option<Plan> {
        let with = |plan: &mut dyn FnMut(Vec<Seen>) -> Plan| Some(self.pieces(rest).and_then(plan));
        match verb {
            "move" => {
                let read = either_side(rest, " to ", |pieces, to| {
                    Ok((self.pieces(pieces)?, self.goal(to)?))
                })?;
                Some(read.and_then(|(pieces, goal)| self.shift(pieces, goal, chance)))
            }
            "flip" => with(&mut |pieces| self.flip(&pieces)),
            "face" => {
                either_side(rest, " to ", |pieces, face| self.face(&self.pieces(pieces)?, face))
            }
            "turn" => self.turn(rest),
            "label" => {
                let label = |pieces: &str, text: &str| self.label(&self.pieces(pieces)?, text);
                either_side(rest, " as ", label)
                    .or_else(|| Some(label(without(rest, "as").unwrap_or(rest), "")))
            }
            "clone" => with(&mut |pieces| {
                Ok(pieces.iter().map(|it| act(Act::Clone { piece: it.id })).collect())
            }),
            "remove" => with(&mut |pieces| Ok(vec![act(Act::Remove { pieces: ids(&pieces) })])),
            "raise" | "lower" => with(&mut |pieces| self.restack(&pieces, verb == "raise")),
            "conceal" | "hide" => {
                with(&mut |pieces| self.conceal(&pieces, verb == "hide", None, chance))
            }
            "unhide" => with(&mut |pieces| self.unhide(&pieces)),
            "reveal" => with(&mut |pieces| Ok(self.reveal(&pieces))),
            "show" => either_side(rest, " to ", |shown, seat| self.show(shown, seat)),
            "place" => self.take_from_tray(rest),
            _ => None,
        }
    }
}

fn not_an_order(order: &str, verb: &str) -> OrderError {
    let forms = FORMS.iter().chain(&super::cards::FORMS).chain(&FORMS_OF_REVISION_2);
    let forms = forms.chain(&super::commands::FORMS).map(|it| it.0);
    let forms = Vec::from_iter(forms.filter(|form| form.split(' ').next() == Some(verb)));
    let hint = match forms.is_empty() {
        false => format!("Write it as: {}", forms.join(", or ")),
        true => format!(
            "An order starts with {}. Words for the others go in a comment.",
            prose::either(FORMS.iter().filter_map(|it| it.0.split(' ').next()))
        ),
    };
    OrderError::Syntax(Refusal::new(format!("`{order:.80}`")).hint(hint))
}
