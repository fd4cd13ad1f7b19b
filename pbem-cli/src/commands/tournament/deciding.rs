//! What a director decides by himself. Each goes on his signed record, and on the site.

use std::path::PathBuf;

use pbem_client::failure::{Exit, Result};
use pbem_client::judging::tournament::{Award, Decision, Entry, end_of_day};
use pbem_client::records::Home;
use pbem_client::text::slug;
use pbem_core::Hash;

use crate::input;

#[derive(clap::Subcommand)]
pub enum Decide {
    /// Add a player, from the next round on
    Enter {
        card: PathBuf,
        #[arg(long)]
        address: Option<String>,
        /// What he is seeded by
        #[arg(long, value_name = "N")]
        rating: Option<i32>,
    },
    /// Leave a player out, from the next round on
    Withdraw { player: String },
    /// Give a player who has lost his key a new one, in his open games and every later round
    Rekey {
        /// His new card
        card: PathBuf,
        /// Whose it is [default: the name on the card]
        #[arg(long, value_name = "NAME")]
        player: Option<String>,
    },
    /// Set the day after which this round's open games are listed for adjudication
    Closes {
        /// Like 2027-03-31
        date: String,
    },
    /// Decide the game that --game names, as after a no-show or a fork, or on time
    Award {
        /// With no winner and no --draw, neither player scores
        winner: Option<String>,
        #[arg(long, conflicts_with = "winner")]
        draw: bool,
        /// Your reasons, which are published
        #[arg(long, value_name = "TEXT")]
        why: String,
    },
    /// Record that the game that --game names was played elsewhere, on your word
    Result {
        #[arg(required_unless_present = "draw")]
        winner: Option<String>,
        #[arg(long, conflicts_with = "winner")]
        draw: bool,
        /// Where and how it was played, which is published
        #[arg(long, value_name = "TEXT", default_value = "")]
        why: String,
    },
}

impl Decide {
    pub fn run(self, home: &Home, name: &str, game: Option<&str>) -> Result<Exit> {
        let (locked, is_report) = (home.lock()?, matches!(self, Self::Result { .. }));
        match self {
            Self::Enter { card, address, rating } => {
                let (player, address) =
                    (input::card(&card)?, address.map(|it| it.parse()).transpose()?);
                locked.decide(name, Decision::Enter(Entry { player: player.clone(), rating }))?;
                out!("{} ({}) plays from the next round on.", player.name, player.card.words());
                locked.add_addresses(
                    name,
                    address.map(|it| (player.name, it)).into_iter().collect(),
                )?;
            }
            Self::Withdraw { player } => {
                locked.decide(name, Decision::Withdraw(slug(&player)))?;
                out!(
                    "{player} is paired no more. If he has a game open, `pbem tournament award` ends it."
                );
            }
            Self::Rekey { card, player } => {
                let mut card = input::card(&card)?;
                card.name = player.map_or(card.name, |it| slug(&it));
                locked.decide(name, Decision::Key(card.clone()))?;
                out!("{} now has the key \"{}\".", card.name, card.card.words());
                note!("`pbem tournament send` seats it in his open games.");
            }
            Self::Closes { date } => {
                let round = locked.decide(name, Decision::Closes(end_of_day(&date)?))?.rounds.len();
                out!("Round {round} closes at the end of {date}, UTC.");
            }
            Self::Award { winner, draw, why } | Self::Result { winner, draw, why } => {
                let game = home.pick_game_of(&home.tournament(name)?, game)?;
                let award = Award {
                    game,
                    winner: winner.as_deref().map(slug),
                    is_draw: draw,
                    is_report,
                    why,
                };
                let words = award.words();
                locked.decide(name, Decision::Award(award))?;
                announce(home, name, game, &words)?;
            }
        }
        Ok(Exit::Fine)
    }
}

fn announce(home: &Home, name: &str, game: Hash, words: &str) -> Result<()> {
    let (tournament, meetings) = home.tournament_with_meetings(name)?;
    for (meeting, (title, _)) in
        meetings.iter().zip(tournament.titles()).filter(|it| it.0.game == game)
    {
        out!("{title} is {words}.");
        tournament.remarks_on(meeting).iter().for_each(|remark| note!("{remark}"));
        if meeting.round < tournament.rounds.len() {
            note!("The later rounds stay as they were paired.");
        }
    }
    note!("If the game is still open, `pbem tournament send` ends it and tells its players.");
    Ok(())
}
