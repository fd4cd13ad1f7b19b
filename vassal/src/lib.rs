//! VASSAL's modules and saved games, as scenarios for the table, and their commands as its acts. Nothing in one is trusted, and none
//! of its Java is ever run.
//!
//! Each folder uses only those before it: `files`, `expression`, `module`, `world`, `game`, `import`, `logs`.

mod expression;
mod files;
mod game;
mod import;
mod logs;
mod module;
mod world;

use pbem_ruleset::Refusal;
pub use pbem_table::table::values::SECRETS_DUE;

pub use self::files::html::Part;
pub use self::files::picture::{Picture, media_type, orientation, untagged};
pub use self::files::saved::is_an_export;
pub use self::import::brought::{Brought, SOURCE};
pub use self::import::catalogue::{Catalogue, Chart, SetUp, Shelf};
pub use self::import::{Imported, Made, adopt, import};
pub use self::logs::{
    Drafted, Drafter, Entering, Export, Frame, Logged, OwnModule, Replay, Writer,
};
pub use self::world::Scripts;

type Result<T> = std::result::Result<T, Refusal>;
