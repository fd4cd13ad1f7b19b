//! Playing with one who is in VASSAL: his logs as turns, ours as logs, a game that has moved
//! over, and old games replayed.

mod comparing;
mod drafting;
mod entering;
mod matching;
mod replaying;
mod series;
mod spelling;
mod taking;
mod windows;
mod writing;

use pbem_ruleset::{Hash, Outlook, Planned, Ruleset};
use pbem_table::table::stage::Player;
use serde_json::{Value, json};

pub use self::drafting::{Drafted, Drafter};
pub use self::entering::Entering;

pub use self::replaying::{Frame, Replay};
pub use self::writing::{Export, Writer};
use crate::files::package::Allowance;
use crate::files::saved::Saved;
use crate::game::Game;
use crate::import::catalogue::{Catalogue, Shelf, read_json};
use crate::module::Module;
use crate::{Refusal, Result};

/// A home's own copy of a game's module.
pub struct OwnModule(Module);

/// A log, as that module reads it.
pub struct Logged {
    module: Module,
    game: Game,
}

impl OwnModule {
    pub fn read(shelf: &dyn Shelf, catalogue: &Catalogue) -> Result<Self> {
        let damaged = || Refusal::new("the module's file is damaged").hint("Import it again.");
        Module::read(read_json(shelf, catalogue.source).ok_or_else(damaged)?).map(Self)
    }
}

/// Refuses what is cut short, has no steps, or is of another module.
fn read_log(module: &mut Module, saved: &Saved) -> Result<Game> {
    if let Some((name, _)) = saved.module.as_ref().filter(|it| it.0 != module.name) {
        return Err(Refusal::new(format!(
            "it is of the module \"{name}\", and this game is of \"{}\"",
            module.name
        )));
    }
    saved.check_whole()?;
    Game::read(module, saved)
}

impl Logged {
    /// The shelf learns any counter that only this log has.
    pub fn read(shelf: &dyn Shelf, catalogue: &Catalogue, file: &[u8]) -> Result<Self> {
        let saved = Saved::read(file, &mut Allowance::default())?;
        let OwnModule(mut module) = OwnModule::read(shelf, catalogue)?;
        let game = read_log(&mut module, &saved)?;
        if game.steps.is_empty() {
            return Err(Refusal::new("it is a saved game, or a log with no steps")
                .hint("In VASSAL, choose Begin Logfile, take your turn, and choose End Logfile."));
        }
        crate::import::learn(shelf, catalogue, &mut module)?;
        Ok(Self { module, game })
    }
}

fn player<'a>(rules: &'a dyn Ruleset, outlook: &'a Outlook) -> Result<Player<'a>> {
    Player::of(rules, outlook).ok_or_else(|| Refusal::new("this game has no pieces"))
}

/// What the marker in a game's exports starts with.
fn marker_of(game: Hash) -> String {
    format!("{game:.16}")
}

/// Makes the module's own marks its doing and not the player's, so that the story passes over them.
fn fold_marks(planned: &mut [Planned]) {
    let is_a_mark = |act: &Value| {
        let values = act["values"].as_object().filter(|_| act["do"] == "set");
        values.is_some_and(|it| it.keys().all(|name| pbem_table::table::values::is_inner(name)))
    };
    for event in planned {
        let Planned::Act(order) = event else { continue };
        let acts = order["acts"].as_array().filter(|_| order["by_hand"] != 0);
        let Some(acts) = acts.filter(|it| it.iter().any(is_a_mark)) else { continue };
        let (marks, own): (Vec<_>, Vec<_>) =
            acts.iter().cloned().partition(|it| is_a_mark(it) || it["do"] == "reveal");
        order["by_hand"] = json!(own.len());
        order["acts"] = json!([own, marks].concat());
    }
}
