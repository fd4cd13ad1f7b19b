//! What a module has on its toolbars and in its decks' menus, or runs at the start.

use super::Key;
use super::dice::Dice;
use super::effects::{Among, Broadcast, Change, Lasts, Limits, Repeat, Selector, parameters};
use super::turns::Tracker;
use super::windows::{Deck, Window, is_window};
use crate::expression::Text;
use crate::files::sequence::list;
use crate::files::xml::{Element, plain};

pub struct Button {
    /// Empty for one that only a hot key presses.
    pub name: String,
    /// The menu that it is in, if any.
    pub menu: String,
    pub key: Option<Key>,
    pub window: Option<usize>,
    pub deck: Option<usize>,
    /// The property that disables it.
    pub gate: Option<String>,
    pub is_for_the_start: bool,
    pub jobs: Vec<Job>,
    /// What other buttons call it.
    pub text: String,
}

pub enum Job {
    Broadcast(Box<Broadcast>),
    Hotkeys {
        report: Text,
        keys: Vec<Key>,
        repeat: Option<Box<Repeat>>,
    },
    Change {
        value: String,
        change: Change,
        report: Text,
    },
    /// With what the module calls the die.
    Roll(String, String),
    /// The buttons of the same toolbar with these texts.
    Press(Vec<String>),
    Turn {
        tracker: usize,
        by: i64,
    },
    Shuffle(Text),
    /// Some or all of a deck's cards, into the deck with that title.
    Send {
        cards: Box<Selector>,
        to: Text,
        report: Text,
    },
    ClearMoved(Text),
    /// In words that follow "it".
    Cannot(&'static str),
}

/// What an element is within.
#[derive(Clone, Copy, Default)]
pub struct Within<'a> {
    pub window: Option<usize>,
    pub zone: Option<&'a str>,
    pub deck: Option<usize>,
    /// The value of a global property, and its limits.
    pub property: Option<(&'a str, Option<Limits>)>,
}

#[derive(Default)]
pub struct Toolbars {
    pub buttons: Vec<Button>,
    pub trackers: Vec<Tracker>,
    pub dice: Dice,
    /// Each menu's window and name, and the texts of the buttons in it.
    menus: Vec<(Option<usize>, String, Vec<String>)>,
}

fn hotkeys(element: &Element) -> Job {
    let text = |name| Text::from(element.word(name));
    let repeat = element.is("doLoop").then(|| Repeat {
        before: Key::read(element.word("preLoopKey")),
        after: Key::read(element.word("postLoopKey")),
        lasts: Lasts::read(
            element.word("loopType"),
            ["whileExpression", "untilExpression", "loopCount"].map(|it| element.word(it)),
        ),
        index: (element.is("index"))
            .then(|| (element.word("indexProperty").into(), text("indexStart"), text("indexStep"))),
    });
    Job::Hotkeys {
        report: if element.is("doReport") { text("reportFormat") } else { Text::default() },
        keys: if element.is("doHotkey") { Key::list(element.word("hotkeys")) } else { Vec::new() },
        repeat: repeat.map(Box::new),
    }
}

fn broadcast(
    element: &Element,
    within: Within,
    windows: &[Window],
    decks: &[(Deck, &Element)],
) -> Job {
    if element.word("hotkeyOrKeyCommand") == "sendHotkey" {
        let keys = Vec::from_iter(Key::read(element.word("globalHotkey")));
        return Job::Hotkeys { report: element.word("reportFormat").into(), keys, repeat: None };
    }
    let from_deck = element.get("deckCount").unwrap_or("-1");
    let mut selector = Selector::read(element.word("filter"), element.word("target"), from_deck);
    if let Some(deck) = within.deck {
        selector.among = Among::Deck(decks[deck].0.title.as_str().into());
    } else if let Some(window) = within.window.filter(|_| element.word("singleMap") != "false") {
        selector.map = windows[window].title.as_str().into();
    }
    Job::Broadcast(Box::new(Broadcast {
        selector,
        key: Key::read(element.word("hotkey")),
        silences: element.is("reportSingle") && within.deck.is_none(),
        report: element.word("reportFormat").into(),
        parameters: parameters(element.word("parameters")),
    }))
}

impl Toolbars {
    pub fn add(
        &mut self,
        element: &Element,
        within: Within,
        windows: &[Window],
        decks: &[(Deck, &Element)],
    ) {
        let text = |name| Text::from(element.word(name));
        let button = |name: String, key: &str, jobs| Button {
            name,
            // The first window shares the module's own toolbar.
            menu: within
                .window
                .filter(|&it| within.deck.is_none() && it > 0)
                .map(|it| windows[it].name.clone())
                .unwrap_or_default(),
            key: Key::read(element.word(key)),
            window: within.window,
            deck: within.deck,
            gate: element.is("canDisable").then(|| element.word("propertyGate").to_owned()),
            is_for_the_start: element.class() == "StartupGlobalKeyCommand",
            jobs,
            text: element.get("buttonText").or(element.get("text")).unwrap_or_default().to_owned(),
        };
        let shown = match element.first_of(&["buttonText", "text"]) {
            text if text.chars().any(char::is_alphanumeric) => text,
            text if text.is_empty() && element.word("icon").is_empty() => text,
            _ => element.first_of(&["tooltip", "name", "buttonText", "text"]),
        };
        let named = |attribute, usual: &str| element.get(attribute).map_or(usual.to_owned(), plain);
        let cards_of = |condition, count| {
            let deck = within.deck.map_or("", |it| &decks[it].0.title);
            Box::new(Selector {
                among: Among::Deck(deck.into()),
                ..Selector::read(condition, "", count)
            })
        };
        match element.class() {
            "DeckSendKeyCommand" | "DeckSortKeyCommand" => {
                let chosen = |switch, attribute, usual| {
                    if element.is(switch) { element.word(attribute) } else { usual }
                };
                let job = match element.class() {
                    "DeckSortKeyCommand" => Job::Cannot("sorts a pile"),
                    _ if element.is("stop") => Job::Cannot("turns cards over until it finds one"),
                    _ => Job::Send {
                        cards: cards_of(
                            chosen("sendMatching", "matchExpression", ""),
                            chosen("limitTotal", "limitExpression", "-1"),
                        ),
                        to: chosen("variableDeck", "deckExpression", element.word("targetDeck"))
                            .into(),
                        report: text("reportFormat"),
                    },
                };
                self.buttons.push(button(named("menuText", ""), "hotkey", vec![job]));
            }
            "MassKeyCommand"
            | "GlobalKeyCommand"
            | "StartupGlobalKeyCommand"
            | "DeckGlobalKeyCommand" => {
                let name = match element.class() {
                    "StartupGlobalKeyCommand" => format!(
                        "At the start: {}",
                        element.first_of(&["name", "description", "reportFormat"])
                    ),
                    _ if within.deck.is_some() => element.first_of(&["menuText", "name"]),
                    _ => shown,
                };
                self.buttons.push(button(
                    name,
                    "buttonHotkey",
                    vec![broadcast(element, within, windows, decks)],
                ));
            }
            "DoActionButton" => self.buttons.push(button(shown, "hotkey", vec![hotkeys(element)])),
            "DiceButton" | "SpecialDiceButton" | "RandomTextButton" => {
                let roll =
                    self.dice.add(element).map(|it| Job::Roll(it, element.word("name").to_owned()));
                let jobs = vec![
                    roll.unwrap_or(Job::Cannot("has dice that pbem cannot roll")),
                    hotkeys(element),
                ];
                let name = if shown.is_empty() && element.word("hotkey").is_empty() {
                    named("name", "")
                } else {
                    shown
                };
                self.buttons.push(button(name, "hotkey", jobs));
            }
            "ChangePropertyButton" => {
                self.buttons.extend(within.property.map(|(value, limits)| {
                    let change = Change::read(element.word("propChanger"), limits);
                    let job = Job::Change {
                        value: value.to_owned(),
                        change,
                        report: text("reportFormat"),
                    };
                    button(shown, "hotkey", vec![job])
                }))
            }
            "MultiActionButton" => {
                let texts = list(element.word("menuItems"))
                    .into_iter()
                    .filter(|it| !it.is_empty())
                    .collect();
                self.buttons.push(button(shown, "hotkey", vec![Job::Press(texts)]));
            }
            "ToolbarMenu" => {
                // A tooltip may go on to explain itself.
                let title = shown.split(" - ").next().unwrap_or_default().to_owned();
                self.menus.push((within.window, title, list(element.word("menuItems"))))
            }
            "TurnTracker" if self.trackers.len() < 10 => {
                let (tracker, name) = (self.trackers.len(), named("name", "Turn"));
                self.trackers.push(Tracker::read(element, tracker));
                for (word, key, by) in [("Next", "nexthotkey", 1), ("Previous", "prevhotkey", -1)] {
                    let name = format!("{word} {name}");
                    self.buttons.push(button(name, key, vec![Job::Turn { tracker, by }]));
                }
            }
            "DrawPile" if within.deck.is_some() => {
                if element.word("shuffle") == "Via right-click Menu" {
                    let job = Job::Shuffle(text("shuffleFormat"));
                    self.buttons.push(button(
                        named("shuffleCommand", "Shuffle"),
                        "shuffleHotkey",
                        vec![job],
                    ));
                }
                if element.is("reshufflable") {
                    let job = Job::Send {
                        cards: cards_of("", "-1"),
                        to: text("reshuffleTarget"),
                        report: text("reshuffleMessage"),
                    };
                    self.buttons.push(button(
                        named("reshuffleCommand", ""),
                        "reshuffleHotkey",
                        vec![job],
                    ));
                }
                if element.is("reversible") {
                    let job = Job::Cannot("reverses a pile");
                    self.buttons.push(button(
                        named("reverseCommand", "Reverse"),
                        "reverseHotkey",
                        vec![job],
                    ));
                }
            }
            _ if is_window(element)
                && !element
                    .first_of(&["markUnmovedText", "markUnmovedIcon", "markUnmovedHotkey"])
                    .is_empty()
                && element.word("markMoved") != "Never" =>
            {
                let button = button(
                    element.first_of(&["markUnmovedText", "markUnmovedTooltip"]),
                    "markUnmovedHotkey",
                    vec![Job::ClearMoved(text("markUnmovedReport"))],
                );
                self.buttons
                    .push(Button { text: element.word("markUnmovedText").into(), ..button });
            }
            _ => {}
        }
    }

