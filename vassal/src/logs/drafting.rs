//! A log's steps as those of a turn.

use std::collections::{BTreeSet, VecDeque};

use pbem_ruleset::{Chance, Hash, Outlook, Planned, Ruleset, prose};
use pbem_table::table::stage::{Heading, Lies, Stage, Unit};

use super::comparing::another_game;
use super::matching::{Finder, Matches};
use super::taking::Taking;
use super::{Logged, fold_marks, marker_of, player};
use crate::game::{Id, Said, Step};
use crate::{Refusal, Result};

const MOST_LISTED: usize = 50;
const HAS_A_PASSWORD: &str =
    "a word of what you said is a VASSAL password, so say it here in other words";

/// What has come of a log.
#[derive(Default)]
pub struct Drafted {
    pub taken: usize,
    /// Those that an earlier log, or the table itself, has had.
    pub earlier: usize,
    /// How its start differs from the table.
    pub differences: Vec<String>,
    pub skipped: Vec<String>,
    pub has_drawn: bool,
    /// What VASSAL knows the player by.
    pub password: Option<String>,
}

/// What a plan would change here, if it is taken.
#[derive(Default)]
struct Pending {
    found: Vec<(Id, Unit)>,
    skipped: BTreeSet<String>,
    shuffled: BTreeSet<String>,
    has_drawn: bool,
    is_a_step: bool,
}

/// For each step its caller asks for a `plan`, tries that, and says how it has `fared`.
pub struct Drafter<'a> {
    logged: &'a Logged,
    /// The last has no number, and does what has been put off.
    steps: VecDeque<Step>,
    matches: Matches,
    secret_names: BTreeSet<&'a str>,
    /// A pile is shuffled only once it has to be, since each shuffle is large.
    unshuffled: BTreeSet<String>,
    pending: Pending,
    /// What the step under way has lost track of, whether or not it is taken.
    lost: Vec<Id>,
    drafted: Drafted,
}

impl Logged {
    /// `None` if the step does not say, and otherwise whether it was made by another side.
    fn is_anothers(&self, step: &Step, stage: &Stage) -> Option<bool> {
        let Self { module, game } = self;
        let speaker = step.said.iter().find_map(|said| {
            let Said::Talk { name, .. } = said else { return None };
            let mut named = game.roster.iter().filter(|it| it.name == *name);
            named.next().filter(|_| named.next().is_none()).map(|it| &it.password)
        });
        let side = game.side_of(module, step.by.as_ref().or(speaker)?)?;
        module.sides.iter().any(|it| it.0 == stage.side).then(|| side != stage.side)
    }
}

impl<'a> Drafter<'a> {
    /// `earlier` has the text of each step that the player has drafted in this game.
    pub fn new(
        logged: &'a Logged,
        id: Hash,
        earlier: &[String],
        (rules, outlook): (&dyn Ruleset, &Outlook),
    ) -> Result<Self> {
        let (stage, Logged { module, game }) = (player(rules, outlook)?.stage(), logged);
        if game.marker.as_ref().is_some_and(|it| !it.starts_with(&marker_of(id))) {
            return Err(another_game());
        }
        let mut matches = Matches::default();
        let prints = BTreeSet::from_iter(earlier.iter().filter_map(|it| Self::print_in(it)));
        let is_done = |step: &Step| step.is_ours || prints.contains(&*step.print);
        let mut finder = Finder::new(logged, &matches, &stage);
        let done = game.steps.iter().rposition(is_done).map(|last| last + 1);
        let done = done.unwrap_or_else(|| logged.steps_seen(&finder));
        let mut steps = game.standing(done);
        let sides = Vec::from_iter(steps.iter().filter_map(|it| logged.is_anothers(it, &stage)));
        if !sides.is_empty() && sides.iter().all(|&is_anothers| is_anothers) {
            return Err(Refusal::new(format!(
                "it is another side's log, and you play {}",
                stage.side
            ))
            .hint("Each player takes in his own logs, and sends his turn from here."));
        }
        let differences = logged.differences(&mut finder, done)?;
        let found = finder.found.into_iter().map(|(at, id)| (id, stage.things[at].unit));
        Vec::from_iter(found).into_iter().for_each(|(id, unit)| matches.bind(id, unit));

        let mut passwords = game.roster.iter().map(|it| &it.password);
        let own = passwords.rfind(|it| game.side_of(module, it).as_ref() == Some(&stage.side));
        let password = own.or(steps.iter().find_map(|it| it.by.as_ref())).cloned();
        let others = steps.extract_if(.., |it| logged.is_anothers(it, &stage) == Some(true));
        let skipped =
            others.map(|it| format!("Step {}: it is another side's.", it.number)).collect();
        let has_steps = !steps.is_empty();
        Ok(Self {
            logged,
            steps: steps.into_iter().chain(has_steps.then(Step::default)).collect(),
            matches,
            secret_names: game.secret_names(),
            unshuffled: BTreeSet::new(),
            pending: Pending::default(),
            lost: Vec::new(),
            drafted: Drafted {
                earlier: game.steps[..done].iter().filter(|it| !it.is_ours).count(),
                differences: if has_steps { differences } else { Vec::new() },
                skipped,
                password: password.filter(|it| !it.is_empty()),
                ..Drafted::default()
            },
        })
    }

