//! Writing a saved game or a log for VASSAL, from the positions that one player has seen.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use pbem_ruleset::deck::is_on_a_map;
use pbem_ruleset::{Hash, Line, Outlook, Ruleset};
use pbem_table::table::stage::Lies;
use pbem_table::table::{Spot, Values};

use super::spelling::{Holder, OTHERS, Speller, Spelt};
use super::windows::{self, deck_type, id_of};
use super::{OwnModule, marker_of, player};
use crate::Result;
use crate::files::saved::write;
use crate::files::sequence::{join, nest};
use crate::game::OURS;
use crate::module::Module;
use crate::module::windows::Deck;
use crate::world::World;

/// Whose file it is, and of what.
pub struct Export<'a> {
    pub game: Hash,
    /// How many events that has.
    pub events: usize,
    pub password: &'a str,
}

/// It is shown the first position, and then that after each step.
pub struct Writer<'a> {
    module: &'a Module,
    speller: Speller<'a>,
    marker: String,
    start: Vec<String>,
    steps: Vec<Vec<String>>,
    /// What VASSAL has so far.
    pieces: HashMap<String, Spelt>,
    holders: BTreeMap<Holder, String>,
    spots: BTreeMap<String, Holder>,
    values: Option<Values>,
}

impl Holder {
    /// `None` for a piece that lies alone.
    fn id(&self) -> Option<String> {
        let Self { window, at: [x, y], pile, level } = self;
        let stack = || level.map(|level| format!("stack-{window}-{x}-{y}-{level}"));
        pile.as_ref().map(|pile| format!("deck-{pile}")).or_else(stack)
    }

    fn fields(&self, module: &Module) -> [String; 3] {
        [id_of(module, self.window), self.at[0].to_string(), self.at[1].to_string()]
    }
}

fn command<'t>(sign: &str, fields: impl IntoIterator<Item = &'t str>) -> String {
    format!("{sign}/{}", join(fields, '/'))
}

fn chat(start: &str, text: &str) -> Vec<String> {
    let escaped = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    let line = |it: &str| {
        format!("CHAT{start}{}", it.replace(char::is_control, " ").trim_end_matches('\\'))
    };
    escaped.lines().filter(|it| !it.trim().is_empty()).map(line).collect()
}

impl<'a> Writer<'a> {
    pub fn new(OwnModule(module): &'a OwnModule, export: &Export<'a>) -> Self {
        let (start, steps, pieces, holders, spots, values) = Default::default();
        Self {
            module,
            speller: Speller { module, password: export.password, kinds: HashMap::new() },
            marker: format!("{OURS}-{}-{}", marker_of(export.game), export.events),
            start,
            steps,
            pieces,
            holders,
            spots,
            values,
        }
    }

    /// `lines` tell the step that has led to it, and `by` is who made that.
    pub fn show(
        &mut self,
        rules: &dyn Ruleset,
        outlook: &Outlook,
        by: &str,
        lines: &[Line],
    ) -> Result<()> {
        let (player, module) = (player(rules, outlook)?, self.module);
        let world = World::new(module, player.stage());
        self.place_piles(&world);
        let spelt = self.speller.spell_all(&player, &world, &self.spots);
        let mut commands = self.change(spelt);
        commands.extend(windows::values(module, self.values.as_ref(), &world.stage.values));
        if self.values.replace(world.stage.values.clone()).is_none() {
            self.start = [commands, self.setting(&world)].concat();
            return Ok(());
        }
        for line in lines.iter().filter(|it| !it.routine) {
            let is_talk = line.quote.is_some() && line.text.contains(" says");
            match is_talk {
                true => commands.extend(chat(
                    &format!("&lt;{by}&gt; - "),
                    line.quote.as_deref().unwrap_or_default(),
                )),
                false => {
                    let parts = [Some(&line.text), line.detail.as_ref(), line.quote.as_ref()];
                    commands.extend(parts.into_iter().flatten().flat_map(|it| chat("* ", it)));
                }
            }
        }
        if !commands.is_empty() {
            // It removes nothing. If the player logs this step again, it says whose that was.
            commands.insert(0, format!("-/{OURS}"));
            self.steps.push(commands);
        }
        Ok(())
    }

    /// A pile that the module lacks goes along the top of the main map.
    fn place_piles(&mut self, world: &World) {
        let (module, scenario) = (self.module, world.stage.scenario);
        let holder = |window, at, pile: &String| Holder {
            window,
            at,
            pile: Some(pile.clone()),
            level: None,
        };
        for (number, deck) in module.decks.iter().enumerate() {
            let edge = module.windows[deck.window].edge;
            let in_a_hand = world
                .ground
                .map(deck.window)
                .is_none()
                .then(|| [0, 1].map(|it| edge[it] + deck.at[it]));
            if let Some(at) = world.ground.deck_spot(number).map(Spot::point).or(in_a_hand) {
                self.spots
                    .entry(deck.pile.clone())
                    .or_insert_with(|| holder(deck.window, at, &deck.pile));
            }
        }
        for thing in &world.stage.things {
            let Lies::InPile(pile) = &thing.lies else { continue };
            if !self.spots.contains_key(pile) && pile != "removed" && !is_on_a_map(pile) {
                let others = self.spots.len().saturating_sub(module.decks.len()) as i32;
                let spot = scenario.pile_spot(pile).unwrap_or(Spot(1, 100 + 200 * others, 100));
                let window = world.ground.site(&Lies::At(spot)).window;
                self.spots.extend(window.map(|it| (pile.clone(), holder(it, spot.point(), pile))));
            }
        }
    }

