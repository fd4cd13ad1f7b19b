//! `pbem standings`

use std::path::{Path, PathBuf};

use pbem_client::failure::{Exit, Failure, Result};
use pbem_client::judging::standings;
use pbem_client::judging::summary::Summary;
use pbem_client::records::cards::{self, NamedCard};
use pbem_client::text::slug;
use pbem_core::KeyCard;
use serde_json::json;

use crate::console::Form;
use crate::{disk, files, folders, input};

/// Verify a folder of games, and add up the results by player's key
#[derive(clap::Args)]
#[command(
    after_help = "A win is 1 point and a draw a half. Copies of one game count once, and a forked game only if it was finished and not won by the forker.\n\n\
    Example:\n  pbem standings games --keys roster --referee director --csv"
)]
pub struct Standings {
    /// The folder of logs
    folder: PathBuf,
    /// Name the players from this folder of cards
    #[arg(long, value_name = "DIR")]
    keys: Option<PathBuf>,
    /// Count only the games of this referee, by his name on the roster; once for each
    #[arg(long = "referee", value_name = "NAME", requires = "keys")]
    referees: Vec<String>,
    /// Print as CSV, for a spreadsheet
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    #[command(flatten)]
    form: Form,
}

impl Standings {
    pub fn run(self) -> Result<Exit> {
        let roster = self.keys.as_deref().map(input::full_roster).transpose()?;
        let survey = folders::survey(&self.folder)?;
        let mut games: Vec<_> = survey.games.iter().filter_map(|game| game.counted()).collect();
        let mut left_out = survey.troubles();
        let mut remarks = Vec::new();
        if let Some(roster) = &roster {
            let directors = self.directors(&games, roster)?;
            let mut official = directors.clone();
            if self.referees.is_empty() {
                official.extend(roster.iter().map(|listed| listed.card));
            }
            let unofficial = |game: &&Summary| standings::unofficial(game, &official, roster);
            // Friends who have no referee at all still get their table.
            if !self.referees.is_empty() || games.iter().any(|game| unofficial(game).is_none()) {
                left_out.extend(games.iter().filter_map(unofficial));
                games.retain(|game| unofficial(game).is_none());
            }
            remarks.extend(
                games.iter().filter_map(|it| standings::unofficial(it, &directors, roster)),
            );
            if directors.is_empty() {
                remarks.extend(standings::several_referees(&games, roster));
            }
        }
        let table = standings::add_up(&games, roster.as_deref());
        if self.csv {
            files::export(Path::new("-"), &standings::csv(&table))?;
        } else {
            let json = json!({"players": table, "left_out": left_out, "remarks": remarks});
            self.form.print(&json, &standings::lines(&table));
        }
        left_out.iter().for_each(|trouble| note!("Not counted: {trouble}"));
        remarks.iter().for_each(|remark| note!("Counted, but check {remark}"));
        if !remarks.is_empty() {
            note!("`--referee NAME` counts only the games that he refereed.");
        }
        Ok(Exit::Fine)
    }

    /// Those named, or else whoever runs this, if he has refereed any of the games.
    fn directors(&self, games: &[&Summary], roster: &[NamedCard]) -> Result<Vec<KeyCard>> {
        if self.referees.is_empty() {
            let me = disk::home().and_then(|home| home.identity()).ok().flatten().map(|me| me.card);
            let referees =
                |me: &KeyCard| games.iter().any(|it| standings::referee(it) == Some(*me));
            return Ok(Vec::from_iter(me.filter(referees)));
        }
        let card = |name: &String| {
            cards::named(roster, &slug(name))?.ok_or_else(|| {
                Failure::new(format!("`{name}` is not on the roster"))
                    .hint("Spell the name as on the referee's card, or add his card to the folder.")
            })
        };
        self.referees.iter().map(card).collect()
    }
}
