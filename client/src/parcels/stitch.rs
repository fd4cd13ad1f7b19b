//! Joining pasted events onto the logs that they follow, by the chain alone.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use pbem_core::{Hash, Hint, Skim, Slip, advice, decode};

use super::block::{Tail, span};
use super::mime::lines;
use super::request;
use crate::failure::Failure;
use crate::records::Home;

/// Each tail makes a whole log, so a long thread makes many. The ends of branches are kept first,
/// and then the longest.
const MOST_JOINED: usize = 100;
const MOST_BYTES: usize = 128 << 20;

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
    pub is_of_a_known_game: bool,
    pub failure: Failure,
}

/// Joins each tail onto one of `logs`, the copy in `home`, or another tail.
pub fn join<'a>(
    tails: &[&Tail],
    logs: impl Iterator<Item = &'a [u8]>,
    home: Option<&Home>,
) -> Joined {
    let games: BTreeSet<Hash> = tails.iter().map(|tail| tail.game).collect();
    let own = games.iter().filter_map(|&game| {
        let home = home?;
        home.log_file(&home.game_with_id(game)?).ok()
    });
    let own: Vec<Vec<u8>> = own.collect();
    let mut bases: Vec<Cow<[u8]>> = logs.filter(|_| !tails.is_empty()).map(decode).collect();
    bases.extend(own.iter().map(|log| decode(log)));
    let wanted = tails.iter().map(|tail| (tail.game, tail.first)).collect();
    let mut tree = Tree { wanted, ..Tree::default() };
    for text in &bases {
        let first = events(text).next().and_then(|(line, _)| Skim::id_of(line));
        if let Some(game) = first.filter(|game| games.contains(game)) {
            tree.add(game, 0, text, None);
        }
    }

    let mut joined = Joined::default();
    let mut order: Vec<usize> = (0..tails.len()).collect();
    order.sort_by_key(|&at| (tails[at].game, tails[at].first));
    let (mut made, mut outgrown) = (Vec::new(), BTreeSet::new());
    for at in order {
        let tail = tails[at];
        match tail.prev.and_then(|prev| tree.joints.get(&(tail.game, tail.first, prev))) {
            Some(&joint) => {
                outgrown
                    .extend((joint.offset == tree.runs[joint.run].0.len()).then_some(joint.run));
                made.push((at, tree.add(tail.game, tail.first, &tail.text, Some(joint))));
            }
            None => joined.gaps.push(gap(at, tail, tree.held.get(&tail.game).copied(), home)),
        }
    }

    made.sort_by_key(|(at, end)| (outgrown.contains(&end.run), Reverse(tails[*at].last)));
    let mut size = 0;
    for (at, end) in made.into_iter().take(MOST_JOINED) {
        let log = tree.log_up_to(end);
        size += log.len();
        joined.logs.push((at, log));
        if size > MOST_BYTES {
            break;
        }
    }
    joined
}

/// Logs and the tails that grow from them. Each text is read once, however many tails there are.
#[derive(Default)]
struct Tree<'a> {
    /// Each text, and the place that it follows.
    runs: Vec<(&'a [u8], Option<Joint>)>,
    /// The games and `seq`s at which tails start. Only the lines before those are worth parsing.
    wanted: BTreeSet<(Hash, usize)>,
    /// Where an event goes, by its game, `seq` and `prev`.
    joints: BTreeMap<(Hash, usize, Hash), Joint>,
    /// How many events each game's longest branch has.
    held: BTreeMap<Hash, usize>,
}

/// The end of a line.
#[derive(Clone, Copy)]
struct Joint {
    run: usize,
    offset: usize,
}

impl<'a> Tree<'a> {
    /// Adds the events from `first` on, and gives their end.
    fn add(&mut self, game: Hash, first: usize, text: &'a [u8], follows: Option<Joint>) -> Joint {
        let (run, mut next) = (self.runs.len(), first);
        let mut wanted = self.wanted.range((game, first + 1)..=(game, usize::MAX)).peekable();
        for (line, offset) in events(text) {
            next += 1;
            if wanted.next_if(|(_, seq)| *seq == next).is_some() {
                self.joints.extend(
                    Skim::ids_of(line)
                        .into_iter()
                        .map(|id| ((game, next, id), Joint { run, offset })),
                );
            }
        }
        let held = self.held.entry(game).or_default();
        *held = next.max(*held);
        self.runs.push((text, follows));
        Joint { run, offset: text.len() }
    }

    fn log_up_to(&self, end: Joint) -> Vec<u8> {
        let joints = std::iter::successors(Some(end), |joint| self.runs[joint.run].1);
        let mut log = Vec::new();
        for joint in joints.collect::<Vec<_>>().into_iter().rev() {
            log.extend(self.runs[joint.run].0[..joint.offset].trim_ascii());
            log.push(b'\n');
        }
        log
    }
}

/// The lines of events, and where each ends.
fn events(text: &[u8]) -> impl Iterator<Item = (&[u8], usize)> {
    let ends = lines(Slip::split(text).0).scan(0, |end, line| {
        *end += line.len();
        Some((line.trim_ascii(), *end))
    });
    ends.filter(|(line, _)| !line.is_empty())
}

/// `held` is how many events of the game there are to hand.
fn gap(at: usize, tail: &Tail, held: Option<usize>, home: Option<&Home>) -> Gap {
    let (events, from) = (span(tail.first, tail.last), held.unwrap_or(0));
    let early = from < tail.first;
    let failure = if early {
        let missing = span(from, tail.first - 1);
        let reason = match held {
            Some(_) => "an earlier turn has not reached you, and this one follows it",
            None => "it is a later turn of a game that is not here",
        };
        let ask = "Ask whoever sent it for the missing turns. That player can send them with ";
        Failure::new(reason)
            .hint(advice!(ask, Hint::SendFrom.with(from.to_string()), "."))
            .details(format!("It holds {events}, but you lack {missing}."))
    } else {
        Failure::new("it does not follow from your copy of the game")
            .hint("Ask for the whole game, as a file: that will show where the two copies part.")
            .details(format!(
                "It holds {events}, following an event {} that is not the one in your copy.",
                tail.first - 1
            ))
    };
    let request = home.map(|home| Hint::Typed.with(request::link(home, tail.game)));
    let ready = request.map(|it| advice!("To ask for all of it, just mail this back: ", it));
    Gap {
        tail: at,
        early,
        is_of_a_known_game: held.is_some(),
        failure: ready.into_iter().fold(failure, Failure::hint),
    }
}
