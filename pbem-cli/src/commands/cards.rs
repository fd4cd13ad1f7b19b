//! The commands for a game with cards.

use pbem_client::failure::{Exit, Failure, Result};
use pbem_client::text::slug;
use pbem_client::views::cards;
use pbem_core::{CardOrder, Game, Leave, UnlockRequest};
use serde_json::json;

use super::Which;
use crate::console::{print_json, print_lines};

/// Show your cards, the piles, and what waits on whom
#[derive(clap::Args)]
#[command(after_help = "Example:\n  pbem hand")]
pub struct Hand {
    /// Print the names of your cards as JSON
    #[arg(long)]
    json: bool,
}

impl Hand {
    pub fn run(self, which: &Which) -> Result<Exit> {
        let (home, mine) = which.look()?;
        let (played, seat) = (mine.log.game(), &mine.record.seat);
        let turn =
            (mine.has_move() || mine.may_write_slips()).then(|| home.turn(&mine)).transpose()?;
        let (game, table) = match &turn {
            Some(turn) => (turn.game(), turn.game().cards(turn.viewer())),
            None => (played, played.cards(&home.viewer(played, seat)?)),
        };
        let mut table = table.ok_or_else(|| {
            Failure::new("this game has no cards")
                .hint("A scenario file gives them, under `[decks.NAME]`.")
        })?;
        let own = table.piles.extract_if(.., |pile| pile.owner.as_ref() == Some(seat)).next();
        if self.json {
            print_json(&json!({"hand": own.as_ref().map(cards::names).unwrap_or_default()}));
            return Ok(Exit::Fine);
        }
        if let Some(own) = &own {
            out!("{}", if own.cards.is_empty() { "Your hand is empty." } else { "Your hand:" });
            print_lines(&cards::hand(own));
        }
        out!("On the table:");
        let lines = [cards::piles(&table), table.waiting, unlock_advice(game, seat)].concat();
        print_lines(&game.names().spell_all(lines));
        Ok(Exit::Fine)
    }
}

/// Each request that the player has to answer, with what to type.
pub fn unlock_advice(game: &Game, seat: &str) -> Vec<String> {
    let advise = |UnlockRequest { cards, what, why, leave, always }| {
        let Some(number) = cards.first() else {
            return vec![format!("To unlock {what}, run `pbem unlock` and `pbem send`.")];
        };
        let (grant, refuse) =
            (format!("`pbem unlock {number}`"), format!("`pbem refuse {number}`"));
        match leave {
            Leave::Usual => {
                vec![format!("Your turn will unlock {what}, as is usual. {refuse} stops that.")]
            }
            Leave::Refused => {
                vec![format!("You have refused to unlock {what}. {grant} would still agree.")]
            }
            Leave::Asked => {
                let always = always.map(|(pile, count)| {
                    format!(" `pbem allow {pile} {count}` agrees to such draws from now on.")
                });
                vec![
                    format!("You are asked to unlock {what}. {}", why.unwrap_or_default()),
                    format!(
                        "If the game's rules allow it, run {grant}, and if not, {refuse}.{}",
                        always.unwrap_or_default()
                    ),
                ]
            }
        }
    };
    game.names().spell_all(game.requests(seat).into_iter().flat_map(advise).collect())
}

#[derive(clap::Args)]
pub struct CardName {
    /// Its name, the start of that, or its #number from `pbem hand`
    #[arg(required = true)]
    card: Vec<String>,
}

#[derive(clap::Args)]
pub struct Laying {
    #[command(flatten)]
    card: CardName,
    /// Nobody else sees what it is
    #[arg(long)]
    face_down: bool,
    /// The pile that it goes on, which may be a new one [default: its deck's discard pile]
    #[arg(long, value_name = "PILE")]
    to: Option<String>,
}

