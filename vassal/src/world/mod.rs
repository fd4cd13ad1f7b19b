//! A position as a module sees it, and the running of its commands there. It is a copy of the table as one
//! player knows that.

mod attaching;
mod changes;
mod functions;
mod ground;
mod keys;
mod locations;
mod looks;
mod mats;
mod menus;
mod moving;
mod preferences;
mod properties;
mod reports;
mod scatter;
mod scripts;
mod seeking;
mod selecting;
mod starting;
mod toolbar;
mod trial;

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use pbem_table::table::Values;
use pbem_table::table::stage::{Cover, Lies, Outcome, Sight, Stage, Thing};

pub use self::attaching::{id_for, unit_in};
pub use self::ground::Ground;
pub use self::properties::Subject;
use self::properties::View;
use self::scatter::Scatter;
pub use self::scripts::Scripts;
use self::seeking::Seeking;
pub use self::starting::started;
pub use self::trial::{Refused, refused_commands, share_of_commands};
use crate::expression::{Flow, Meter, Stop};
use crate::files::xml::plain;
use crate::module::Module;
use crate::module::kind::Kind;
use crate::module::library::MOST_PIECES;

/// Things go by their places on the stage.
pub struct World<'a> {
    module: &'a Module,
    pub stage: Stage<'a>,
    pub ground: Ground<'a>,
    kinds: Vec<OnceCell<Option<Arc<Kind>>>>,
    packs: Vec<OnceCell<Pack>>,
    mats: OnceCell<Vec<usize>>,
    meter: Meter,
    outcome: RefCell<Outcome>,
    answers: VecDeque<String>,
    /// How a piece was when it was last given a key from outside, for its reports.
    snapshots: HashMap<usize, Thing>,
    /// What each loop has counted to, by its piece and property.
    indexes: HashMap<(Option<usize>, String), i32>,
    /// What the player has given the command to.
    chosen: Vec<usize>,
    /// The place that a piece's command was chosen for, as properties.
    located: Vec<(&'static str, String)>,
    /// The things at each named place, until one moves.
    places: OnceCell<HashMap<String, Vec<usize>>>,
    /// The mat that has carried each piece in this command.
    carried: HashMap<usize, usize>,
    /// What the commands for the start make of the player's preferences.
    first_preferences: OnceCell<Values>,
    scatter: Scatter,
    seeking: Seeking,
    is_silenced: bool,
    /// While looks are worked out, which must be the same for everyone.
    is_public: Cell<bool>,
}

/// The kinds that a secret card may be, and a kind with what they have in common.
struct Pack {
    kinds: Vec<Arc<Kind>>,
    common: Arc<Kind>,
}

/// Whose expression is being worked out: a piece's, a window's, or else the module's.
#[derive(Clone, Copy, Default)]
struct Asker {
    piece: Option<usize>,
    window: Option<usize>,
}

impl From<usize> for Asker {
    fn from(piece: usize) -> Self {
        Self { piece: Some(piece), window: None }
    }
}

impl<'a> World<'a> {
    pub fn new(module: &'a Module, stage: Stage<'a>) -> Self {
        Self {
            module,
            ground: Ground::new(module, stage.scenario),
            kinds: stage.things.iter().map(|_| OnceCell::new()).collect(),
            packs: stage.packs.iter().map(|_| OnceCell::new()).collect(),
            stage,
            mats: OnceCell::new(),
            meter: Meter::new(module.options.keeps_zeros),
            outcome: RefCell::default(),
            answers: VecDeque::new(),
            snapshots: HashMap::new(),
            indexes: HashMap::new(),
            chosen: Vec::new(),
            located: Vec::new(),
            places: OnceCell::new(),
            carried: HashMap::new(),
            first_preferences: OnceCell::new(),
            scatter: Scatter::default(),
            seeking: Seeking::default(),
            is_silenced: false,
            is_public: Cell::new(false),
        }
    }

    fn thing(&self, at: usize) -> &Thing {
        &self.stage.things[at]
    }

    /// Gives where it lay.
    fn lay(&mut self, at: usize, lies: Lies) -> Lies {
        self.places.take();
        std::mem::replace(&mut self.stage.things[at].lies, lies)
    }

