//! What a `buildFile` means: a module's pieces, windows and properties.

mod actions;
pub mod attachment;
pub mod buttons;
pub mod dice;
pub mod effects;
mod keys;
pub mod kind;
pub mod layer;
pub mod library;
pub mod traits;
pub mod turns;
pub mod windows;

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use pbem_table::table::Values;
use pbem_table::table::values::LONGEST;
use serde::{Deserialize, Serialize};

use self::buttons::{Toolbars, Within};
use self::effects::Limits;
pub use self::keys::Key;
use self::library::{Library, Spelt};
use self::windows::{Deck, Properties, Window, windows_in};
use crate::Result;
use crate::files::gallery::Gallery;
use crate::files::xml::{Element, plain, short, slug};

const MOST_VALUES: usize = 4500;

/// All that a home keeps of a module's own text.
#[derive(Default, Serialize, Deserialize)]
pub struct Source {
    pub build_file: String,
    pub gallery: Gallery,
    /// The `buildFile` of each, by its name.
    #[serde(default)]
    pub extensions: BTreeMap<String, String>,
    #[serde(default)]
    pub strays: BTreeSet<Spelt>,
}

pub struct Module {
    pub source: Source,
    pub root: Element,
    pub name: String,
    pub version: String,
    /// Each side's name at the table, and in the module.
    pub sides: Vec<(String, String)>,
    pub library: Library,
    pub windows: Vec<Window>,
    pub decks: Vec<Deck>,
    pub properties: Properties,
    /// What each of the table's values starts as.
    pub values: Values,
    /// Preferences, messages, and what is too long to be a value.
    pub constants: HashMap<String, String>,
    /// Those that a command can change. Each player has his own.
    pub preferences: HashSet<String>,
    pub toolbars: Toolbars,
    pub options: Options,
    /// The extensions that have parts for which the module has no place.
    pub misfits: Vec<String>,
}

pub struct Options {
    /// Whether every report is HTML.
    pub has_html: bool,
    /// Whether "0304" stays a text in its expressions.
    pub keeps_zeros: bool,
    /// Whether a piece that a command sends somewhere is marked as moved.
    pub marks_what_is_sent: bool,
    /// Whether any of its expressions asks where a piece has come from.
    pub asks_whence: bool,
    pub player_format: String,
}

/// `wanted`, or that with the lowest number after it that makes it new, in any case.
pub fn unique(taken: &mut BTreeMap<String, usize>, wanted: &str, between: &str) -> String {
    let mut name = wanted.to_owned();
    while taken.contains_key(&name.to_lowercase()) {
        let uses = taken.entry(wanted.to_lowercase()).or_default();
        *uses += 1;
        name = format!("{wanted}{between}{uses}");
    }
    taken.insert(name.to_lowercase(), 1);
    name
}

/// The seats that watch, or play both sides, are no sides.
pub fn side_name(title: &str) -> Option<String> {
    let side = slug(title);
    let others = ["solitaire", "solo", "observer", "referee", "moderator", "umpire"];
    let name = format!("{:.32}", side.trim_matches('-')).trim_end_matches('-').to_owned();
    Some(name).filter(|name| !name.is_empty() && !others.iter().any(|it| side.contains(it)))
}

fn sides(root: &Element) -> Vec<(String, String)> {
    let mut sides: Vec<(String, String)> = Vec::new();
    for entry in root.within("PlayerRoster").flat_map(|it| it.within("entry")).take(100) {
        let side = side_name(&entry.text).filter(|side| sides.iter().all(|it| it.0 != *side));
        sides.extend(side.filter(|_| sides.len() < 16).map(|side| (side, entry.text.clone())));
    }
    sides
}

/// Gathers what may lie anywhere in a module's tree.
struct Walk<'a> {
    elements: Vec<&'a Element>,
    windows: Vec<Window>,
    decks: Vec<(Deck, &'a Element)>,
    toolbars: Toolbars,
    properties: Properties,
    values: Values,
    constants: HashMap<String, String>,
    preferences: HashSet<String>,
}

