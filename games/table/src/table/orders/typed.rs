//! Typed orders for pieces.

use std::collections::BTreeMap;

use pbem_ruleset::{Chance, OrderError, Planned, Refusal, prose};
use serde_json::json;

use super::Player;
use super::names::either_side;
use crate::table::rules::Act;
use crate::table::scenario::{Counter, Spot};
use crate::table::state::{Id, Look, Sealed, Seen};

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

pub fn act(act: Act) -> Planned {
    Planned::Act(json!(act))
}

fn seal(look: Look, at: Option<Spot>, was: Option<Id>) -> Planned {
    Planned::Seal(json!(Sealed { look, at, was }))
}

fn ids(pieces: &[Seen]) -> Vec<Id> {
    pieces.iter().map(|it| it.id).collect()
}

/// The text before this last word, if it ends with that.
fn without<'t>(text: &'t str, word: &str) -> Option<&'t str> {
    text.rsplit_once(' ')
        .filter(|(_, last)| last.eq_ignore_ascii_case(word))
        .map(|(rest, _)| rest.trim())
}

fn known<'s>(seen: &'s Seen) -> Result<(&'s Counter, Look), Refusal> {
    let known = seen.counter.zip(seen.look.clone());
    known.ok_or_else(|| Refusal::new(format!("p{} is concealed, and is not yours", seen.id)))
}

fn public_label(block: &Seen) -> Refusal {
    Refusal::new(format!(
        "everyone would read a label on p{}, though the piece is secret",
        block.id
    ))
    .hint("Keep the words in a sealed note, or reveal the piece first.")
}

/// A block's changes all look alike to the others.
fn reseal(seen: &Seen, look: Look, at: Option<Spot>) -> Vec<Planned> {
    vec![act(Act::Reseal { piece: seen.id, hidden: at.is_some() }), seal(look, at, None)]
}

fn change(
    pieces: &[Seen],
    change: impl Fn(&Counter, &mut Look) -> Result<(), Refusal>,
) -> Result<Vec<Planned>, Refusal> {
    let mut planned = Vec::new();
    for seen in pieces {
        let (counter, before) = known(seen)?;
        let mut look = before.clone();
        change(counter, &mut look)?;
        planned.extend(match seen.block {
            Some(_) => reseal(seen, look, seen.is_hidden().then_some(seen.spot)),
            None if look.faces != before.faces => {
                vec![act(Act::Face { piece: seen.id, faces: look.faces })]
            }
            None if look != before => vec![act(Act::Turn { piece: seen.id, facing: look.facing })],
            None => Vec::new(),
        });
    }
    Some(planned)
        .filter(|it| !it.is_empty())
        .ok_or_else(|| Refusal::new("that would change nothing"))
}

fn flip(counter: &Counter, look: &mut Look) -> Result<(), Refusal> {
    let (faces, face) =
        (counter.layers[counter.flips()].faces.len() as u8, &mut look.faces[counter.flips()]);
    *face = *face % faces + 1;
    Ok(())
}

fn set_face(typed: &str, counter: &Counter, look: &mut Look) -> Result<(), Refusal> {
    let is = |typed: &str, name: &str, number: usize| {
        typed.trim().eq_ignore_ascii_case(name) || typed.trim().parse() == Ok(number)
    };
    let named = typed.split_once(':').and_then(|(layer, face)| {
        Some((
            (0..counter.layers.len()).find(|&at| is(layer, &counter.layers[at].name, at + 1))?,
            face,
        ))
    });
    let (place, typed) = named.unwrap_or((counter.flips(), typed));
    let (layer, faces) = (&counter.layers[place], 1..=counter.layers[place].faces.len() as u8);
    let numbered = typed.trim().parse().ok().filter(|face| faces.contains(face));
    let face = numbered.or(faces.clone().find(|&it| is(typed, &layer.face_name(it), it.into())));
    look.faces[place] = face.ok_or_else(|| {
        Refusal::new(format!("{} has no face `{typed:.64}`", counter.name)).hint(format!(
            "It has {}.",
            prose::list(faces.map(|it| format!("{it} ({})", layer.face_name(it))))
        ))
    })?;
    Ok(())
}

