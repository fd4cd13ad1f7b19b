//! One `dice` event, with all that is needed to work its faces out again.

use pbem_ruleset::rolls::handfuls;
use pbem_ruleset::{Line, advice};
use serde::Serialize;

use crate::crypto::{Hash, Hex, faces};
use crate::format::body::{Answer, Roll};
use crate::game::Viewer;
use crate::{Entry, Hint, Kind, Log, Refusal};

/// How the dice of one event came about.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "page-types", derive(ts_rs::TS), ts(rename_all = "camelCase"))]
#[non_exhaustive]
pub struct Explanation {
    /// The `dice` event.
    pub seq: usize,
    /// The seat that gave the proof.
    pub answerer: String,
    /// The first event signed since the dice before. From there to the ask, all was fixed before
    /// these dice existed.
    pub committed_from: usize,
    /// The `seq` of the ask.
    pub ask: usize,
    /// The ask's id, which the proof is about.
    pub ask_id: Hash,
    /// The seat that asked.
    pub asker: String,
    /// What the answerer's proof gives.
    pub beta: Hex<64>,
    /// What the faces are hashed from.
    pub seed: Hash,
    /// Whether a takeback has since made the dice void.
    pub taken_back: bool,
    /// In the order of the event.
    pub rolls: Vec<ExplainedRoll>,
}

/// One roll of an [`Explanation`].
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "page-types", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct ExplainedRoll {
    /// Its place in the event, from 0.
    pub place: usize,
    /// What it was rolled for.
    #[serde(rename = "for")]
    pub purpose: String,
    /// The side whose luck it is.
    pub side: String,
    /// How many dice.
    pub count: u32,
    /// How many sides each has.
    pub sides: u32,
    /// Whether it is a draw from a cup, or picks a card.
    pub draw: bool,
    /// `None` for a secret roll that is not yet revealed.
    pub faces: Option<Vec<u32>>,
    /// What hides it, if it is a secret roll.
    pub secret: Option<Hidden>,
    /// What it decided.
    pub lines: Vec<Line>,
}

/// The seal that a roll is hidden behind. All but `seal` is known from the reveal on.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "page-types", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Hidden {
    /// The `seq` of the seal.
    pub seal: usize,
    /// The `seq` of its reveal.
    pub revealed: Option<usize>,
    /// The seal's salt.
    pub salt: Option<Hex<32>>,
    /// The seed that takes the place of the event's own.
    pub seed: Option<Hash>,
}

/// Explains the `dice` event `seq`, or the answer to the ask `seq`, from public facts alone.
/// The log must have been replayed with its story told.
pub fn explain(log: &Log, seq: usize) -> Result<Explanation, Refusal> {
    let entries = log.entries();
    let answers = |entry: &&Entry| {
        entry.thrown.as_ref().is_some_and(|thrown| seq == entry.seq || seq == thrown.ask)
    };
    let explained = entries.iter().skip(seq).find(answers).and_then(|dice| {
        let (thrown, answer) = (dice.thrown.as_ref()?, dice.body::<Answer>()?);
        let (ask, card) =
            (&entries[thrown.ask], log.game().seat(&dice.by)?.dice_keys_at(dice.seq)?);
        Some(Explanation {
            seq: dice.seq,
            answerer: dice.by.clone(),
            committed_from: entries[..ask.seq]
                .iter()
                .rposition(|entry| entry.kind == Kind::Dice)
                .map_or(1, |last| last + 1),
            ask: ask.seq,
            ask_id: ask.id,
            asker: ask.by.clone(),
            beta: faces::beta(&card, ask.id, &answer.proof)?,
            seed: thrown.seed,
            taken_back: log.game().is_taken_back(dice.seq),
            rolls: rolls(log, dice),
        })
    });
    explained.ok_or_else(|| {
        let what = match entries.get(seq) {
            None => format!("there is no event {seq}"),
            Some(entry) if entry.kind == Kind::Ask => {
                format!("the ask in event {seq} has not been answered")
            }
            Some(entry) => {
                format!("event {seq} is {}'s `{}`, and has no dice", entry.by, entry.kind)
            }
        };
        Refusal::new(what).hint(advice!(Hint::ListRolls, " lists the events that have dice."))
    })
}

impl Entry {
    /// The sides and faces of each of its rolls. A secret roll has no faces.
    #[doc(hidden)]
    pub fn throws(&self) -> Vec<(u32, Vec<u32>)> {
        let answer = self.thrown.as_ref().and_then(|_| self.body::<Answer>());
        let rolls = answer.into_iter().flat_map(|answer| answer.rolls);
        rolls
            .map(|roll| (roll.sides, roll.faces.filter(|_| roll.cup.is_none()).unwrap_or_default()))
            .collect()
    }
}

/// The rolls of an entry, which has none unless it is a told `dice`.
pub(super) fn rolls(log: &Log, entry: &Entry) -> Vec<ExplainedRoll> {
    let Some((thrown, answer)) =
        entry.thrown.as_ref().and_then(|thrown| Some((thrown, entry.body::<Answer>()?)))
    else {
        return Vec::new();
    };
    let mut listed = answer.rolls;
    let mut rolls: Vec<_> = (listed.iter_mut().zip(&thrown.sides).enumerate())
        .map(|(place, (roll, side))| explain_roll(log, thrown.seed, place, roll, side))
        .collect();
    // The event's own lines have no result for a roll that was secret at the time.
    let game = log.game();
    let is_own = |seal: usize| !game.seals[seal].is_ruled();
    let secret = handfuls(&listed).filter(|handful| handful.rolls[0].seal.is_some_and(is_own));
    let revealed = secret.map(|handful| game.position.rules.tell_roll(&handful));
    for line in entry.lines.iter().cloned().chain(revealed) {
        for &place in line.working.iter().flat_map(|working| &working.rolls) {
            rolls.get_mut(place).into_iter().for_each(|roll| roll.lines.push(line.clone()));
        }
    }
    rolls
}

/// Also gives `roll` its faces, if it was secret and has been revealed.
fn explain_roll(log: &Log, seed: Hash, place: usize, roll: &mut Roll, side: &str) -> ExplainedRoll {
    let (game, mut lines) = (log.game(), Vec::new());
    let secret = roll.seal.map(|seal| {
        let salt = game.opening(seal, &Viewer::default()).map(|opening| opening.salt);
        let revealed = game.seals[seal].revealed.as_ref().map(|(at, _)| *at);
        Hidden { seal, revealed, salt, seed: salt.map(|salt| faces::secret_seed(seed, salt)) }
    });
    if let Some(Hidden { seal, seed: Some(seed), revealed: Some(at), .. }) = secret {
        roll.faces = Some(faces::faces(seed, place, roll.count, roll.sides));
        if game.seals[seal].is_ruled() {
            lines.clone_from(&log.entries()[at].lines);
        }
    }
    let Roll { purpose, count, sides, cup, take, faces, .. } = roll.clone();
    ExplainedRoll {
        place,
        purpose,
        side: side.to_owned(),
        count,
        sides,
        draw: cup.is_some() || take.is_some(),
        faces,
        secret,
        lines,
    }
}