    /// Once all are added. A button that another presses has no place of its own.
    pub fn arrange(&mut self, root: &Element, has_moved_marks: bool) {
        self.buttons.retain(|it| has_moved_marks || !matches!(it.jobs[..], [Job::ClearMoved(_)]));
        for (window, name, texts) in &self.menus {
            let listed = self.buttons.iter_mut().filter(|it| {
                (it.window == *window || window.is_none())
                    && !it.text.is_empty()
                    && texts.contains(&it.text)
            });
            listed.filter(|_| !name.is_empty()).for_each(|it| it.menu.clone_from(name));
        }
        let jobs = self.buttons.iter().flat_map(|it| it.jobs.iter().map(|job| (it.window, job)));
        let pressed = jobs.filter_map(|(window, job)| match job {
            Job::Press(texts) => Some((window, texts.clone())),
            _ => None,
        });
        for (window, texts) in Vec::from_iter(pressed) {
            let listed = self
                .buttons
                .iter_mut()
                .filter(|it| (it.window == window || window.is_none()) && texts.contains(&it.text));
            listed.for_each(|it| it.name.clear());
        }
        if root.own_classes().is_empty() {
            return;
        }
        let known = root.mentions();
        for job in self.buttons.iter_mut().flat_map(|it| &mut it.jobs) {
            if matches!(job, Job::Press(texts) if texts.iter().any(|it| !known.contains(&**it))) {
                *job = Job::Cannot("presses a button that only the module's own Java can have");
            }
        }
    }
}