    /// What the next step is to be called in the draft.
    pub fn next_text(&self) -> Option<String> {
        self.steps.front().map(|step| match step.number {
            0 => "what follows from the VASSAL log".to_owned(),
            number => format!("VASSAL step {number} [{}]", step.print),
        })
    }

    /// What a step is known by, if that text is one's.
    pub fn print_in(text: &str) -> Option<&str> {
        text.split_once("VASSAL step ")?.1.split_once('[')?.1.strip_suffix(']')
    }

    /// As much of a module's words as can be passed on.
    fn fit(&self, words: &str) -> Option<String> {
        let is_fit = !self.secret_names.iter().any(|name| words.contains(name));
        self.logged.game.passwords.in_talk(words).filter(|_| is_fit)
    }

    pub fn plan(
        &mut self,
        rules: &dyn Ruleset,
        outlook: &Outlook,
        chance: &mut Chance,
    ) -> Result<Vec<Planned>> {
        let Some(step) = self.steps.front() else { return Ok(Vec::new()) };
        let (player, game) = (player(rules, outlook)?, &self.logged.game);
        let stage = player.stage();
        let mut taking = Taking::new(self.logged, Finder::new(self.logged, &self.matches, &stage));
        let taken = taking.take(step);
        let Taking { finder, mut world, mut outcome, mut skipped, lost, drawn, .. } = taking;
        let mut found = finder.found;
        self.lost = lost;
        taken?;

        self.unshuffled.extend(step.shuffles.iter().map(|&it| game.end.piles[it].name.clone()));
        let is_due = |pile: &&String| step.number == 0 || drawn.contains(*pile);
        outcome.shuffles = self.unshuffled.iter().filter(is_due).cloned().collect();
        // A card that is yet to be shuffled is not the one that will be dealt.
        found.retain(|&at, _| {
            let Lies::InPile(pile) = &stage.things[at].lies else { return true };
            let is_shuffled = outcome.shuffles.contains(pile) && stage.things[at].is_card;
            world.stage.things[at].shuffled_in = is_shuffled.then(|| pile.clone());
            !is_shuffled && !outlook.piles.iter().any(|it| it.name == *pile && it.is_shuffling)
        });
        if step.number == 0 {
            world.settle_all();
        }
        let is_plain = step.is_a_plain_move() || step.changes.is_empty() && outcome.mark.is_some();
        let mut talk = Vec::new();
        for said in &step.said {
            match said {
                Said::Talk { words, .. } => match game.passwords.in_talk(words) {
                    Some(words) => talk.push(words),
                    None => _ = skipped.insert(HAS_A_PASSWORD.to_owned()),
                },
                Said::Dice(words) => talk.push(match self.fit(words) {
                    Some(words) => format!("Unproved dice, rolled in VASSAL: {words}"),
                    None => "Unproved dice were rolled in VASSAL.".to_owned(),
                }),
                Said::Report(words) if !is_plain && !taking.is_telling => {
                    outcome.report.extend(self.fit(words))
                }
                Said::Report(_) => {}
            }
        }
        let is_the_modules = taking.moves_furniture || step.number == 0;
        let heading = if is_the_modules { Heading::Following } else { Heading::ByHand };
        let mut planned = player.enact_from(&stage, &world.stage, &outcome, heading, chance)?;
        fold_marks(&mut planned);
        planned.extend(talk.into_iter().map(Planned::Say));
        self.pending = Pending {
            found: found.into_iter().map(|(at, id)| (id, stage.things[at].unit)).collect(),
            skipped,
            shuffled: outcome.shuffles,
            has_drawn: !drawn.is_empty(),
            is_a_step: !planned.is_empty() && step.number > 0,
        };
        Ok(planned)
    }

    /// Goes on to the next step.
    pub fn fared(&mut self, result: Result<()>) {
        let (pending, drafted) = (std::mem::take(&mut self.pending), &mut self.drafted);
        let Some(Step { number, .. }) = self.steps.pop_front() else { return };
        self.matches.lost.extend(self.lost.drain(..));
        let told = match result {
            Err(refusal) => format!("Step {number}: {}.", refusal.reason),
            Ok(()) => {
                pending.found.into_iter().for_each(|(id, unit)| self.matches.bind(id, unit));
                self.unshuffled.retain(|it| !pending.shuffled.contains(it));
                drafted.taken += usize::from(pending.is_a_step);
                drafted.has_drawn |= pending.has_drawn;
                let part = if pending.is_a_step { ", in part" } else { "" };
                match pending.skipped.is_empty() {
                    true => return,
                    false => format!("Step {number}{part}: {}.", prose::list(pending.skipped)),
                }
            }
        };
        let told = told.replace("Step 0:", "At its end:");
        drafted.skipped.push(self.logged.game.passwords.blotted(&told));
    }

    pub fn finish(self) -> Drafted {
        let mut drafted = self.drafted;
        let more = drafted.skipped.len().saturating_sub(MOST_LISTED);
        drafted.skipped.truncate(MOST_LISTED);
        drafted.skipped.extend((more > 0).then(|| format!("So too {more} more.")));
        drafted
    }
}
