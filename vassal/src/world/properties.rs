//! A piece's name and properties, and those of its zone, its window and the module.

use crate::module::thing::{Lies, Thing};

use super::World;
use super::ground::Site;
use crate::expression::{Flow, Meter, Scope, Text, Value};
use crate::files::sequence::split;
use crate::module::kind::{Kind, MOVED};
use crate::module::layer::Layer;
use crate::module::traits::{Label, Nature};

#[derive(Clone, Copy)]
pub struct Subject<'w> {
    pub at: usize,
    pub thing: &'w Thing,
    pub kind: &'w Kind,
}

/// The game, to one of a piece's expressions.
#[derive(Clone, Copy)]
pub struct View<'w> {
    pub world: &'w World<'w>,
    pub piece: Subject<'w>,
    pub given: &'w [(&'w str, String)],
}

impl Scope for View<'_> {
    fn property(&self, name: &str) -> Flow<Option<String>> {
        match self.given.iter().find(|it| it.0 == name) {
            Some((_, value)) => Ok(Some(value.clone())),
            None => {
                self.meter().enter()?;
                self.meter().leave(self.world.property_of(self.piece, name))
            }
        }
    }

    fn call(&self, name: &str, arguments: &[Value]) -> Flow<Value> {
        self.function(name, arguments)
    }

    fn meter(&self) -> &Meter {
        &self.world.meter
    }
}

impl World<'_> {
    fn property_of(&self, piece: Subject, name: &str) -> Flow<Option<String>> {
        if let Some(&place) = piece.kind.properties.get(name) {
            return self.property_from(piece, place, name).map(Some);
        }
        let (at, site) = (piece.at, self.ground.site(&piece.thing.lies));
        let found = match name {
            "PieceName" | "LocalizedPieceName" => Some(self.name(piece, 0)?),
            "LocationName" | "DeckName" => self.ground.property(site, name),
            "DeckPosition" if site.deck.is_none() => Some("0".to_owned()),
            "StackPos" | "DeckPosition" => {
                Some(self.stack_of(at)?.iter().filter(|&&it| it >= at).count().to_string())
            }
            "StackSize" => Some(self.stack_of(at)?.len().to_string()),
            "PieceUID" | "UniqueID" => Some(piece.thing.tag.clone()),
            _ if let Some(end) = name.strip_prefix("CurrentMat") => self.of_its_mat(piece, end)?,
            _ => name.strip_prefix("Current").and_then(|name| self.ground.property(site, name)),
        };
        if found.is_some() { Ok(found) } else { self.global(site, name) }
    }

    fn of_its_mat(&self, piece: Subject, end: &str) -> Flow<Option<String>> {
        let name = match end {
            "" => "MatName".to_owned(),
            "ID" => "MatID".to_owned(),
            "BasicName" | "PieceName" | "LocationName" => end.to_owned(),
            _ if end.starts_with("Prop") => format!("CurrentMat{end}"),
            _ => format!("Current{end}"),
        };
        self.mat_under(piece).map_or(Ok(None), |mat| self.view(mat).property(&name))
    }

    fn property_from(&self, piece: Subject, place: usize, name: &str) -> Flow<String> {
        let (Subject { thing, kind, .. }, end) =
            (piece, name.rsplit('_').next().unwrap_or_default());
        Ok(match &kind.traits[place].nature {
            Nature::Basic { name, .. } | Nature::Named(name) => name.clone(),
            Nature::Constants(pairs) => {
                pairs.iter().find(|it| it.0 == name).map_or("", |it| &it.1).to_owned()
            }
            Nature::Variable(_) => kind.state(thing, place).to_owned(),
            Nature::Calculated(_, text) => text.text(&self.view(piece))?,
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
            Nature::Mask { .. } | Nature::Invisible { .. } => "false".to_owned(),
            Nature::MovedMark => thing.values.get(MOVED).is_some_and(|it| it == "true").to_string(),
            Nature::Mat(mat) => match name {
                "MatName" => mat.clone(),
                "MatID" => format!("{mat}_{}", thing.tag),
                _ => (self.mat_and_cargo(piece)?.len() - 1).to_string(),
            },
            _ => "true".to_owned(),
        })
    }

    /// Negative when the layer is off.
    pub(super) fn level(&self, piece: Subject, place: usize, layer: &Layer) -> Flow<i32> {
        let level = piece.kind.level(piece.thing, place);
        let Some((source, first)) = &layer.follows else { return Ok(level) };
        let followed = source.words(&self.view(piece))?.parse::<i32>();
        let followed = followed.map_or(1, |it| it.saturating_sub(*first).saturating_add(1));
        Ok(followed.clamp(1, layer.levels.len() as i32) * level.signum())
    }

    pub(super) fn label(&self, piece: Subject, place: usize, label: &Label) -> Flow<String> {
        let (state, typed) = (piece.kind.state(piece.thing, place).trim(), Text::from);
        let typed = (state != label.first.raw).then(|| typed(state));
        let name = state.contains("ieceName").then(|| self.name(piece, place + 1)).transpose()?;
        let names =
            name.iter().flat_map(|name| ["pieceName", "PieceName"].map(|it| (it, name.clone())));
        let given = Vec::from_iter(names.chain([(&*label.property, String::new())]));
        typed.as_ref().unwrap_or(&label.first).words(&View { given: &given, ..self.view(piece) })
    }

    /// As the traits from `first` inwards make it.
    pub(super) fn name(&self, piece: Subject, first: usize) -> Flow<String> {
        let (Subject { thing, kind, .. }, view) = (piece, self.view(piece));
        self.meter.spend(kind.traits.len() / 8)?;
        let mut name = view.property("BasicName")?.unwrap_or_default();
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
        let value = self.values.get(name);
        value.or_else(|| self.module.constants.get(name)).cloned().unwrap_or_default()
    }

    pub(super) fn global(&self, site: Site, name: &str) -> Flow<Option<String>> {
        if let Some(value) = self.value_for(site.window, &|| self.ground.zone(site), name) {
            return Ok(Some(self.value(value)));
        }
        let is_named =
            |title: &str, start: &str| title == start || title.replace(' ', "_") == start;
        Ok(match name {
            "DrawingMouseover" => Some("false".to_owned()),
            "DrawingMouseoverIndex" => Some("1".to_owned()),
            _ if let Some(title) = name.strip_suffix("_numPieces") => {
                self.meter.spend(self.things.len() / 4)?;
                self.module.decks.iter().find(|it| is_named(&it.title, title)).map(|deck| {
                    let pile = Lies::InPile(deck.pile.clone());
                    self.things.iter().filter(|it| it.lies == pile).count().to_string()
                })
            }
            _ => None,
        })
    }
}
