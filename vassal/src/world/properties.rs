//! A piece's name and properties, and those of its zone, its window and the module.

use pbem_table::table::stage::{Cover, Lies, Thing, Unit};

use super::World;
use super::attaching::id_for;
use super::ground::Site;
use super::selecting::Spread;
use crate::expression::{Flow, Meter, Scope, Stop, Text, Value};
use crate::files::sequence::split;
use crate::module::buttons::Job;
use crate::module::kind::{CAME_FROM, Kind, MASKED, MOVED};
use crate::module::layer::Layer;
use crate::module::traits::{Label, Nature};

/// A piece as it is, or as it was or might be.
#[derive(Clone, Copy)]
pub struct Subject<'w> {
    pub at: usize,
    pub thing: &'w Thing,
    pub kind: &'w Kind,
}

/// The game, to one expression.
#[derive(Clone, Copy)]
pub struct View<'w> {
    pub world: &'w World<'w>,
    pub piece: Option<Subject<'w>>,
    /// Where there is no piece.
    pub window: Option<usize>,
    pub given: &'w [(&'w str, String)],
    /// The piece whose properties have `old` before their names.
    pub before: Option<Subject<'w>>,
    /// A report can do without what cannot be read.
    pub is_a_report: bool,
}

impl Scope for View<'_> {
    fn property(&self, name: &str) -> Flow<Option<String>> {
        self.world.meter.spend(1)?;
        if let Some((_, value)) = self.given.iter().find(|it| it.0 == name) {
            return Ok(Some(value.clone()));
        }
        let found = match (self.before.zip(name.strip_prefix("old")), self.piece) {
            (Some((before, name)), _) => self.world.property_of(before, name),
            (_, Some(piece)) => self.world.property_of(piece, name),
            _ => self.world.global(self.site(), name),
        };
        match found {
            Err(Stop::Unread) if self.is_a_report => {
                Ok(Some(if name.ends_with("Name") { "a card" } else { "?" }.to_owned()))
            }
            found => found,
        }
    }

    fn call(&self, name: &str, arguments: &[Value]) -> Flow<Value> {
        self.function(name, arguments)
    }

    fn lot(&self, least: i32, most: i32) -> Flow<i32> {
        self.world.lot(least, most)
    }

    fn meter(&self) -> &Meter {
        &self.world.meter
    }
}

impl View<'_> {
    pub fn site(&self) -> Site {
        let of_window = Site { window: self.window, ..Site::default() };
        self.piece.map_or(of_window, |it| self.world.ground.site(&it.thing.lies))
    }
}

