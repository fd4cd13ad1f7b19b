//! Joining pasted events onto the logs that they follow, by the chain alone.

use std::collections::BTreeSet;

use pbem_core::{Hash, Skim, decode};

use super::block::{Tail, span};
use crate::failure::Failure;
use crate::home::{Home, files};

/// Each tail makes a whole log, so a long thread makes many. The longest are kept.
const MOST_JOINED: usize = 256 << 20;

/// What came of some tails, which are known by their places in the list given. Nothing is verified.
#[derive(Default)]
pub struct Joined {
    pub logs: Vec<(usize, Vec<u8>)>,
    pub gaps: Vec<Gap>,
}

/// A tail whose predecessor is missing.
pub struct Gap {
    pub tail: usize,
    /// Whether the events before it may yet arrive and make it fit.
    pub early: bool,
    pub failure: Failure,
}

type Chain<'a> = Vec<&'a [u8]>;

/// Joins each tail onto one of `logs`, the copy in `home`, or another tail.
pub fn join<'a>(
    tails: &[&Tail],
    logs: impl Iterator<Item = &'a [u8]> + Clone,
    home: Option<&Home>,
) -> Joined {
    let mut joined = Joined::default();
    for game in tails.iter().map(|tail| tail.game).collect::<BTreeSet<_>>() {
        let own =
            home.and_then(|home| files::load(&home.log_path(&home.game_with_id(game)?)).ok()?);
        let mut bases: Vec<_> = logs.clone().map(decode).collect();
        bases.extend(own.map(Into::into));
        let chains = bases.iter().filter(|base| has(&lines(base).take(1).collect(), 0, game));
        join_game(game, tails, chains.map(|base| lines(base).collect()).collect(), &mut joined);
    }
    joined
}

fn join_game<'a>(game: Hash, tails: &[&'a Tail], mut chains: Vec<Chain<'a>>, joined: &mut Joined) {
    let mut order: Vec<usize> = (0..tails.len()).filter(|&at| tails[at].game == game).collect();
    order.sort_by_key(|&at| tails[at].first);
    let (bases, mut made) = (chains.len(), Vec::new());
    for at in order {
        let tail = tails[at];
        let follows =
            |chain: &&Chain| tail.prev.is_some_and(|prev| has(chain, tail.first - 1, prev));
        match chains.iter().rev().find(follows) {
            Some(chain) => {
                chains.push(chain[..tail.first].iter().copied().chain(lines(&tail.text)).collect());
                made.push(at);
            }
            None => joined.gaps.push(gap(at, tail, chains.iter().map(Vec::len).max())),
        }
    }
    let mut made: Vec<_> = made.into_iter().zip(chains.drain(bases..)).collect();
    made.sort_by_key(|(_, chain)| std::cmp::Reverse(chain.len()));
    let mut size = 0;
    for (at, chain) in made {
        let mut log = chain.join(&b'\n');
        log.push(b'\n');
        size += log.len();
        joined.logs.push((at, log));
        if size > MOST_JOINED {
            break;
        }
    }
}

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii).filter(|line| !line.is_empty())
}

fn has(chain: &Chain, seq: usize, id: Hash) -> bool {
    chain.get(seq).and_then(|line| Skim::id_of(line)) == Some(id)
}

/// `held` is how many events of the game there are to hand.
fn gap(at: usize, tail: &Tail, held: Option<usize>) -> Gap {
    let (events, from) = (tail.span(), held.unwrap_or(0));
    let early = from < tail.first;
    let failure = if early {
        let missing = span(from, tail.first - 1);
        let whose = if held.is_some() { "" } else { " of a game that is not here" };
        Failure::new(format!("it holds {events}{whose}, but you lack {missing}")).hint(format!(
            "Ask for {missing}: any player who has them runs `pbem send --again --text --from {from}`."
        ))
    } else {
        Failure::new(format!(
            "it holds {events}, following an event {} that is not the one in your copy",
            tail.first - 1
        ))
        .hint("Ask for the whole log, as a file: that will show where the two copies part.")
    };
    Gap { tail: at, early: early && held.is_some(), failure }
}
