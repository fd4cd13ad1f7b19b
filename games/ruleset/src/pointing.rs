//! Giving orders by pointing at the picture. Coordinates and outlines (SVG path data) are the
//! picture's, and pieces go by their `data-unit`.

use serde::{Deserialize, Serialize};

use super::{Choice, Refusal};
use crate::scene::Scene;

/// The pieces that a player has picked up.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "page-types", derive(ts_rs::TS), ts(rename = "Selected"))]
#[serde(rename_all = "camelCase")]
pub struct Selection {
    pub units: Vec<String>,
    /// Whether a piece brings its stack or group with it.
    pub with_company: bool,
    /// An order that takes several gestures to build up, unless the turn has kept one. It starts as
    /// a secret random word, for whatever is drawn by lot.
    pub sketch: String,
}

/// What a player can do with the pieces that he has selected, or with none.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "page-types", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Handling {
    /// The pieces selected, which may be more or fewer than he pointed at.
    pub units: Vec<String>,
    /// What they are. With none, what there is to decide.
    pub title: String,
    pub notes: Vec<String>,
    /// What they are made of, which is read after the orders.
    pub descriptions: Vec<String>,
    /// In a guided opening, unless what is in hand takes no orders.
    pub guide: Option<Guide>,
    /// Whether pointing at the picture gives them an order.
    pub is_live: bool,
    /// Whether a pointer's `twist` turns them.
    pub can_turn: bool,
    /// The pieces that can be given an order now.
    pub ready: Vec<String>,
    /// Other pieces to pick up in one go.
    pub picks: Vec<Pieces>,
    /// The pieces in the same stack, to take or leave one by one.
    pub company: Vec<Pieces>,
    /// The outline of where they can go.
    pub reach: String,
    /// The outline of what they can attack.
    pub targets: String,
    /// Handles to drag by, such as the corners of a group that may wheel: a name and a spot.
    pub grips: Vec<(String, (i32, i32))>,
    pub menus: Vec<Menu>,
    /// The order that a click on it gives, if it is a button.
    pub on_click: Option<Choice>,
    /// With nothing in hand, what is always to hand: a button for each order of an untitled menu,
    /// and one that opens each titled menu.
    pub toolbar: Vec<Menu>,
    /// Orders that a player would look for and cannot give now, each with the reason.
    pub barred: Vec<(String, String)>,
    /// The order that goes on to the player's next phase.
    pub onward: Option<Choice>,
    /// What closing the turn now would do, or leave undone, in a few sentences.
    pub on_closing: Option<String>,
    /// The table as the sketch would leave it.
    #[serde(skip)]
    pub scene: Option<Scene>,
}

/// What a newcomer should do next, and why.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "page-types", derive(ts_rs::TS))]
pub struct Guide {
    /// What he is trying to do in the game.
    pub aim: String,
    pub step: &'static str,
    pub text: String,
    /// The pieces to pick up for this step.
    pub units: Vec<String>,
    /// An order that takes this step, for a button beside it.
    pub choice: Option<Choice>,
    /// How to read the result of a fight.
    pub reading: &'static str,
}

impl Handling {
    /// For the words that may name a player.
    pub fn reword(&mut self, reword: &dyn Fn(&str) -> String) {
        self.barred.iter_mut().for_each(|(_, why)| *why = reword(why));
        self.menus.iter_mut().chain(&mut self.toolbar).for_each(|menu| menu.reword(reword));
    }
}

impl Guide {
    pub fn say(step: &'static str, text: impl Into<String>) -> Self {
        Self { step, text: text.into(), ..Self::default() }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "page-types", derive(ts_rs::TS))]
pub struct Pieces {
    /// The formation that they are part of, where the title counts on that being shown too.
    pub owner: Option<String>,
    pub title: String,
    pub units: Vec<String>,
}

/// Orders that belong together. Each one's `about` can stand alone on a button.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "page-types", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Menu {
    pub title: String,
    pub choices: Vec<Choice>,
    /// Where they are the settings of one thing, the place of the one in force.
    pub chosen: Option<usize>,
    pub is_standing: bool,
    /// Its sub-menus, which follow its choices. An untitled one is just more of its own entries.
    pub menus: Vec<Menu>,
}

/// All that a menu's entry or a toolbar's button may have besides its words.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "page-types", derive(ts_rs::TS))]
pub struct Manner {
    /// Its hot key: any of `Ctrl+`, `Alt+` and `Shift+` in that order, and then a capital, a digit,
    /// a sign, or a browser's name for a key, such as `Delete`, `F5` or `ArrowUp`.
    pub key: Option<String>,
    /// Why it cannot be given now. It is then greyed.
    pub barred: Option<String>,
    /// What the player must agree to first.
    pub consent: Option<String>,
    /// What he is asked first.
    pub questions: Vec<Question>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "page-types", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Question {
    /// The word of the order whose place the answer takes, such as `TEXT`.
    pub word: &'static str,
    pub prompt: String,
    /// The answer that is filled in.
    pub usual: String,
    /// Answers to choose from, though he may type another.
    pub options: Vec<String>,
    pub may_be_empty: bool,
}

impl Question {
    pub fn new(word: &'static str, prompt: impl Into<String>, usual: impl Into<String>) -> Self {
        Self { word, prompt: prompt.into(), usual: usual.into(), ..Self::default() }
    }
}

/// A die, table or cup that the scenario names.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "page-types", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct NamedRoll {
    /// As it is typed.
    pub roll: String,
    pub about: String,
    pub can_refill: bool,
    /// A table's name and columns, if one of them must be chosen.
    pub columns: Option<(String, Vec<String>)>,
}

