//! VASSAL's modules and saved games, as scenarios for the table, and their commands as its acts. Nothing in one is trusted, and none
//! of its Java is ever run.
//!
//! Each folder uses only those before it: `files`, `expression`, `module`, `world`, `import`.

mod expression;
mod files;
mod import;
mod module;
mod world;

use pbem_ruleset::Refusal;

pub use self::files::html::Part;
pub use self::files::picture::{Picture, media_type, orientation, untagged};
pub use self::import::catalogue::{Catalogue, Chart, SetUp, Shelf};
pub use self::import::{Imported, Made, adopt, import};
pub use self::world::Scripts;

type Result<T> = std::result::Result<T, Refusal>;
