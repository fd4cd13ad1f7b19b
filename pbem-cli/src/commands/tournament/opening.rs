//! `pbem tournament new` and `restore`

use std::path::{Path, PathBuf};

use pbem_client::club::is_link;
use pbem_client::failure::{Exit, Failure, Result};
use pbem_client::judging::tournament::roster::Sheet;
use pbem_client::judging::tournament::{Bids, Papers, Remains, System, Terms};
use pbem_client::records::Home;
use pbem_client::records::cards::NamedCard;
use pbem_client::text::{count, slug};
use pbem_core::Scenario;

use crate::commands::scenarios::{self, HouseRules};
use crate::commands::{key, receive};
use crate::input;

/// Open a tournament
#[derive(clap::Args)]
pub struct New {
    name: String,
    /// A folder of the players' cards; or a club's members' link, where they then sign up
    #[arg(long, value_name = "DIR")]
    roster: PathBuf,
    /// A spreadsheet of names, with mail addresses or ratings to seed by, as CSV [default: any .csv among the cards]
    #[arg(long, value_name = "FILE")]
    addresses: Option<PathBuf>,
    /// A shipped scenario or a scenario file
    #[arg(long, default_value = "open")]
    scenario: String,
    #[command(flatten)]
    rules: HouseRules,
    /// swiss, round-robin, knockout or double-elimination
    #[arg(long, default_value = "swiss", value_parser = system)]
    system: System,
    /// Of a Swiss [default: enough to find one winner]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..))]
    rounds: Option<u8>,
    /// The days allowed for a move
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    days: Option<u16>,
    /// Make each pairing two games, with the sides swapped
    #[arg(long)]
    both_sides: bool,
    /// Have the players bid for sides: open or sealed
    #[arg(long, value_name = "HOW", value_parser = bids, conflicts_with = "both_sides")]
    bids: Option<Bids>,
    /// Count a draw as a win for this side
    #[arg(long, value_name = "SIDE")]
    draws_to: Option<String>,
    /// If you play too: whose card, in the roster, referees your games
    #[arg(long, value_name = "NAME")]
    assistant: Option<String>,
}

fn system(typed: &str) -> std::result::Result<System, &'static str> {
    serde_json::from_value(slug(typed).into())
        .map_err(|_| "a system is swiss, round-robin, knockout or double-elimination")
}

fn bids(typed: &str) -> std::result::Result<Bids, &'static str> {
    serde_json::from_value(slug(typed).into()).map_err(|_| "bids are open or sealed")
}

/// A shipped scenario's name, or the text of a scenario file or an imported set-up.
pub(super) fn scenario(home: &Home, typed: &str) -> Result<String> {
    let scenario = scenarios::load(typed)?;
    let shipped = Some(typed.to_lowercase()).filter(|it| Scenario::named(it).is_some());
    let imported = || home.set_up_text(typed).filter(|_| !Path::new(typed).exists());
    let known = shipped.or_else(imported).or_else(|| scenario.text_with_pictures());
    known.map_or_else(|| input::read_text(Path::new(typed)), Ok)
}