    fn all(&self) -> std::ops::Range<usize> {
        0..self.stage.things.len()
    }

    fn pack(&self, pack: usize) -> &Pack {
        self.packs[pack].get_or_init(|| {
            let kinds =
                self.stage.packs[pack].iter().filter_map(|slot| self.module.library.kind(slot));
            let kinds = Vec::from_iter(kinds);
            Pack { common: Kind::common_to(&kinds).into(), kinds }
        })
    }

    /// `None` for another side's block, and for a piece that the module lacks.
    pub fn kind(&self, at: usize) -> Option<&Arc<Kind>> {
        let find = || match (self.thing(at), self.thing(at).pack) {
            (thing, Some(pack)) if thing.slot.is_empty() => Some(self.pack(pack).common.clone()),
            (thing, _) => self.module.library.kind(&thing.slot),
        };
        self.kinds[at].get_or_init(find).as_ref()
    }

    fn subject(&self, at: usize) -> Option<Subject<'_>> {
        Some(Subject { at, thing: self.thing(at), kind: self.kind(at)? })
    }

    fn view(&self, asker: impl Into<Asker>) -> View<'_> {
        let Asker { piece, window } = asker.into();
        View { window, ..self.view_of(piece.and_then(|at| self.subject(at))) }
    }

    fn view_of<'w>(&'w self, piece: Option<Subject<'w>>) -> View<'w> {
        View { world: self, piece, window: None, given: &[], before: None, is_a_report: false }
    }

    pub fn add(&mut self, thing: Thing) -> Flow<usize> {
        self.meter.spend(self.stage.things.len())?;
        if self.stage.things.len() > 2 * MOST_PIECES {
            return Err(Stop::Endless);
        }
        self.stage.things.push(thing);
        self.kinds.push(OnceCell::new());
        self.mats.take();
        self.places.take();
        Ok(self.stage.things.len() - 1)
    }

    /// What the player knows of a secret has been used.
    fn examine(&self, at: usize) {
        if self.thing(at).sight == Sight::Mine && !self.is_public.get() {
            self.outcome.borrow_mut().examined.insert(at);
        }
    }

    /// Its kind, to one who asks about some other thing. Looks are worked out from no secret.
    fn kind_as_known(&self, at: usize) -> Option<&Arc<Kind>> {
        match self.thing(at) {
            Thing { sight: Sight::Public, .. } => self.kind(at),
            Thing { pack: Some(pack), .. } => Some(&self.pack(*pack).common),
            _ if self.is_public.get() => None,
            _ => self.kind(at).inspect(|_| self.examine(at)),
        }
    }

    /// Whether VASSAL would keep it from the others by where it is, and not by a trait.
    fn is_in_private(&self, lies: &Lies) -> bool {
        self.ground.site(lies).window.is_some_and(|it| self.module.windows[it].owners.is_some())
    }

    /// Whether only a module may move it. The table's counter says so of more than the kind does.
    pub fn is_fixed(&self, at: usize) -> bool {
        let listed = self.stage.scenario.counters.iter().find(|it| it.slot == self.thing(at).slot);
        listed.map_or_else(|| self.kind(at).is_some_and(|it| it.never_moves()), |it| it.fixed)
    }

    pub fn is_invisible(&self, thing: &Thing) -> bool {
        thing.cover == Cover::Hidden && !self.is_in_private(&thing.lies)
    }

    fn pass_over(&self) {
        self.outcome.borrow_mut().has_passed_over = true;
    }

    /// The player's next answer, which must be one of `choices` if there are any.
    fn answer(&mut self, prompt: &str, now: &str, choices: Vec<String>) -> Flow<String> {
        let answer = self.answers.pop_front().and_then(|typed| match choices.is_empty() {
            true => Some(typed),
            false => choices.iter().find(|it| plain(it).eq_ignore_ascii_case(&typed)).cloned(),
        });
        answer.ok_or_else(|| {
            Stop::Asks(plain(prompt), plain(now), choices.iter().map(|it| plain(it)).collect())
        })
    }
}
