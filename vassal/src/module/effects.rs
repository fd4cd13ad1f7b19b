//! What a key or a button can do.

use super::Key;
use crate::expression::{Condition, Operator, Text};
use crate::files::sequence::{Fields, list};

/// What a trait does on a key. With a name and a key of its own, it is in the piece's menu.
pub struct Action {
    pub name: String,
    pub key: Option<Key>,
    /// The other keys that it answers.
    pub watches: Vec<Key>,
    pub effect: Effect,
}

pub enum Effect {
    /// These three are a layer's.
    Toggle,
    Raise(i32),
    Reset(Text),
    Mask,
    Hide,
    Relabel,
    /// By so many facings, clockwise.
    Turn(i32),
    /// To a facing, or else to so many degrees.
    TurnTo(Text, bool),
    TurnAsAsked,
    /// About a point of its own, by so many degrees or else as the player says.
    Pivot {
        about: [i32; 2],
        by: Option<i32>,
    },
    Locations(Box<Locations>),
    /// With `None`, the mark changes over.
    MarkMoved(Option<bool>),
    Change(Change),
    ChangeGlobal {
        name: Text,
        reach: Reach,
        change: Change,
    },
    ChangeOthers {
        name: Text,
        selector: Box<Selector>,
        change: Change,
    },
    Trigger(Box<Trigger>),
    /// The formats to take in turn, which way, and whether it speaks when others are silenced.
    Report {
        formats: Vec<Text>,
        step: i32,
        is_loud: bool,
    },
    /// No trait within this one gets the key, and the menu hides or greys it.
    Forbid {
        condition: Condition,
        hides: bool,
    },
    Send(Box<Destination>),
    SendBack,
    /// Right and up, each a sum of one text and the product of two more.
    Step {
        by: Box<[[Text; 3]; 2]>,
        with_stack: bool,
    },
    /// With no deck, the player is asked.
    Return {
        deck: Option<Text>,
        prompt: String,
    },
    Place(Box<Placing>),
    Delete,
    Clone,
    Broadcast(Box<Broadcast>),
    Hotkey(Key),
    Attach(Box<Selector>),
    Detach(Condition),
    /// A click on the piece gives it its key.
    Click,
    /// It changes only what VASSAL shows or plays. With words, the menu greys it for that reason.
    Nothing(Option<&'static str>),
    Chance,
}

/// Where the search for a global property starts.
pub enum Reach {
    Here,
    Zone(Text),
    Map(Text),
}

#[derive(Clone, Copy)]
pub struct Limits {
    pub least: i32,
    pub most: i32,
    pub wraps: bool,
}

pub struct Change {
    /// Only a numeric property has them.
    pub limits: Option<Limits>,
    pub way: Way,
}

pub enum Way {
    Set(Text),
    Add(Text),
    Ask(String, Vec<Text>),
}

impl Change {
    pub fn read(text: &str, limits: Option<Limits>) -> Self {
        let fields = Fields::of(text, ',');
        let way = match fields.text(0) {
            "I" => Way::Add(fields.or(1, "1").into()),
            "R" | "E" => {
                let answers = list(fields.text(2)).into_iter().map(|it| it.as_str().into());
                Way::Ask(fields.text(1).to_owned(), answers.collect())
            }
            _ => Way::Set(fields.text(1).into()),
        };
        Self { limits, way }
    }
}

/// A menu's entry for each of some places.
pub struct Locations {
    pub condition: Condition,
    pub name: Text,
    /// What they are sorted by.
    pub order: Text,
    pub is_for_zones: bool,
    pub is_for_all_maps: bool,
}

pub struct Trigger {
    pub condition: Condition,
    pub keys: Vec<Key>,
    pub repeat: Option<Repeat>,
}

pub struct Repeat {
    pub before: Option<Key>,
    pub after: Option<Key>,
    pub lasts: Lasts,
    /// The property that counts the rounds, its start and its step.
    pub index: Option<(String, Text, Text)>,
}

pub enum Lasts {
    Times(Text),
    While(Condition),
    Until(Condition),
}

impl Lasts {
    pub fn read(kind: &str, [while_it, until, times]: [&str; 3]) -> Self {
        match kind {
            "while" => Self::While(while_it.into()),
            "until" => Self::Until(until.into()),
            _ => Self::Times(times.into()),
        }
    }
}

pub struct Destination {
    pub map: Text,
    pub board: Text,
    pub goal: Goal,
    /// Across and down, each the product of two texts.
    pub offset: [[Text; 2]; 2],
}

pub enum Goal {
    Point([Text; 2]),
    Cell(Text),
    Zone(Text),
    Region(Text),
    FirstPiece(Condition),
    NearestPiece(Condition),
    NextPiece(Condition),
}

pub struct Placing {
    /// The marker itself, or the path to its slot.
    pub marker: String,
    pub gpid: String,
    pub offset: [Text; 2],
    pub is_at_an_end: bool,
    pub is_under: bool,
    /// Whether it takes the piece's facing, and if it replaces the piece, its whole state.
    pub matches: bool,
    pub matches_by_name: bool,
    pub replaces: bool,
    pub then: Option<Key>,
    pub parameters: Vec<(String, Text)>,
}

/// A key for many pieces.
pub struct Broadcast {
    pub selector: Selector,
    pub key: Option<Key>,
    pub silences: bool,
    pub report: Text,
    pub parameters: Vec<(String, Text)>,
}

pub fn parameters(text: &str) -> Vec<(String, Text)> {
    let each = list(text).into_iter().map(|it| Fields::of(&it, ':'));
    each.map(|it| (it.text(0).to_owned(), it.text(1).into())).collect()
}

/// Which pieces a command is for.
pub struct Selector {
    pub condition: Condition,
    pub among: Among,
    /// The map that `among` is on, where it names a place.
    pub map: Text,
    /// A property's name, and what it is compared with.
    pub quick: Option<(Text, Operator, Text)>,
    pub range: Option<Text>,
    /// How many to take from each deck. Less than none is all.
    pub from_deck: Text,
}

pub enum Among {
    All,
    OwnStack,
    OwnMap,
    OwnZone,
    OwnPlace,
    OwnMat,
    /// By an attachment's name, and a piece's name or its place in that list. Either may be empty.
    Attached([Text; 2]),
    Map,
    Zone(Text),
    Place(Text),
    Point([Text; 2]),
    Deck(Text),
}

impl Selector {
    pub fn read(condition: &str, target: &str, from_deck: &str) -> Self {
        let target = Fields::of(target, '|');
        let text = |place| Text::from(target.text(place));
        let among = match target.text(2) {
            _ if !target.is(1) => Among::All,
            "CURSTACK" => Among::OwnStack,
            "CURMAP" => Among::OwnMap,
            "CURZONE" => Among::OwnZone,
            "CURLOC" => Among::OwnPlace,
            "CURMAT" => Among::OwnMat,
            "CURATTACH" => Among::Attached([14, 15].map(text)),
            "ZONE" => Among::Zone(text(5)),
            "LOCATION" => Among::Place(text(6)),
            "XY" => Among::Point([7, 8].map(text)),
            "DECK" => Among::Deck(text(9)),
            _ => Among::Map,
        };
        let operator = match target.text(13) {
            "NOT_EQUALS" => Operator::Unequal,
            "GREATER" => Operator::More,
            "GREATER_EQUALS" => Operator::AtLeast,
            "LESS" => Operator::Less,
            "LESS_EQUALS" => Operator::AtMost,
            "MATCH" => Operator::Matches,
            "NOT_MATCH" => Operator::Mismatches,
            _ => Operator::Equal,
        };
        let names_a_map =
            matches!(among, Among::Map | Among::Zone(_) | Among::Place(_) | Among::Point(_));
        Self {
            condition: condition.into(),
            map: if names_a_map { text(3) } else { Text::default() },
            among,
            quick: target.is(10).then(|| (text(11), operator, text(12))),
            range: None,
            from_deck: from_deck.into(),
        }
    }
}
