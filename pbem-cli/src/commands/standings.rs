//! `pbem standings`

use std::path::{Path, PathBuf};

use serde_json::json;

use crate::console::{print_json, print_lines};
use crate::failure::{Exit, Result};
use crate::home::{cards, files};
use crate::tournament::standings;
use crate::tournament::survey::Survey;

/// Verify a folder of games, and add up the results by player's key
#[derive(clap::Args)]
#[command(
    after_help = "A win is 1 point and a draw a half. Copies of one game count once, and a forked game not at all.\n\n\
    Example:\n  pbem standings games --keys roster --csv"
)]
pub struct Standings {
    /// The folder of logs
    folder: PathBuf,
    /// Name the players from this folder of cards
    #[arg(long, value_name = "DIR")]
    keys: Option<PathBuf>,
    /// Print as CSV, for a spreadsheet
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    /// Print as JSON
    #[arg(long)]
    json: bool,
}

impl Standings {
    pub fn run(self) -> Result<Exit> {
        let roster = self.keys.as_deref().map(cards::full_roster).transpose()?;
        let survey = Survey::of(&self.folder)?;
        let table = standings::add_up(&survey, roster.as_deref());
        let left_out = survey.troubles();
        if self.json {
            print_json(&json!({"players": table, "left_out": left_out}));
        } else if self.csv {
            files::export(Path::new("-"), &standings::csv(&table))?;
        } else {
            print_lines(&standings::lines(&table));
        }
        left_out.iter().for_each(|trouble| note!("Not counted: {trouble}"));
        Ok(Exit::Fine)
    }
}