impl New {
    pub fn run(self, home: &Home) -> Result<Exit> {
        let link = self.roster.to_str().filter(|it| is_link(it));
        let mut roster =
            if link.is_some() { home.friends()? } else { input::full_roster(&self.roster)? };
        let assistant = self.assistant.as_deref().map(|typed| {
            let card = roster.extract_if(.., |it| it.name == slug(typed)).next();
            card.ok_or_else(|| Failure::new(format!("there is no card for the assistant, {typed}")))
        });
        let (assistant, had_key) = (assistant.transpose()?, home.has_key());
        let sheet = self.sheet(&[&roster[..], assistant.as_slice()].concat())?;
        let mut papers = Papers { addresses: sheet.addresses.clone(), sign_up: None };
        if let Some(link) = link {
            home.choose_club(link)?;
            (roster, papers.sign_up) = (Vec::new(), Some(home.new_token()?));
        }
        let me = home.identity()?.map(|me| me.card).filter(|_| assistant.is_none());
        if roster.extract_if(.., |it| Some(it.card) == me).count() > 0 {
            note!(
                "Your own card is left out, since you referee. To play too, name an `--assistant`."
            );
        }
        let roster = Vec::from_iter(roster.into_iter().map(|player| sheet.entry(player)));
        let rated = roster.iter().filter(|it| it.rating.is_some()).count();
        let terms = Terms {
            title: self.name,
            system: self.system,
            rounds: self.rounds.map(usize::from),
            days: self.days,
            both_sides: self.both_sides,
            scenario: scenario(home, &self.scenario)?,
            bids: self.bids,
            draws_to: self.draws_to.as_deref().map(slug),
            as_printed: self.rules.chosen(),
            assistant,
        };
        let (players, name) =
            (count(roster.len(), "player"), home.lock()?.open_tournament(terms, roster, &papers)?);
        if !had_key {
            key::announce_new_key(home);
        }
        home.take_entries(&name)?;
        match home.sign_up_link(papers.sign_up)? {
            Some(link) => out!("`{name}` is open. Players sign up at {link}"),
            None => out!(
                "`{name}` is open, with {players}, and addresses for {}.",
                papers.addresses.len()
            ),
        }
        if rated > 0 {
            out!(
                "It is seeded by the ratings of {}. Any others come last.",
                count(rated, "player")
            );
        }
        note!("`pbem tournament next` starts the first round.");
        Ok(Exit::Fine)
    }

    fn sheet(&self, people: &[NamedCard]) -> Result<Sheet> {
        let mut sheets = input::files_in(&self.roster).unwrap_or_default();
        sheets.retain(|path| {
            self.addresses.is_none()
                && path.extension().is_some_and(|it| it.eq_ignore_ascii_case("csv"))
        });
        let (names, mut sheet) =
            (Vec::from_iter(people.iter().map(|it| &*it.name)), Sheet::default());
        for path in sheets.iter().chain(&self.addresses) {
            sheet.read(&input::read_text(path)?, &names).map_err(|it| it.about(path.display()))?;
            sheet.unknown.drain(..).for_each(|line| note!("{}: {line}", path.display()));
            let mut lacking = names.clone();
            lacking.retain(|name| !sheet.addresses.contains_key(*name));
            if !lacking.is_empty() {
                note!("{} has no address for {}.", path.display(), lacking.join(", "));
            }
        }
        Ok(sheet)
    }
}

/// Take up your tournament again from its published site or signed record, after `pbem key restore`
#[derive(clap::Args)]
pub struct Restore {
    /// The site's folder or zip, or its tournament.jsonl and any logs of its games
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// A spreadsheet of names and mail addresses, as CSV, since no site has them
    #[arg(long, value_name = "FILE")]
    addresses: Option<PathBuf>,
    /// Go on from this record, even where it parts from the one that is here
    #[arg(long)]
    settle: bool,
}

impl Restore {
    pub fn run(self, home: &Home) -> Result<Exit> {
        let mut files = Vec::new();
        for path in &self.files {
            for path in if path.is_dir() { input::files_in(path)? } else { vec![path.clone()] } {
                files.push((path.display().to_string(), input::read(&path)?));
            }
        }
        let sheet = self.addresses.as_deref().map(input::read_text).transpose()?;
        let (remains, locked) = (Remains::of(files)?, home.lock()?);
        let (names, received) = locked.restore_tournaments(remains, self.settle)?;
        for (name, sheet) in names.iter().filter_map(|name| Some((name, sheet.as_ref()?))) {
            let (tournament, mut read) = (home.tournament(name)?, Sheet::default());
            let people = tournament.entrants.iter().map(|it| &it.name);
            let people = people.chain(tournament.terms.assistant.iter().map(|it| &it.name));
            read.read(sheet, &Vec::from_iter(people.map(String::as_str)))?;
            read.unknown.iter().for_each(|line| note!("{line}"));
            locked.add_addresses(name, read.addresses)?;
        }
        Ok(receive::report_trouble(&received))
    }
}