impl From<NamedRoll> for Choice {
    fn from(NamedRoll { roll, about, .. }: NamedRoll) -> Self {
        Self::new(format!("roll {roll}"), about)
    }
}

/// Where a player points.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "page-types", derive(ts_rs::TS))]
pub struct Pointer {
    pub to: (i32, i32),
    /// Where he took hold, if he is dragging.
    pub from: Option<(i32, i32)>,
    /// The grip that he drags by.
    pub grip: Option<String>,
    /// The piece that he points at.
    pub over: Option<String>,
    /// How many degrees to the right he has turned what he holds.
    pub twist: i16,
    /// The window that he points into, if the table has several. `to` and `from` are then its own.
    pub window: Option<String>,
    /// Whether he points just at that window's tab, and so at any free place in it.
    #[serde(default)]
    pub anywhere: bool,
}

/// The order that a pointer means.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "page-types", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Aim {
    pub choice: Choice,
    /// Where the pieces would stand, or what they would attack.
    pub outline: String,
    pub is_attack: bool,
    /// Whether the order is not to be given yet, but kept as the turn's sketch.
    pub is_sketch: bool,
    /// What the player is likely to select next.
    pub next: Vec<String>,
}

/// How an order is given on the board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Gesture {
    #[default]
    Button,
    /// By pointing at a place, or by a control of its own, so that it needs no button.
    Elsewhere,
    /// By pointing at an enemy.
    Attack,
}

impl Choice {
    pub fn by(self, gesture: Gesture) -> Self {
        Self { gesture, ..self }
    }

    /// `label` is given the choice's `about`.
    pub fn labelled(self, label: impl FnOnce(&str) -> String) -> Self {
        Self { label: Some(label(&self.about)), ..self }
    }

    /// As a button has it, with only the one text.
    pub fn on_a_button(mut self) -> Self {
        Self { about: self.label.take().unwrap_or(self.about), ..self }
    }

    pub fn new(order: impl Into<String>, about: impl Into<String>) -> Self {
        Self { order: order.into(), about: about.into(), ..Self::default() }
    }

    fn in_manner(mut self, change: impl FnOnce(&mut Manner)) -> Self {
        change(self.manner.get_or_insert_default());
        self
    }

    pub fn on_key(self, key: impl Into<String>) -> Self {
        self.in_manner(|it| it.key = Some(key.into()))
    }

    pub fn barred(self, reason: impl Into<String>) -> Self {
        self.in_manner(|it| it.barred = Some(reason.into()))
    }

    pub fn with_consent(self, to: impl Into<String>) -> Self {
        self.in_manner(|it| it.consent = Some(to.into()))
    }

    pub fn asking(self, question: Question) -> Self {
        self.in_manner(|it| it.questions.push(question))
    }
}

impl Pieces {
    pub fn new(title: impl Into<String>, units: Vec<String>) -> Self {
        Self { owner: None, title: title.into(), units }
    }
}

impl Menu {
    pub fn new(title: impl Into<String>, choices: Vec<Choice>) -> Self {
        Self { title: title.into(), choices, ..Self::default() }
    }

    /// The settings of one thing, of which the order `in_force` is one.
    pub fn setting(title: impl Into<String>, choices: Vec<Choice>, in_force: &str) -> Self {
        let chosen = choices.iter().position(|choice| choice.order == in_force);
        Self { chosen: chosen.or(Some(0)), ..Self::new(title, choices) }
    }

    fn reword(&mut self, reword: &dyn Fn(&str) -> String) {
        self.choices.iter_mut().for_each(|choice| choice.about = reword(&choice.about));
        self.menus.iter_mut().for_each(|menu| menu.reword(reword));
    }

    pub fn with_menus(self, menus: Vec<Self>) -> Self {
        Self { menus, ..self }
    }

    /// Those of its choices, and its sub-menus', that could be given now and would change something.
    pub fn flattened(self) -> Vec<Choice> {
        let is_open = |it: &Choice| it.manner.as_ref().is_none_or(|it| it.barred.is_none());
        let own = (0..).zip(self.choices).filter(|it| Some(it.0) != self.chosen && is_open(&it.1));
        let own = own.map(|(_, choice)| Choice { manner: None, ..choice });
        own.chain(self.menus.into_iter().flat_map(Self::flattened)).collect()
    }

    pub fn standing(self) -> Self {
        Self { is_standing: true, ..self }
    }

    pub fn on_buttons(self) -> Self {
        Self { choices: self.choices.into_iter().map(Choice::on_a_button).collect(), ..self }
    }
}

/// A closed outline through these corners.
pub fn outline(corners: impl IntoIterator<Item = (i32, i32)>) -> String {
    let corners: Vec<String> = corners.into_iter().map(|(x, y)| format!("{x} {y}")).collect();
    if corners.is_empty() { String::new() } else { format!("M{}Z", corners.join("L")) }
}

impl Refusal {
    /// Its advice, unless that is to type something, which a player at the board cannot.
    pub fn board_advice(&self) -> Option<String> {
        self.advice.as_ref()?.worded(|_, _| None).filter(|advice| !advice.contains('`'))
    }

    /// As an entry of [`Handling::barred`].
    pub fn barring(self, order: impl Into<String>) -> (String, String) {
        let advice = self.board_advice().map_or(String::new(), |advice| format!("; {advice}"));
        (order.into(), self.reason + &advice)
    }
}
