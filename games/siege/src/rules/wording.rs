//! The position in the words that stories and refusals use.

use std::cmp::Reverse;
use std::fmt;

use pbem_ruleset::prose::{grouped, list};
use pbem_ruleset::{Line, Story};

use crate::scenario::hex::Hex;
use crate::scenario::{Class, Terrain, UnitId};
use crate::state::{Need, Siege, Task};

pub fn capital(words: &str) -> String {
    let mut letters = words.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

pub fn spelt(number: usize) -> String {
    let words = "no one two three four five six seven eight nine ten eleven twelve";
    words.split(' ').nth(number).map_or_else(|| number.to_string(), str::to_owned)
}

/// "the New City", but "Antonia" and "Herod's Palace".
pub fn with_article(title: &str) -> String {
    let is_name = !title.contains(' ') || title.contains("'s ");
    if is_name { title.to_owned() } else { format!("the {title}") }
}

/// "falls back" for "fall back".
fn singular(deed: &str) -> String {
    let verb = deed.split([' ', ',']).next().unwrap_or_default();
    let rest = &deed[verb.len()..];
    match verb {
        "are" => format!("is{rest}"),
        "have" => format!("has{rest}"),
        "rally" => format!("rallies{rest}"),
        "miss" => format!("misses{rest}"),
        _ => format!("{verb}s{rest}"),
    }
}

/// Some units as a player would speak of them: "eleven Zealots and Militia under Giora".
pub struct Troops {
    words: String,
    is_one: bool,
}

impl Troops {
    /// Makes a deed such as "fall back" agree with them.
    pub fn verb(&self, deed: &str) -> String {
        if self.is_one { singular(deed) } else { deed.to_owned() }
    }

    /// The start of a sentence about them.
    pub fn doing(&self, deed: &str) -> String {
        format!("{} {}", capital(&self.words), self.verb(deed))
    }
}

impl fmt::Display for Troops {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.words)
    }
}

/// What has befallen the units of one hex, each as a deed in the plural: "are disrupted".
pub type News = Vec<(UnitId, String)>;

impl Siege {
    /// "Roman Fire Phase".
    pub fn stage(&self) -> String {
        match self.state.turn {
            0 => "set-up".to_owned(),
            _ => format!("{} {:?} Phase", self.state.side.adjective(), self.state.phase),
        }
    }

    pub fn troops(&self, units: &[UnitId]) -> Troops {
        self.troops_called(units, "")
    }

    /// The same with their side: "two Roman Velitae".
    pub fn troops_of_side(&self, units: &[UnitId]) -> Troops {
        let side = units.first().map_or("", |&unit| self.side_of(unit).adjective());
        self.troops_called(units, &format!("{side} "))
    }

    /// Men are counted together, and each kind of engine or artillery by itself.
    fn troops_called(&self, units: &[UnitId], side: &str) -> Troops {
        let (chiefs, mut rest): (Vec<UnitId>, Vec<UnitId>) =
            units.iter().partition(|&&unit| self.class(unit).is_headquarters());
        let names = list(chiefs.iter().map(|&chief| capital(self.name(chief))));
        if rest.is_empty() {
            return Troops { words: names, is_one: chiefs.len() == 1 };
        }
        rest.sort_by_cached_key(|&unit| Reverse(self.kind(unit).melee[0]));
        let (men, things): (Vec<UnitId>, Vec<UnitId>) =
            rest.iter().partition(|&&unit| self.class(unit).is_combat());
        let sort = |&unit: &UnitId| match self.class(unit) {
            Class::Heavy if men.len() > 1 => ("Heavy Infantry", unit),
            _ => (&*self.kind(unit).title, unit),
        };
        let (sorts, things) = (grouped(men.iter().map(sort)), grouped(things.iter().map(sort)));
        let body = if sorts.len() + things.len() > 3 {
            format!("{} {} units", spelt(rest.len()), self.side_of(rest[0]).adjective())
        } else {
            let number = if men.len() > 1 { spelt(men.len()) + " " } else { String::new() };
            let men = (!men.is_empty())
                .then(|| format!("{number}{side}{}", list(sorts.iter().map(|it| it.0))));
            let things =
                things.iter().map(|(title, units)| match (units.len(), format!("{side}{title}")) {
                    (1, thing) if thing.starts_with(['A', 'E', 'I', 'O', 'U']) => {
                        format!("an {thing}")
                    }
                    (1, thing) => format!("a {thing}"),
                    (number, thing) => format!("{} {thing}s", spelt(number)),
                });
            list(men.into_iter().chain(things))
        };
        let words = if chiefs.is_empty() { body } else { format!("{body} under {names}") };
        Troops { words, is_one: rest.len() == 1 && men.is_empty() }
    }

