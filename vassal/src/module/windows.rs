//! A module's map windows, and the decks in them.

use std::collections::{BTreeMap, HashMap};

use pbem_ruleset::deck::{ON_MAP, ON_MAP_DOWN, TOKENS};

use super::{Key, side_name, unique};
use crate::expression::Text;
use crate::files::sequence::list;
use crate::files::xml::{Element, plain, slug};

const MOST_WINDOWS: usize = 100;

/// For each property's name, the name of the table's value that holds it.
pub type Properties = HashMap<String, String>;

pub struct Window {
    /// Its map's, in a scenario.
    pub name: String,
    /// What the module calls it.
    pub title: String,
    pub edge: [i32; 2],
    /// The sides that can see it, if it is private.
    pub owners: Option<Vec<String>>,
    pub is_hand: bool,
    /// What VASSAL would call the place of a card in it.
    pub first_place: String,
    pub move_key: Option<Key>,
    pub change_format: Text,
    pub marks_moved: bool,
    /// Whether the pieces at one point of it make a stack.
    pub stacks: bool,
    /// The property that gives a piece's drawing level, and its values from the lowest up.
    pub levels: Option<(String, Vec<String>)>,
    pub properties: Properties,
    pub zones: HashMap<String, Properties>,
}

pub struct Deck {
    /// Its pile's, in a scenario.
    pub pile: String,
    pub title: String,
    pub window: usize,
    pub board: Option<String>,
    pub at: [i32; 2],
    pub size: [i32; 2],
    pub is_face_down: bool,
    /// Whether a card comes off it masked.
    pub masks: bool,
    /// Whether each card comes off it at random.
    pub is_mixed: bool,
    /// The deck that it is shuffled back into.
    pub feeds: String,
    pub when_empty: Option<Key>,
}

pub fn is_window(element: &Element) -> bool {
    element.children.iter().any(|it| it.class().ends_with("BoardPicker"))
}

pub fn windows_in(root: &Element) -> impl Iterator<Item = &Element> {
    root.descendants().filter(|it| is_window(it)).take(MOST_WINDOWS)
}

/// `None` for a stack or a deck that goes with any.
pub fn board_of(stack: &Element) -> Option<&str> {
    Some(stack.word("owningBoard")).filter(|it| !matches!(*it, "" | "<any>"))
}

impl Window {
    pub fn read_all(root: &Element) -> Vec<Self> {
        let mut taken = BTreeMap::new();
        let read = |element: &Element| {
            let title = element.word("mapName");
            let name = Some(plain(&title.replace(':', " "))).filter(|name| !name.is_empty());
            let is_hand = element.class() == "PlayerHand";
            let is_private =
                is_hand || element.class() == "PrivateMap" || element.get("side").is_some();
            let owners = list(element.word("side")).iter().filter_map(|it| side_name(it)).collect();
            let levels = element.within("LayeredPieceCollection").next();
            let place = element.within("Region").chain(element.within("Zone")).next();
            Self {
                name: unique(&mut taken, name.as_deref().unwrap_or("Map"), " "),
                title: title.to_owned(),
                edge: ["edgeWidth", "edgeHeight"]
                    .map(|name| element.number(name).unwrap_or(0).max(0)),
                owners: (is_private && !element.is("visible")).then_some(owners),
                is_hand,
                first_place: place.map_or("offboard", |it| it.word("name")).to_owned(),
                move_key: Key::read(element.word("moveKey")),
                change_format: element.get("changeFormat").unwrap_or("$message$").into(),
                marks_moved: element.word("markMoved") != "Never",
                stacks: !element.within("StackMetrics").any(|it| it.is("disabled")),
                levels: levels.map(|it| (it.word("property").into(), list(it.word("layerOrder")))),
                properties: Properties::new(),
                zones: HashMap::new(),
            }
        };
        windows_in(root).map(read).collect()
    }
}

/// The names that no deck may take.
pub fn kept_pile_names() -> BTreeMap<String, usize> {
    [ON_MAP, ON_MAP_DOWN, TOKENS].into_iter().map(|name| (name.to_owned(), 1)).collect()
}

pub fn pile_name(taken: &mut BTreeMap<String, usize>, title: &str) -> String {
    let name = Some(slug(title)).filter(|name| !name.is_empty());
    unique(taken, &format!("{:.50}", name.as_deref().unwrap_or("deck")), "-")
}

impl Deck {
    /// Each with its element.
    pub fn read_all(root: &Element) -> Vec<(Self, &Element)> {
        let (mut decks, mut taken) = (Vec::new(), kept_pile_names());
        for (window, element) in windows_in(root).enumerate() {
            decks.extend(element.within("DrawPile").take(1000).map(|it| {
                let is_face_down = !matches!(it.word("faceDown"), "Never" | "MenuDefaultUp");
                let deck = Self {
                    pile: pile_name(&mut taken, it.word("name")),
                    title: it.word("name").to_owned(),
                    window,
                    board: board_of(it).map(str::to_owned),
                    at: ["x", "y"].map(|name| it.number(name).unwrap_or(0)),
                    size: ["width", "height"].map(|name| it.number(name).unwrap_or(40)),
                    is_face_down,
                    masks: is_face_down && !it.is("drawFaceUp"),
                    is_mixed: it.word("shuffle") == "Always",
                    feeds: it.word("reshuffleTarget").to_owned(),
                    when_empty: Key::read(it.word("emptyHotkey"))
                        .filter(|_| it.is("hotkeyOnEmpty")),
                };
                (deck, it)
            }));
        }
        decks
    }
}