#[derive(clap::Subcommand)]
pub enum CardCommand {
    /// Draw cards; you can read them once the others have unlocked them
    #[command(after_help = "Example:\n  pbem draw events 8")]
    Draw {
        deck: String,
        #[arg(default_value_t = 1)]
        count: usize,
    },
    /// Deal cards to a player
    #[command(after_help = "Example:\n  pbem deal events 8 --to bob")]
    Deal {
        deck: String,
        #[arg(default_value_t = 1)]
        count: usize,
        #[arg(long, value_name = "SEAT")]
        to: String,
    },
    /// Play a card from your hand
    #[command(
        after_help = "Cards that are played face down are turned up once every player has played one.\n\n\
        Examples:\n  pbem play Blockade\n  pbem play Blockade --face-down\n  pbem play Blockade --to removed"
    )]
    Play(Laying),
    /// Discard a card from your hand
    #[command(
        after_help = "Examples:\n  pbem discard Blockade\n  pbem discard Blockade --face-down\n  pbem discard Blockade --face-down --to events --under"
    )]
    Discard {
        #[command(flatten)]
        laying: Laying,
        #[arg(long, help = "Put it at the bottom of the pile")]
        under: bool,
    },
    /// Take a card at random from a player, or one by name from a pile
    #[command(
        after_help = "Examples:\n  pbem take --random bob\n  pbem take --random bob --to discard\n  pbem take Blockade\n  pbem take Blockade --from events"
    )]
    Take {
        /// Its name
        #[arg(required_unless_present = "random", conflicts_with = "random")]
        card: Vec<String>,
        /// The pile that it is in; one that lies face down is searched, with the others' leave
        #[arg(long, value_name = "PILE", conflicts_with = "random")]
        from: Option<String>,
        /// Have a die pick it from this player's hand, or from this pile
        #[arg(long, value_name = "SEAT")]
        random: Option<String>,
        /// Turn it up on this pile, and do not take it in hand
        #[arg(long, value_name = "PILE", requires = "random")]
        to: Option<String>,
    },
    /// Give a card to a player, unseen by the rest
    #[command(after_help = "Example:\n  pbem give Blockade --to bob")]
    Give {
        #[command(flatten)]
        card: CardName,
        #[arg(long, value_name = "SEAT")]
        to: String,
    },
    /// Show a card and keep it
    #[command(after_help = "Example:\n  pbem show-card Blockade --to bob")]
    ShowCard {
        #[command(flatten)]
        card: CardName,
        /// The one player who sees it [default: everyone]
        #[arg(long, value_name = "SEAT")]
        to: Option<String>,
    },
    /// Turn up the top card of a deck, or all that lies face down in another pile
    #[command(after_help = "Example:\n  pbem turn-up events")]
    TurnUp {
        pile: String,
        /// So many from the top
        count: Option<usize>,
        /// The pile that they go on [default: discard, for cards from the top]
        #[arg(long, value_name = "PILE")]
        to: Option<String>,
    },
    /// Shuffle a pile; each other player's program adds a shuffle of its own
    #[command(
        after_help = "Examples:\n  pbem shuffle events --with discard,late-war\n  pbem shuffle events --add Armistice"
    )]
    Shuffle {
        pile: String,
        /// Other piles that go into it first
        #[arg(long, value_name = "PILE,...", value_delimiter = ',')]
        with: Vec<String>,
        /// A card that goes into it first, from your hand or face up on the table
        #[arg(long, value_name = "CARD")]
        add: Vec<String>,
    },
    /// Agree to the draws and turn-ups that you have been asked to unlock
    #[command(
        after_help = "A usual draw from the top of a deck is unlocked without asking you.\n\nExamples:\n  pbem unlock\n  pbem unlock 18"
    )]
    Unlock(Requests),
    /// Refuse to unlock them, and say so in the log
    #[command(after_help = "Examples:\n  pbem refuse\n  pbem refuse 18")]
    Refuse(Requests),
    /// Always unlock so many cards a turn from a pile, without being asked
    #[command(
        after_help = "It takes the place of the scenario's usual draw, until somebody moves unseen cards into or out of the pile.\n\n\
        Examples:\n  pbem allow events 2\n  pbem allow events 0"
    )]
    Allow {
        pile: String,
        /// For each hand; 0 has you asked every time
        count: usize,
    },
}

#[derive(clap::Args)]
pub struct Requests {
    /// The number of each request, from `pbem hand` [default: all]
    #[arg(value_name = "NUMBER", value_parser = |it: &str| it.trim_start_matches('#').parse::<usize>())]
    cards: Vec<usize>,
}

impl CardCommand {
    pub fn run(self, game: &Which) -> Result<Exit> {
        game.draft(|turn| Ok(turn.cards(self.order())?))
    }

    pub fn order(self) -> CardOrder {
        let name = |CardName { card }| card.join(" ");
        match self {
            Self::Draw { deck, count } => CardOrder::Deal { from: deck, count, to: None },
            Self::Deal { deck, count, to } => {
                CardOrder::Deal { from: deck, count, to: Some(slug(&to)) }
            }
            Self::Play(Laying { card, face_down, to }) => {
                CardOrder::Play { card: name(card), face_down, to }
            }
            Self::Discard { laying: Laying { card, face_down, to }, under } => {
                CardOrder::Discard { card: name(card), face_down, to, under }
            }
            Self::Take { random: Some(from), to, .. } => CardOrder::TakeAtRandom { from, to },
            Self::Take { card, from, .. } => CardOrder::Take { card: card.join(" "), from },
            Self::Give { card, to } => CardOrder::Give { card: name(card), to: slug(&to) },
            Self::ShowCard { card, to } => {
                CardOrder::Show { card: name(card), to: to.as_deref().map(slug) }
            }
            Self::TurnUp { pile, count, to } => CardOrder::TurnUp { pile, count, to },
            Self::Shuffle { pile, with, add } => CardOrder::Shuffle { pile, with, cards: add },
            Self::Unlock(Requests { cards }) => CardOrder::Unlock { cards },
            Self::Refuse(Requests { cards }) => CardOrder::Refuse { cards },
            Self::Allow { pile, count } => CardOrder::Allow { pile, count },
        }
    }
}