    /// All but the pieces and values. VASSAL gives a player the one side that nobody has a password for.
    fn setting(&self, world: &World) -> Vec<String> {
        let (module, stage) = (self.module, &world.stage);
        let mut commands = windows::boards(module, |window| world.ground.map(window));
        let marker = ["null", "0", "0", OURS].join(";");
        commands.push(command("+", [&*self.marker, "piece;;;;pbem", &marker]));
        commands.push("SETUP_STACK\t".to_owned());
        let at_the_start = module.root.within("StartupGlobalKeyCommand").count();
        commands.extend((0..at_the_start).map(|number| format!("SGKC\tSGKC{number}\ttrue")));
        let has_a_side = module.sides.iter().any(|it| it.0 == stage.side);
        for (side, title) in module.sides.iter().filter(|_| has_a_side) {
            let (password, name) = match *side == stage.side {
                true => (self.speller.password.to_owned(), &stage.player),
                false => (format!("{OTHERS}-{side}"), title),
            };
            commands.push(format!("PLAYER\t{}", join([&password, name, title], '\t')));
        }
        commands
    }

    fn state(&self, piece: &Spelt) -> String {
        let [map, x, y] = piece.holder.fields(self.module);
        let basic = join([&*map, &x, &y, &piece.slot, "1", "UniqueID", &piece.id], ';');
        nest(piece.states.iter().chain([&basic]).map(String::as_str))
    }

    /// The commands that make VASSAL's pieces into these.
    fn change(&mut self, all: Vec<Spelt>) -> Vec<String> {
        let kinds = HashMap::<_, _>::from_iter(all.iter().map(|it| (&it.id, &it.kind)));
        let gone = self.pieces.extract_if(|id, was| kinds.get(id) != Some(&&was.kind));
        let gone = BTreeSet::from_iter(gone.map(|it| it.0));
        let mut commands = Vec::from_iter(gone.iter().map(|id| command("-", [&**id])));
        let mut members = BTreeMap::<&Holder, Vec<&Spelt>>::new();
        let mut refilled = BTreeSet::new();
        for piece in &all {
            let (id, was) = (&*piece.id, self.pieces.get(&piece.id));
            let beneath = members.entry(&piece.holder).or_default();
            let under = beneath.last().filter(|_| piece.holder.id().is_some());
            if let Some(was) = was.filter(|it| it.holder != piece.holder) {
                let [to, from] = [piece, was].map(|it| it.holder.fields(self.module));
                let under = under.map_or("null", |it| &it.id);
                let fields = [id, &to[0], &to[1], &to[2], under, &from[0], &from[1], &from[2]];
                commands.push(command("M", fields.into_iter().chain(["null", OTHERS])));
            }
            match was {
                None => {
                    commands.push(command("+", [id, &piece.kind, &self.state(piece)]));
                    refilled.insert(&piece.holder);
                }
                Some(was) if was.states != piece.states => {
                    commands.push(command("D", [id, &self.state(piece)]))
                }
                Some(_) => {}
            }
            beneath.push(piece);
        }
        let emptied = Vec::from_iter(self.holders.keys().chain(self.spots.values()).cloned());
        emptied.iter().for_each(|it| _ = members.entry(it).or_default());
        for (holder, pieces) in members {
            let Some(id) = holder.id() else { continue };
            let (kind, state) = self.spell_holder(holder, &pieces);
            match self.holders.insert(holder.clone(), state.clone()) {
                None => commands.push(command("+", [&*id, &kind(), &state])),
                Some(was) if was == state && !refilled.contains(holder) => {}
                Some(_) => commands.push(command("D", [&*id, &state])),
            }
        }
        self.pieces = all.into_iter().map(|it| (it.id.clone(), it)).collect();
        commands
    }

    /// Its type, which is seldom wanted, and its state.
    fn spell_holder(
        &self,
        holder: &Holder,
        pieces: &[&Spelt],
    ) -> (impl Fn() -> String + use<'a>, String) {
        let (module, pile) = (self.module, holder.pile.clone());
        let (mut fields, ids) =
            (holder.fields(module).to_vec(), pieces.iter().map(|it| it.id.clone()));
        match &pile {
            None => fields.extend(ids),
            Some(pile) => {
                let usual = module.decks.iter().any(|it| it.pile == *pile && it.is_face_down);
                fields.push(pieces.last().map_or(usual, |it| it.is_face_down).to_string());
                fields.extend((!pieces.is_empty()).then(|| join(ids, ',')));
            }
        }
        let kind = move || {
            let Some(pile) = &pile else { return "stack".to_owned() };
            match Deck::read_all(&module.root).into_iter().find(|it| it.0.pile == *pile) {
                Some((deck, element)) => deck_type(Some(element), &deck.title),
                None => deck_type(None, pile),
            }
        };
        (kind, join(fields, ';'))
    }

    /// A saved game, if it has been shown only one position.
    pub fn finish(self) -> Result<Vec<u8>> {
        let root = &self.module.root;
        write([root.word("name"), root.word("version")], &self.start, &self.steps)
    }
}