impl Walk<'_> {
    fn visit(&mut self, element: &Element, outer: Within) {
        let value;
        let mut within = outer;
        let class = element.class();
        let window = self.elements.iter().position(|it| std::ptr::eq(*it, element));
        within.window = window.or(within.window);
        if class == "DrawPile" {
            within.deck = self.decks.iter().position(|it| std::ptr::eq(it.1, element));
        } else if class == "Zone" {
            within.zone = Some(element.word("name"));
        } else if matches!(class, "GlobalProperty" | "ZoneProperty")
            || class.ends_with("ScenarioProperty")
        {
            value = self.add_property(element, within);
            let [least, most] = [("min", 0), ("max", 100)]
                .map(|(it, usual)| element.word(it).parse().unwrap_or(usual));
            let limits =
                element.is("isNumeric").then(|| Limits { least, most, wraps: element.is("wrap") });
            within = Within { property: Some((&value, limits)), ..within };
        } else if class.ends_with("Preference") || class == "GlobalTranslatableMessage" {
            let usual = element.get("default").unwrap_or(element.word("initialValue"));
            self.constants.insert(element.word("name").to_owned(), usual.to_owned());
            self.preferences
                .extend(class.ends_with("Preference").then(|| element.word("name").into()));
        }
        self.toolbars.add(element, within, &self.windows, &self.decks);
        element.children.iter().for_each(|child| self.visit(child, within));
    }

    /// Gives the name of its value.
    fn add_property(&mut self, element: &Element, within: Within) -> String {
        let name = element.word("name");
        let (value, properties) = match (within.window.map(|it| &mut self.windows[it]), within.zone)
        {
            (Some(window), Some(zone)) => {
                (format!("{name} in {zone}"), window.zones.entry(zone.to_owned()).or_default())
            }
            (Some(window), None) => (format!("{name} on {}", window.name), &mut window.properties),
            (None, _) => (name.to_owned(), &mut self.properties),
        };
        let (value, first) = (short(&value), element.word("initialValue").to_owned());
        if !name.is_empty() {
            properties.insert(name.to_owned(), value.clone());
            match first.chars().count() <= LONGEST && self.values.len() < MOST_VALUES {
                true => self.values.insert(value.clone(), first),
                false => self.constants.insert(value.clone(), first),
            };
        }
        value
    }
}

impl Module {
    pub fn read(source: Source) -> Result<Self> {
        let (mut root, mut misfits) = (Element::parse(&source.build_file)?, Vec::new());
        for (name, text) in &source.extensions {
            misfits.extend((!root.extend(Element::parse(text)?)).then(|| name.clone()));
        }
        let (toolbars, properties, values, constants, preferences) = Default::default();
        let mut walk = Walk {
            elements: windows_in(&root).collect(),
            windows: Window::read_all(&root),
            decks: Deck::read_all(&root),
            toolbars,
            properties,
            values,
            constants,
            preferences,
        };
        walk.visit(&root, Within::default());
        let Walk {
            windows,
            decks,
            mut toolbars,
            mut properties,
            mut values,
            mut constants,
            mut preferences,
            ..
        } = walk;
        let files = source.extensions.values().chain([&source.build_file]);
        let changed = files.flat_map(|it| it.split("setprop;").skip(1));
        let changed = HashSet::<&str>::from_iter(changed.filter_map(|it| it.split(';').next()));
        preferences.retain(|it| changed.contains(&**it) && !properties.contains_key(it));
        let decks = decks.into_iter().map(|it| it.0).collect();
        toolbars.arrange(&root, source.build_file.contains("markmoved;"));
        let mut turns = Values::new();
        toolbars.trackers.iter().for_each(|tracker| tracker.start(&mut turns));
        properties.extend(turns.keys().map(|name| (name.clone(), name.clone())));
        values.extend(turns);
        for (property, attribute) in [
            ("ModuleName", "name"),
            ("ModuleVersion", "version"),
            ("ModuleDescription", "description"),
            ("ModuleOther1", "ModuleOther1"),
            ("ModuleOther2", "ModuleOther2"),
        ] {
            constants.insert(property.to_owned(), root.word(attribute).to_owned());
        }
        let local = windows.iter().flat_map(|it| it.zones.values().chain([&it.properties]));
        let local: HashSet<_> = local.flat_map(HashMap::keys).collect();
        let globals =
            properties.keys().filter(|it| !local.contains(it) && values.contains_key(*it));
        Ok(Self {
            name: plain(root.word("name")),
            version: plain(root.word("version")),
            sides: sides(&root),
            library: Library::read(&root, &source.strays, globals.cloned().collect())?,
            options: Options::read(&root, &source),
            source,
            root,
            windows,
            decks,
            toolbars,
            properties,
            values,
            constants,
            preferences,
            misfits,
        })
    }

    /// By its title, or by the number that old modules and saved games have for it.
    pub fn window(&self, id: &str) -> Option<usize> {
        let numbered =
            || id.strip_prefix("Map")?.parse().ok().filter(|&it| it < self.windows.len());
        self.windows.iter().position(|it| it.title == id).or_else(numbered)
    }

    pub fn deck(&self, id: &str) -> Option<usize> {
        let numbered = || id.strip_prefix("Deck")?.parse().ok().filter(|&it| it < self.decks.len());
        self.decks.iter().position(|it| it.title == id).or_else(numbered)
    }
}

impl Options {
    fn read(root: &Element, source: &Source) -> Self {
        let options = root.within("GlobalOptions").next();
        let option = |name| options.map_or("", |it| it.word(name));
        let asks_whence = |text: &String| {
            let is_asked = |end| {
                ["Location", "Zone", "Map", "Mat", "Board", "Deck", "X", "Y"]
                    .iter()
                    .any(|it| str::starts_with(end, it))
            };
            text.split("Old").skip(1).chain(text.split("$old").skip(1)).any(is_asked)
        };
        Self {
            has_html: option("chatterHTMLSupport") == "Always",
            keeps_zeros: option("storeLeadingZeroIntegersAsStrings") == "true",
            marks_what_is_sent: option("sendToLocationMoveTrails") == "Always",
            asks_whence: source.extensions.values().chain([&source.build_file]).any(asks_whence),
            player_format: option("playerIdFormat").to_owned(),
        }
    }
}
