//! Several acts that are one step, and how the story tells those that a module made.

use pbem_ruleset::{Line, Refusal, SeatId, Story, data};

use super::acts::{Act, CardChange, Order};
use crate::table::scenario::{MOST_PIECES, check_text, values};
use crate::table::state::{Id, Table, some_of};

/// In bytes.
pub const LONGEST_REPORT: usize = 20_000;

/// A report is the signer's own words, so what he might wish to pass over is told beside it.
enum Telling {
    InFull,
    /// A module's bookkeeping on a piece that may be another side's.
    ByName(Id),
    OnRequest,
}

fn check(Order { acts, command, piece, report, by_hand }: &Order) -> Result<(), Refusal> {
    data::within("the number of acts in one order", acts.len(), 0..=MOST_PIECES)?;
    data::within("the length in bytes of a report", report.len(), 0..=LONGEST_REPORT)?;
    data::within("`by_hand`", by_hand.unwrap_or(0), 0..=acts.len()).and(check_text(command))?;
    let is_well_formed = match (command.is_empty(), by_hand) {
        (true, None) => !acts.is_empty() && piece.is_none() && report.is_empty(),
        (true, Some(_)) => piece.is_none() && !(acts.is_empty() && report.is_empty()),
        (false, by_hand) => by_hand.is_none(),
    };
    if acts.iter().any(|act| matches!(act, Act::Order(_))) {
        Err(Refusal::new("an order cannot hold another"))
    } else if acts.iter().rev().skip(1).any(|act| matches!(act, Act::Reveal { .. })) {
        Err(Refusal::new("nothing follows a `reveal` in its order"))
    } else if !is_well_formed {
        Err(Refusal::new("an order has a `command`, or `by_hand`, or else acts and nothing more"))
    } else {
        Ok(())
    }
}

impl Table {
    pub(super) fn play_order(
        &mut self,
        by: SeatId,
        order: Order,
        story: &mut Story,
    ) -> Result<(), Refusal> {
        check(&order)?;
        let Order { mut acts, command, piece, report, by_hand } = order;
        let own = by_hand.unwrap_or(if command.is_empty() { acts.len() } else { 0 });
        let (of_module, mut subjects) = (acts.split_off(own), Vec::from_iter(piece));
        for act in acts {
            subjects.extend(act.pieces());
            self.play(by, act, story)?;
        }
        if !story.is_told() {
            return of_module.into_iter().try_for_each(|act| self.play_for_module(by, act, story));
        }
        let subject = piece.and_then(|id| self.in_sight(id)).map(|it| {
            let is_at_a_place = self.scenario.map(it.spot).own_name(it.spot.point()).is_some();
            match is_at_a_place && it.counter.is_some_and(|it| it.unseen) {
                true => format!(" at {}", self.scenario.place_name(it.spot)),
                false => format!(" on {}", it.name()),
            }
        });
        let (mut plain, mut rest, mut marked) = (Story::told(), Story::told(), Vec::new());
        for act in of_module {
            let telling = self.telling(by, &act, &subjects);
            if let Telling::ByName(id) = telling {
                marked.extend(
                    self.in_sight(id).map(|it| it.name()).filter(|it| marked.last() != Some(it)),
                );
            }
            let is_bookkeeping = self.is_bookkeeping(&act);
            let story = match telling {
                Telling::InFull => &mut plain,
                _ if is_bookkeeping => &mut Story::untold(),
                _ => &mut rest,
            };
            self.play_for_module(by, act, story)?;
        }
        let (rest, units): (Vec<_>, Vec<_>) =
            rest.into_lines().into_iter().map(|it| (it.text, it.units)).unzip();
        let detail = Some(rest.join(" ")).filter(|it| !it.is_empty());
        let name = self.name_of(by);
        let heading = match &*command {
            "" if report.is_empty() => {
                detail.as_ref().map(|_| format!("{name}'s module does more."))
            }
            "" => Some(format!("{name}'s module reports:")),
            _ => Some(format!("{name} uses \"{command}\"{}.", subject.unwrap_or_default())),
        };
        if let Some(heading) = heading {
            story.tell(|| Line {
                detail,
                units: units.concat(),
                ..Line::new(heading).quoting(&report)
            });
        }
        plain.into_lines().into_iter().for_each(|line| story.tell(|| line));
        if !marked.is_empty() {
            story.tell(|| format!("The module's own marks change on {}.", some_of(marked)));
        }
        Ok(())
    }

    fn play_for_module(&mut self, by: SeatId, act: Act, story: &mut Story) -> Result<(), Refusal> {
        match act {
            Act::Move { pieces, to } => self.shift(&pieces, to, true, story),
            act => self.play(by, act, story),
        }
    }

    /// Whether it changes only what players are not shown, or a look that the module works out.
    fn is_bookkeeping(&self, act: &Act) -> bool {
        match act {
            Act::Set { values, .. } => values.keys().all(|it| values::is_inner(it)),
            Act::Card(CardChange { to: None, facing: None, faces: None, values, .. }) => {
                values.keys().all(|it| values::is_inner(it))
            }
            Act::Face { piece, faces } => self.in_sight(*piece).is_some_and(|seen| {
                let layers = seen.counter.into_iter().flat_map(|it| &it.layers);
                let was = seen.piece.iter().flat_map(|it| &it.look.faces);
                layers.zip(was.zip(faces)).all(|(layer, (was, now))| layer.scripted || was == now)
            }),
            _ => false,
        }
    }

    fn telling(&self, by: SeatId, act: &Act, subjects: &[Id]) -> Telling {
        let role = self.role_of(self.side_of(by));
        let may_be_anothers = |&id: &Id| {
            self.in_sight(id).and_then(|it| it.counter).is_some_and(|it| match &*it.side {
                "" => !it.unseen && !subjects.contains(&id),
                side => side != role,
            })
        };
        match act {
            Act::Remove { .. }
            | Act::Set { piece: None, .. }
            | Act::Table { .. }
            | Act::Mark { .. }
            | Act::Role { .. } => Telling::InFull,
            _ if !act.pieces().iter().any(may_be_anothers) => Telling::OnRequest,
            _ if self.is_bookkeeping(act) => Telling::ByName(act.pieces()[0]),
            _ => Telling::InFull,
        }
    }
}

impl Act {
    /// The pieces that it changes.
    fn pieces(&self) -> &[Id] {
        match self {
            Self::Move { pieces, .. }
            | Self::Remove { pieces }
            | Self::Conceal { pieces, .. }
            | Self::Cup { pieces, .. } => pieces,
            Self::Face { piece, .. }
            | Self::Turn { piece, .. }
            | Self::Label { piece, .. }
            | Self::Set { piece: Some(piece), .. } => std::slice::from_ref(piece),
            _ => &[],
        }
    }
}
