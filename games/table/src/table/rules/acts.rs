//! What a player can sign at the table.

use pbem_ruleset::{Line, Refusal, SeatId, Story, prose};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::table::scenario::{CounterId, Definition, Spot, Values};
use crate::table::state::{Id, Table, is_default, some_of};

#[derive(Clone, Serialize, Deserialize)]
#[serde(tag = "do", rename_all = "lowercase", deny_unknown_fields)]
pub enum Act {
    Move {
        pieces: Vec<Id>,
        to: Spot,
    },
    Face {
        piece: Id,
        faces: Vec<u8>,
    },
    Turn {
        piece: Id,
        facing: i32,
    },
    Label {
        piece: Id,
        text: String,
    },
    Clone {
        piece: Id,
    },
    Remove {
        pieces: Vec<Id>,
    },
    Place {
        counter: CounterId,
        to: Spot,
        #[serde(default, skip_serializing_if = "is_default")]
        tag: String,
    },
    Conceal {
        pieces: Vec<Id>,
        hidden: bool,
        #[serde(skip_serializing_if = "Option::is_none")]
        back: Option<CounterId>,
    },
    /// A new block, from the tray.
    Enter {
        #[serde(skip_serializing_if = "Option::is_none")]
        to: Option<Spot>,
        #[serde(skip_serializing_if = "Option::is_none")]
        back: Option<CounterId>,
    },
    Reseal {
        piece: Id,
        hidden: bool,
    },
    Reveal {
        pieces: Vec<Id>,
    },
    /// A hidden piece comes into sight as a block.
    Appear {
        piece: Id,
        to: Spot,
        #[serde(skip_serializing_if = "Option::is_none")]
        back: Option<CounterId>,
    },
    /// They take one another's heights, from the bottom up.
    Stack {
        pieces: Vec<Id>,
    },
    Cup {
        pieces: Vec<Id>,
        cup: String,
    },
    /// With no piece, the table's.
    Set {
        #[serde(skip_serializing_if = "Option::is_none")]
        piece: Option<Id>,
        values: Values,
    },
    Card(CardChange),
    Define {
        counter: Value,
    },
    Table {
        name: String,
        table: Value,
    },
    Mark {
        text: String,
    },
    Role {
        role: String,
        bid: String,
    },
    Order(Order),
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CardChange {
    pub card: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to: Option<Spot>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub facing: Option<i32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub faces: Option<Vec<u8>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub values: Values,
}

/// Several acts that are one step.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Order {
    pub acts: Vec<Act>,
    /// The module's command that made them, the piece that it was given to, and what it reported.
    #[serde(default, skip_serializing_if = "is_default")]
    pub command: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub piece: Option<Id>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub report: String,
    /// With no command, how many of the acts are the player's own. A module made the rest, and any report.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub by_hand: Option<usize>,
}

impl Act {
    fn is_of_revision_1(&self) -> bool {
        match self {
            Self::Place { tag, .. } => tag.is_empty(),
            Self::Move { .. }
            | Self::Face { .. }
            | Self::Turn { .. }
            | Self::Label { .. }
            | Self::Clone { .. }
            | Self::Remove { .. }
            | Self::Conceal { .. }
            | Self::Enter { .. }
            | Self::Reseal { .. }
            | Self::Reveal { .. } => true,
            _ => false,
        }
    }
}

pub fn units(ids: &[Id]) -> impl Iterator<Item = String> {
    ids.iter().map(|id| format!("p{id}"))
}

impl Table {
    pub fn play(&mut self, by: SeatId, act: Act, story: &mut Story) -> Result<(), Refusal> {
        if !act.is_of_revision_1() {
            self.check_revision_2("such acts")?;
        }
        if std::mem::replace(&mut self.now.last_by, by) != by {
            self.now.trails.remove(&by);
        }
        match act {
            Act::Move { pieces, to } => self.shift(&pieces, to, false, story),
            Act::Face { piece, faces } => self.show_faces(piece, faces, story),
            Act::Turn { piece, facing } => self.turn(piece, facing, story),
            Act::Label { piece, text } => self.label(piece, text, story),
            Act::Clone { piece } => self.copy(piece, story),
            Act::Remove { pieces } => self.remove(&pieces, story),
            Act::Place { counter, to, tag } => self.place(counter, to, tag, story),
            Act::Conceal { pieces, hidden, back } => self.conceal(&pieces, hidden, back, story),
            Act::Enter { to, back } => self.enter(to, back, story),
            Act::Reseal { piece, hidden } => self.reseal(piece, hidden, story),
            Act::Reveal { pieces } => self.call_for_reveals(&pieces),
            Act::Appear { piece, to, back } => self.appear(piece, to, back, story),
            Act::Stack { pieces } => self.restack(&pieces, story),
            Act::Cup { pieces, cup } => self.put_in_cup(&pieces, cup, story),
            Act::Set { piece: Some(piece), values } => self.set_on_piece(piece, &values, story),
            Act::Set { piece: None, values } => self.set_on_table(&values, story),
            Act::Card(change) => self.change_card(change, story),
            Act::Define { counter } => self.define(Definition::of(&counter)?, story),
            Act::Table { name, table } => self.add_table(name, table, story),
            Act::Mark { text } => self.mark(text, story),
            Act::Role { role, bid } => self.take_role(role, bid, story),
            Act::Order(order) => self.play_order(by, order, story),
        }
    }

    /// "8th Army: " and then the deed.
    pub(super) fn tell(&self, ids: &[Id], story: &mut Story, deed: impl FnOnce() -> String) {
        let name = |&id: &Id| {
            self.seen(id, Self::public()).map_or(format!("hidden piece p{id}"), |it| it.name())
        };
        story.tell(|| {
            let names: Vec<_> = ids.iter().map(name).collect();
            let line =
                Line::new(format!("{}: {}.", some_of(names.clone()), deed())).units(units(ids));
            if names.len() > 6 { line.detail(prose::list(names)) } else { line }
        });
    }
}
