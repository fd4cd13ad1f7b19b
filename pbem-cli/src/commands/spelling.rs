//! A card order is spelt the same after `pbem do` as in its own command, with dashes or without.

use std::ffi::OsString;

use clap::{Parser, Subcommand};
use pbem_core::{CardOrder, Game};

use super::Arguments;
use super::cards::CardCommand;

#[derive(Parser)]
#[command(no_binary_name = true)]
struct Alone {
    #[command(subcommand)]
    command: CardCommand,
}

/// The card command that an order of `pbem do` spells, unless the table reads that order itself.
pub fn card_order(game: &Game, order: &str) -> Option<CardOrder> {
    let verb = order.split_whitespace().next()?;
    (game.has_cards() && CardCommand::has_subcommand(verb)).then_some(())?;
    let words = order.split('"').enumerate().flat_map(|(place, part)| match place % 2 {
        0 => part.split_whitespace().collect(),
        _ => vec![part],
    });
    let words = Vec::from_iter(words.map(str::to_owned));
    let has_options = words.iter().any(|word| word.starts_with("--"));
    let read = |words| Alone::try_parse_from(words).ok().map(|it| it.command.order());
    match read(words.clone()) {
        order if !game.has_pieces() => order.or_else(|| read(with_dashes(words))),
        Some(
            order @ (CardOrder::Show { .. }
            | CardOrder::TurnUp { count: Some(_), .. }
            | CardOrder::Unlock { .. }
            | CardOrder::Refuse { .. }
            | CardOrder::Allow { .. }),
        ) => Some(order),
        order => order.filter(|_| has_options),
    }
}

/// The command line read again as a card command, where it is not spelt as one.
pub fn respelt() -> Option<Arguments> {
    let typed =
        std::env::args_os().map(OsString::into_string).collect::<Result<Vec<_>, _>>().ok()?;
    let is_global = |at: usize| typed[at].starts_with("--game") || typed[at - 1] == "--game";
    let verb = (1..typed.len()).find(|&at| !is_global(at) && typed[at] != "do")?;
    CardCommand::has_subcommand(&typed[verb]).then_some(())?;
    let start = (0..verb).filter(|&at| at == 0 || is_global(at)).map(|at| typed[at].clone());
    let words = Vec::from_iter(start.chain(with_dashes(typed[verb..].to_vec())));
    (words != typed).then(|| Arguments::try_parse_from(words).ok())?
}

/// `play Blockade to removed face down` is `play Blockade --to removed --face-down`.
fn with_dashes(mut words: Vec<String>) -> Vec<String> {
    if let Some(at) = words.windows(2).position(|pair| pair == ["face", "down"]) {
        words.splice(at..at + 2, ["--face-down".to_owned()]);
    }
    for link in ["to", "from", "with"] {
        let option = format!("--{link}");
        // A card's name may have such a word in it too, so it is the last.
        if let Some(at) =
            words.iter().rposition(|it| it == link).filter(|_| !words.contains(&option))
        {
            words[at] = option;
        }
    }
    words
}