impl World<'_> {
    pub fn is_masked(&self, thing: &Thing) -> bool {
        match (thing.values.get(MASKED).filter(|it| !it.is_empty()), &thing.lies) {
            (Some(kept), Lies::InHand(_)) => kept == "true",
            (None, Lies::InHand(_)) => self.comes_masked(),
            (kept, Lies::At(_)) if thing.is_card || kept.is_none() => {
                thing.cover == Cover::Concealed
            }
            (kept, _) => kept.is_some_and(|it| it == "true"),
        }
    }

    /// Whether a card that has been drawn by hand would be masked in VASSAL. Most decks have to say so.
    pub(super) fn comes_masked(&self) -> bool {
        let decks = self.module.decks.iter().filter(|it| it.is_face_down);
        decks.map(|it| if it.masks { 1 } else { -1 }).sum::<i32>() > 0
    }

    /// One property may be made of others, and even of itself.
    pub(super) fn property_of(&self, piece: Subject, name: &str) -> Flow<Option<String>> {
        self.meter.enter()?;
        self.meter.leave(self.look_up(piece, name))
    }

    fn look_up(&self, piece: Subject, name: &str) -> Flow<Option<String>> {
        let Subject { at, thing, kind } = piece;
        if kind.unsure.as_ref().is_some_and(|it| it.0.contains(name)) {
            return Err(Stop::Unread);
        } else if let Some(&place) = kind.properties.get(name) {
            return self.property_from(piece, place, name).map(Some);
        } else if let Some(value) = self.property_through(piece, name)? {
            return Ok(Some(value));
        }
        if matches!(name, "StackPos" | "DeckPosition" | "PieceUID" | "UniqueID") {
            self.check_is_real(at)?;
        }
        let site = self.ground.site(&thing.lies);
        let below = |other: &&usize| self.thing(**other).height >= thing.height;
        let found = match name {
            "ClickedX" | "ClickedY" => self.ground.property(site, &name["Clicked".len()..]),
            _ if let Some(it) = self.located.iter().find(|it| it.0 == name) => Some(it.1.clone()),
            "Selected" => Some(self.chosen.contains(&at).to_string()),
            "PieceName" | "LocalizedPieceName" => Some(self.name(piece, 0, false)?),
            "LocationName" | "DeckName" => self.ground.property(site, name),
            "DeckPosition" if site.deck.is_none() => Some("0".to_owned()),
            "StackPos" | "DeckPosition" => {
                Some(self.stack_of(at)?.iter().filter(below).count().to_string())
            }
            "StackSize" => Some(self.stack_of(at)?.len().to_string()),
            "PieceUID" | "UniqueID" => Some(self.unique_id(at)),
            _ if let Some(name) = name.strip_prefix("Current") => {
                self.whereabouts(piece, &thing.lies, name)?
            }
            _ if let Some(name) = name.strip_prefix("Old") => {
                let from = thing.values.get(CAME_FROM).and_then(|it| self.ground.read(it));
                from.map(|from| self.whereabouts(piece, &from, name)).transpose()?.flatten()
            }
            _ => None,
        };
        if found.is_some() { Ok(found) } else { self.global(site, name) }
    }

    fn unique_id(&self, at: usize) -> String {
        match self.thing(at) {
            Thing { tag, .. } if !tag.is_empty() => tag.clone(),
            Thing { unit: Unit::New, .. } => format!("new{at}"),
            Thing { unit, .. } => id_for(*unit),
        }
    }

    fn whereabouts(&self, piece: Subject, lies: &Lies, name: &str) -> Flow<Option<String>> {
        let Some(of_mat) = name.strip_prefix("Mat") else {
            return Ok(self.ground.property(self.ground.site(lies), name));
        };
        let carrier = self.carried.get(&piece.at).copied().filter(|_| *lies != piece.thing.lies);
        let Some(mat) =
            carrier.or_else(|| self.mat_under(piece.kind, lies)).and_then(|mat| self.subject(mat))
        else {
            return Ok(None);
        };
        let [own, mats] = [lies, &mat.thing.lies]
            .map(|it| self.ground.site(it).spot.map_or([0, 0], |it| it.point()));
        let name = match of_mat {
            "OffsetX" => return Ok(Some((mats[0] - own[0]).to_string())),
            "OffsetY" => return Ok(Some((mats[1] - own[1]).to_string())),
            "" => "MatName".to_owned(),
            "ID" => "MatID".to_owned(),
            "BasicName" | "PieceName" | "LocationName" => of_mat.to_owned(),
            _ if mat.at == piece.at => return Ok(None),
            _ if of_mat.starts_with("Prop") => format!("CurrentMat{of_mat}"),
            _ => format!("Current{of_mat}"),
        };
        self.property_of(mat, &name)
    }

    fn property_from(&self, piece: Subject, place: usize, name: &str) -> Flow<String> {
        let (Subject { at, thing, kind }, end) =
            (piece, name.rsplit('_').next().unwrap_or_default());
        Ok(match &kind.traits[place].nature {
            Nature::Basic { name, .. } | Nature::Named(name) => name.clone(),
            Nature::Constants(pairs) => {
                pairs.iter().find(|it| it.0 == name).map_or("", |it| &it.1).to_owned()
            }
            Nature::Variable(_) => kind.state(thing, place).to_owned(),
            Nature::Sheet(_) => thing.values.get(name).cloned().unwrap_or_default(),
            Nature::Calculated(_, text) => text.text(&self.view_of(Some(piece)))?,
            Nature::Label(label) => self.label(piece, place, label)?,
            Nature::Layer(_) if end == "Active" => (kind.level(thing, place) > 0).to_string(),
            Nature::Layer(layer) => {
                let level = self.level(piece, place, layer)?;
                let shown = usize::try_from(level - 1).ok().and_then(|it| layer.levels.get(it));
                match end {
                    "Level" => level.to_string(),
                    "Image" => shown.map_or("", |it| &it.0).to_owned(),
                    _ => shown.map_or("", |it| it.1.trim_matches('+')).to_owned(),
                }
            }
            Nature::Rotator { facings, .. } => match (kind.angle(thing, place), end) {
                (angle, "Facing") => ((angle * facings + 180) / 360 % facings + 1).to_string(),
                (angle, _) => angle.to_string(),
            },
            Nature::Mask { .. } => (name.ends_with("Others") && self.is_masked(thing)).to_string(),
            Nature::Invisible { .. } => {
                (name.ends_with("Others") && self.is_invisible(thing)).to_string()
            }
            Nature::MovedMark => thing.values.get(MOVED).is_some_and(|it| it == "true").to_string(),
            Nature::Index(name) => {
                self.indexes.get(&(Some(at), name.clone())).unwrap_or(&0).to_string()
            }
            Nature::Owners(sides) => (!self.plays_one_of(sides)).to_string(),
            Nature::Attachment(it) if name == "AttachName" => it.name.clone(),
            Nature::Attachment(_) => self.attached(piece, place)?.len().to_string(),
            Nature::Mat(mat) => match name {
                "MatName" => mat.clone(),
                "MatID" => format!("{mat}_{}", self.unique_id(at)),
                _ => self.cargo_of(at)?.len().to_string(),
            },
            _ => "true".to_owned(),
        })
    }

    /// Negative when the layer is off.
    pub(super) fn level(&self, piece: Subject, place: usize, layer: &Layer) -> Flow<i32> {
        let level = piece.kind.level(piece.thing, place);
        let Some((source, first)) = &layer.follows else { return Ok(level) };
        let followed = source.words(&self.view_of(Some(piece)))?.parse::<i32>();
        let followed = followed.map_or(1, |it| it.saturating_sub(*first).saturating_add(1));
        Ok(followed.clamp(1, layer.levels.len() as i32) * level.signum())
    }

    pub(super) fn label(&self, piece: Subject, place: usize, label: &Label) -> Flow<String> {
        let state = piece.kind.state(piece.thing, place).trim();
        let typed = (state != label.first.raw).then(|| Text::from(state));
        let name =
            state.contains("ieceName").then(|| self.name(piece, place + 1, false)).transpose()?;
        let names =
            name.iter().flat_map(|name| ["pieceName", "PieceName"].map(|it| (it, name.clone())));
        let given = Vec::from_iter(names.chain([(&*label.property, String::new())]));
        typed
            .as_ref()
            .unwrap_or(&label.first)
            .words(&View { given: &given, ..self.view_of(Some(piece)) })
    }

    /// As the traits from `first` inwards make it, for its player or else for all.
    pub(super) fn name(&self, piece: Subject, first: usize, is_for_all: bool) -> Flow<String> {
        let (Subject { thing, kind, .. }, view) = (piece, self.view_of(Some(piece)));
        self.meter.spend(kind.traits.len() / 8)?;
        let mut name =
            View { is_a_report: is_for_all, ..view }.property("BasicName")?.unwrap_or_default();
        for (place, it) in kind.traits.iter().enumerate().skip(first).rev() {
            name = match &it.nature {
                Nature::Layer(layer) if layer.levels.iter().any(|it| !it.1.is_empty()) => {
                    let level = usize::try_from(self.level(piece, place, layer)? - 1);
                    let parts = level.ok().map(|level| split(&layer.levels[level].1, '+'));
                    match parts.as_deref().unwrap_or_default() {
                        [before, after, ..] if before.is_empty() => name + after,
                        [before, _, ..] => format!("{before}{name}"),
                        [whole] if !whole.is_empty() => whole.clone(),
                        _ => name,
                    }
                }
                Nature::Mask { name: mask, .. } if self.is_masked(thing) => {
                    if is_for_all {
                        mask.clone()
                    } else {
                        format!("{name}({mask})")
                    }
                }
                Nature::Invisible { word, .. } if self.is_invisible(thing) => {
                    if is_for_all {
                        String::new()
                    } else {
                        format!("{name}({word})")
                    }
                }
                Nature::Label(label)
                    if label.name_format.raw != "$pieceName$"
                        && (label.always_names || !kind.state(thing, place).is_empty()) =>
                {
                    self.meter.enter()?;
                    let text = self.meter.leave(self.label(piece, place, label))?;
                    let given = [("pieceName", name.clone()), ("PieceName", name), ("label", text)];
                    self.meter.enter()?;
                    self.meter.leave(label.name_format.words(&View { given: &given, ..view }))?
                }
                _ => name,
            };
        }
        Ok(name)
    }

    /// The player's side, as the module spells it. Looks are worked out for nobody.
    pub(super) fn side(&self) -> &str {
        let side =
            self.module.sides.iter().find(|it| it.0 == self.stage.side && !self.is_public.get());
        side.map_or("", |it| &it.1)
    }

    pub(super) fn plays_one_of(&self, sides: &[String]) -> bool {
        self.side().is_empty() || sides.iter().any(|it| it == self.side())
    }

    /// The table's value that holds a property, as it is seen from a zone of a window.
    pub(super) fn value_for<'n>(
        &'n self,
        window: Option<usize>,
        zone: &dyn Fn() -> String,
        name: &'n str,
    ) -> Option<&'n str> {
        let window = window.map(|it| &self.module.windows[it]);
        let of_zone = window.filter(|it| !it.zones.is_empty()).and_then(|it| it.zones.get(&zone()));
        let holders = of_zone
            .into_iter()
            .chain(window.map(|it| &it.properties))
            .chain([&self.module.properties]);
        let declared = holders.filter_map(|it| it.get(name)).next().map(String::as_str);
        declared.or_else(|| self.module.constants.contains_key(name).then_some(name))
    }

    pub(super) fn value(&self, name: &str) -> String {
        let value = match self.own_preference(name) {
            Some(own) => self.preference(&own),
            None => self.stage.values.get(name).or_else(|| self.module.values.get(name)),
        };
        value.or_else(|| self.module.constants.get(name)).cloned().unwrap_or_default()
    }

    pub(super) fn global(&self, site: Site, name: &str) -> Flow<Option<String>> {
        if let Some(value) = self.value_for(site.window, &|| self.ground.zone(site), name) {
            return Ok(Some(self.value(value)));
        }
        let player =
            || if self.is_public.get() { String::new() } else { self.stage.player.clone() };
        let is_named =
            |title: &str, start: &str| title == start || title.replace(' ', "_") == start;
        Ok(match (name, name.rsplit_once('_')) {
            ("PlayerSide" | "playerSide", _) => Some(self.side().to_owned()),
            ("PlayerName" | "playerName", _) => Some(player()),
            ("PlayerId" | "playerId", _) => {
                let format = self.module.options.player_format.replace("$p", "$P");
                Some(format.replace("$PlayerName$", &player()).replace("$PlayerSide$", self.side()))
            }
            ("CurrentMap", _) => self.ground.property(site, "Map"),
            ("DrawingMouseover", _) => Some("false".to_owned()),
            ("DrawingMouseoverIndex" | "UiPieceCount" | "UiPieceIndex", _) => Some("1".to_owned()),
            (_, Some((deck, "numPieces"))) => {
                self.meter.spend(self.stage.things.len() / 4)?;
                self.module.decks.iter().position(|it| is_named(&it.title, deck)).map(|deck| {
                    self.all()
                        .filter(|&at| self.is_in(at, None, &Spread::Deck(deck)))
                        .count()
                        .to_string()
                })
            }
            (_, Some((die, "result" | "total"))) => {
                let mut jobs = self.module.toolbars.buttons.iter().flat_map(|it| &it.jobs);
                match jobs.any(|it| matches!(it, Job::Roll(_, title) if is_named(title, die))) {
                    true => return Err(Stop::Dice),
                    false => None,
                }
            }
            _ if self.indexes.is_empty() => None,
            _ => self.indexes.get(&(None, name.to_owned())).map(i32::to_string),
        })
    }
}