impl Player<'_> {
    pub fn plan(&self, order: &str, chance: &mut Chance) -> Result<Vec<Planned>, OrderError> {
        if order.len() > LONGEST_ORDER {
            return Err(Refusal::new("an order is at most 10,000 bytes long").into());
        }
        let order = order.split_whitespace().collect::<Vec<_>>().join(" ");
        let (verb, rest) = order.split_once(' ').unwrap_or((&order, ""));
        let verb = verb.to_lowercase();
        let each = |act: &dyn Fn(Id) -> Act, typed| {
            Ok(ids(&self.pieces(typed)?).into_iter().map(act).map(self::act).collect())
        };
        let planned = match verb.as_str() {
            _ if rest.is_empty() => None,
            "move" => either_side(rest, " to ", |pieces, place| {
                self.shift(self.pieces(pieces)?, self.place(place)?)
            }),
            "flip" => Some(self.pieces(rest).and_then(|pieces| change(&pieces, flip))),
            "face" => either_side(rest, " to ", |pieces, face| {
                change(&self.pieces(pieces)?, |it, look| set_face(face, it, look))
            }),
            "turn" => self.turn(rest),
            "label" => {
                let label = |pieces, text: &str| {
                    let is_secret = |it: &Seen| it.block.is_some() && self.may_touch(it);
                    match self.pieces(pieces)?.into_iter().find(is_secret) {
                        Some(block) if !text.is_empty() => Err(public_label(&block)),
                        _ => each(&|piece| Act::Label { piece, text: text.to_owned() }, pieces),
                    }
                };
                either_side(rest, " as ", label).or_else(|| Some(label(rest, "")))
            }
            "clone" => Some(each(&|piece| Act::Clone { piece }, rest)),
            "remove" => {
                Some(self.pieces(rest).map(|it| vec![act(Act::Remove { pieces: ids(&it) })]))
            }
            "reveal" => {
                Some(self.pieces(rest).map(|it| vec![act(Act::Reveal { pieces: ids(&it) })]))
            }
            "conceal" | "hide" => {
                Some(self.pieces(rest).and_then(|it| self.conceal(it, verb == "hide", chance)))
            }
            "place" => self.take_from_tray(rest),
            _ => self.plan_cards(&verb, rest),
        };
        let Some(planned) = planned else {
            let mut forms = FORMS.iter().chain(&super::cards::FORMS).map(|it| it.0);
            let hint = match forms.find(|form| form.split(' ').next() == Some(&verb)) {
                Some(form) => format!("Write it as: {form}"),
                None => format!(
                    "An order starts with {}. Words for the others go in a comment.",
                    prose::either(FORMS.iter().filter_map(|it| it.0.split(' ').next()))
                ),
            };
            return Err(OrderError::Syntax(Refusal::new(format!("`{order:.80}`")).hint(hint)));
        };
        Ok(planned?)
    }

    fn shift(&self, pieces: Vec<Seen>, to: Spot) -> Result<Vec<Planned>, Refusal> {
        let (hidden, public): (Vec<_>, Vec<_>) = pieces.into_iter().partition(Seen::is_hidden);
        let mut planned = Vec::from_iter(
            (!public.is_empty()).then(|| act(Act::Move { pieces: ids(&public), to })),
        );
        for seen in &hidden {
            planned.extend(reseal(seen, known(seen)?.1, Some(to)));
        }
        Ok(planned)
    }

    fn turn(&self, typed: &str) -> Option<Result<Vec<Planned>, Refusal>> {
        let by_steps = [("right", 1), ("left", -1)]
            .into_iter()
            .find_map(|(word, way)| Some((without(typed, word)?, way)));
        if let Some((pieces, way)) = by_steps {
            let step = |counter: &Counter, look: &mut Look| {
                let facings = counter.facings.filter(|&it| it > 1).unwrap_or(12);
                look.facing =
                    ((look.facing * facings + 180) / 360 + way).rem_euclid(facings) * 360 / facings;
                Ok(())
            };
            return Some(self.pieces(pieces).and_then(|pieces| change(&pieces, step)));
        }
        let (pieces, degrees) = typed.rsplit_once(' ')?;
        let (pieces, degrees) = (without(pieces, "to")?, degrees.parse::<i32>().ok()?);
        let set = |_: &Counter, look: &mut Look| {
            look.facing = degrees.rem_euclid(360);
            Ok(())
        };
        Some(self.pieces(pieces).and_then(|pieces| change(&pieces, set)))
    }

    /// The first counter with the back that these all have, unless that would say which one it is.
    fn common_back(&self, counters: &[usize]) -> Option<usize> {
        let scenario = &self.table.scenario;
        let back = &scenario.counter(*counters.first()?).back;
        let mut alike = (1..).zip(&scenario.counters).filter(|(_, it)| it.back == *back);
        let (number, first) = alike.next()?;
        let is_shared =
            back.is_some() && counters.iter().all(|&it| scenario.counter(it).back == *back);
        (is_shared && alike.any(|(_, other)| other.name != first.name)).then_some(number)
    }

    fn conceal(
        &self,
        pieces: Vec<Seen>,
        hidden: bool,
        chance: &mut Chance,
    ) -> Result<Vec<Planned>, Refusal> {
        let (mut planned, mut stacks) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
        for seen in &pieces {
            let (look, at) = (known(seen)?.1, (hidden || seen.is_hidden()).then_some(seen.spot));
            match seen.block {
                Some(_) => planned.extend(reseal(seen, look, at)),
                None => stacks
                    .entry((!hidden).then_some(seen.spot))
                    .or_default()
                    .push((seen.id, look, at)),
            }
        }
        for mut stack in stacks.into_values() {
            let back = self
                .common_back(&Vec::from_iter(stack.iter().map(|it| it.1.counter)))
                .filter(|_| !hidden);
            planned.push(act(Act::Conceal {
                pieces: stack.iter().map(|it| it.0).collect(),
                hidden,
                back,
            }));
            while !stack.is_empty() {
                let (id, look, at) = stack.swap_remove(chance.below(stack.len()));
                planned.push(seal(look, at, Some(id)));
            }
        }
        Ok(planned)
    }

    fn take_from_tray(&self, typed: &str) -> Option<Result<Vec<Planned>, Refusal>> {
        let (concealed, hidden) = (without(typed, "concealed"), without(typed, "hidden"));
        either_side(concealed.or(hidden).unwrap_or(typed), " at ", |counter, place| {
            let (counter, to) = (self.counter(counter)?, self.place(place)?);
            let look = self.table.new_look(counter);
            Ok(match (concealed, hidden) {
                (None, None) => vec![act(Act::Place { counter, to })],
                (Some(_), _) => vec![
                    act(Act::Enter { to: Some(to), back: self.common_back(&[counter]) }),
                    seal(look, None, None),
                ],
                _ => vec![act(Act::Enter { to: None, back: None }), seal(look, Some(to), None)],
            })
        })
    }
}