    /// "the Gennath Gate (V34)" or "the houses (P23)", and just the hex for open ground.
    pub fn whereabouts(&self, hex: Hex) -> String {
        let (map, terrain) = (&self.scenario.file.map, self.terrain(hex));
        let gate = map.gates.values().find(|gate| gate.hex == hex && self.is_gate(hex));
        let landmark = || map.places.values().find(|it| it.hex == hex)?.title.as_ref();
        let name = match (gate, terrain) {
            (Some(gate), _) => gate.title.as_deref().unwrap_or("gate").to_owned(),
            (_, Terrain::Clear | Terrain::Valley | Terrain::Slope) => return hex.to_string(),
            (_, Terrain::BuiltUp) => "houses".to_owned(),
            (_, Terrain::Fortress) if let Some(title) = landmark() => format!("{title} fortress"),
            (_, Terrain::Edifice) => match (landmark(), self.map().area_at(hex)) {
                (Some(title), _) => title.to_string(),
                (_, Some(area)) => format!("halls of {}", self.area_in_words(area)),
                _ => "halls".to_owned(),
            },
            _ => terrain.title().to_owned(),
        };
        format!("the {name} ({hex})")
    }

    /// "on the wall (J45)".
    pub fn at_place(&self, hex: Hex) -> String {
        let word = match self.terrain(hex) {
            Terrain::Clear | Terrain::Valley | Terrain::Slope => "at",
            terrain if terrain.is_elevated() => "on",
            _ => "in",
        };
        format!("{word} {}", self.whereabouts(hex))
    }

    pub fn area_in_words(&self, area: usize) -> String {
        with_article(&self.map().areas[area].title)
    }

    /// One line, in which units that fared alike are told of together.
    pub fn tell_news(&self, hex: Hex, news: &News, story: &mut Story) {
        if news.is_empty() {
            return;
        }
        story.tell(|| {
            let deeds = grouped(news.iter().map(|(unit, deed)| (*unit, deed)));
            let fates = grouped(deeds.into_iter().map(|(unit, deeds)| (deeds, unit)));
            let each = fates.iter().enumerate().map(|(at, (deeds, units))| {
                let troops = self.troops(units);
                let is_repeat =
                    fates[..at].iter().any(|it| self.troops(&it.1).words == troops.words);
                let more =
                    if is_repeat && units.len() == 1 && !troops.is_one { "more " } else { "" };
                format!("{more}{troops} {}", list(deeds.iter().map(|deed| troops.verb(deed))))
            });
            let detail =
                news.iter().map(|(unit, deed)| format!("{} {}", self.name(*unit), singular(deed)));
            Line::new(capital(&each.collect::<Vec<_>>().join("; ")) + ".")
                .detail(format!("At {hex}, {}.", detail.collect::<Vec<_>>().join("; ")))
                .units(fates.iter().flat_map(|it| self.names(&it.1)))
        });
    }

    /// "{Troops} {deed}.", with the counters' names as its detail.
    pub fn deed_line(&self, units: &[UnitId], deed: &str) -> Line {
        Line::new(self.troops(units).doing(deed) + ".")
            .detail(self.listed(units))
            .units(self.names(units))
    }

    pub fn prompt_text(&self) -> String {
        let side = self.awaited();
        match (self.state.need, self.task()) {
            (Need::Nothing, _) | (_, None) => "Play has ended.".to_owned(),
            (Need::Dice, _) => format!("The {side} ask for the dice."),
            (Need::Reveal(_), _) => format!("The {side} reveal what they wrote down."),
            (_, Some(Task::SealArtillery)) => "The Judeans site their artillery in secret. Sending as it stands draws the sites by lot.".to_owned(),
            (_, Some(Task::SealArrival(_))) => "The Romans seal the legion's turn and edge.".to_owned(),
            (_, Some(Task::Deploy(_))) => format!("The {side} set up: they deploy in a ready-made way, or place each unit."),
            (_, Some(Task::Muster)) => format!("The Judeans place their reserves: {} left.", self.levies_in_words(&self.levies_to_meet(None))),
            (_, Some(Task::DeclareFire(_))) if side != self.state.side => format!("The {side} declare their defensive fire."),
            (_, Some(Task::DeclareFire(_))) => format!("The {side} declare their fire, and send for the dice. Movement comes after."),
            (_, Some(Task::Move)) => format!("The {side} move, and then declare each melee."),
            (_, Some(Task::Suffer(blow))) => format!("The {side} choose how to take the {} ({}) {}: whom to lose, and whether to stand or yield.", blow.effect, blow.effect.in_words(), self.at_place(blow.hex)),
            (_, Some(Task::Advance(opening))) => format!("The {side} may advance into {}, or halt.", self.whereabouts(opening.attack.target)),
            (_, Some(Task::Press(_))) => format!("The {side} may press their attack, or halt."),
            (_, Some(Task::GainWalls)) => format!("The {side} may advance from their ladders onto empty walls, or halt."),
            _ if self.is_veteran(side) => format!("The {side} declare their next melee, and send for the dice. Declaring none ends the phase."),
            _ => format!("The {side} declare each melee, and send for the dice."),
        }
    }
}
