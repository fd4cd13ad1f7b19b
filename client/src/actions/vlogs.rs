//! Taking a turn in VASSAL: its log into the draft, and the game out again as VASSAL's files.

use pbem_core::{Entry, Game, Line};
use pbem_vassal::{Catalogue, Drafted, Drafter, Export, Logged, OwnModule, Writer};

use crate::failure::{Failure, Result};
use crate::records::{Home, LockedHome, MyGame, modules};
use crate::text::count;

/// Each has the whole turn made again.
const MOST_REFUSED: usize = 30;

/// What a log has added to the draft, and what the player must be told of it.
#[derive(Default)]
pub struct LogTaken {
    pub lines: Vec<Line>,
    pub summary: String,
    /// Each heading, with what is under it.
    pub notes: Vec<(String, Vec<String>)>,
    pub steps: usize,
}

impl LogTaken {
    fn of(drafted: Drafted, lines: Vec<Line>) -> Self {
        let Drafted { taken, earlier, differences, skipped, has_drawn, .. } = drafted;
        let summary = match (taken, earlier) {
            (0, _) if skipped.is_empty() => "The log has nothing new.".to_owned(),
            (_, 0) => format!("Took {} from the log.", count(taken, "step")),
            _ => format!(
                "Took {} from the log, after {earlier} that the game had already.",
                count(taken, "new step")
            ),
        };
        let lists = [
            ("The log starts from another position:", differences),
            ("These could not be taken:", skipped),
        ];
        let mut notes = Vec::from_iter(
            lists.into_iter().filter(|it| !it.1.is_empty()).map(|it| (it.0.to_owned(), it.1)),
        );
        let drawn = "What you drew in VASSAL is dealt afresh here, so the cards may differ. Your next export has them.";
        notes.extend(has_drawn.then(|| (drawn.to_owned(), Vec::new())));
        Self { lines, summary, notes, steps: taken }
    }
}

impl Home {
    fn own_catalogue(&self, game: &MyGame) -> Result<Catalogue> {
        let scenario = game.log.game().scenario();
        let (name, _) = scenario.module().ok_or_else(|| {
            Failure::new("this game was not made from a VASSAL module")
                .hint("A log can still go with a turn, as an attached file.")
        })?;
        self.catalogue(scenario).ok_or_else(|| {
            Failure::new(format!("this game's module, \"{name}\", has not been imported"))
                .hint("Import your own copy of it first.")
        })
    }

    pub(super) fn own_module(&self, game: &MyGame) -> Result<OwnModule> {
        Ok(OwnModule::read(self, &self.own_catalogue(game)?)?)
    }

    /// What the player may see, and no more: as a log of all since his last turn, or else as a saved game.
    pub fn vassal_file(&self, game: &MyGame, is_a_log: bool) -> Result<Vec<u8>> {
        let (played, seat, module) = (game.log.game(), &game.record.seat, self.own_module(game)?);
        let (events, password) =
            (game.log.entries().len(), self.vassal_password(game).unwrap_or_default());
        let mut writer =
            Writer::new(&module, &Export { game: played.id(), events, password: &password });
        let side = played.seat(seat).map_or("", |seat| &seat.side);
        let viewer = self.viewer(played, seat)?.and(played.hindsight(played, Some(side)));
        let mut show = |game: &Game, viewer: &_, by: &str, lines: &[Line]| {
            game.look(viewer, seat, |rules, outlook| writer.show(rules, outlook, by, lines))
        };
        if is_a_log {
            let (first, mut games) = (game.since_last_turn().saturating_sub(1), Vec::new());
            let told = game.log.retell(&mut |entry, game| {
                games.extend((entry.seq >= first).then(|| game.clone()))
            })?;
            show(&games[0], &viewer, "", &[])?;
            for step in told.entries()[first + 1..].chunk_by(|_, next| told.is_sequel(next)) {
                let (Entry { seq, by, .. }, lines) =
                    (&step[step.len() - 1], step.iter().flat_map(|it| it.lines.clone()));
                show(&games[seq - first], &viewer, by, &Vec::from_iter(lines))?;
            }
        }
        match game.has_move().then(|| self.turn(game)).transpose()? {
            Some(turn) => show(turn.game(), turn.viewer(), seat, turn.lines())?,
            None => show(played, &viewer, seat, &[])?,
        }
        Ok(writer.finish()?)
    }
}

impl LockedHome<'_> {
    /// Drafts what is new in a log. If it fails, the draft is as it was.
    pub fn take_vlog(&self, game: &MyGame, name: &str, file: &[u8]) -> Result<LogTaken> {
        self.own_catalogue(game)?;
        if self.has_secrets_due(game) && self.brought(game).is_none() {
            modules::import(self, &[(name.to_owned(), file.to_vec())])?;
            if self.brought(game).is_some() {
                let summary = "That is the file that this game moved over from. Your secrets will come over from it.";
                return Ok(LogTaken { summary: summary.to_owned(), ..LogTaken::default() });
            }
        }
        let logged = Logged::read(&**self, &self.own_catalogue(game)?, file);
        let logged = logged.map_err(|refusal| refusal.about(name))?;
        let (seat, mut turn) = (&game.record.seat, self.turn(game)?);
        // This refuses at once, if no order can be given now.
        turn.order_with("", |_, _, _| Ok(Vec::new()))?;
        let earlier = [self.vassal_steps_sent(game), turn.draft().steps()].concat();
        let drafter = turn.game().look(turn.viewer(), seat, |rules, outlook| {
            Drafter::new(&logged, game.record.game, &earlier, (rules, outlook))
        });
        let mut drafter = drafter.map_err(|refusal| refusal.about(name))?;
        let (told, mut refused) = (turn.lines().len(), 0);
        while let Some(text) = drafter.next_text() {
            let mut is_planned = false;
            let taken = turn.order_with(&text, |rules, outlook, chance| {
                drafter.plan(rules, outlook, chance).inspect(|_| is_planned = true)
            });
            if let (Err(refusal), true) = (&taken, is_planned) {
                refused += 1;
                if refused > MOST_REFUSED {
                    return Err(Failure::from(refusal.clone())
                        .about(format!("too many steps of {name} are refused")));
                }
                turn = self.turn_from(game, Some(turn.draft()))?;
            }
            drafter.fared(taken);
        }
        let drafted = drafter.finish();
        if drafted.taken > 0 {
            self.keep_turn(game, &turn)?;
        }
        drafted.password.iter().try_for_each(|it| self.keep_vassal_password(game, it))?;
        let lines = turn.lines().iter().skip(told).filter(|_| drafted.taken > 0).cloned().collect();
        Ok(LogTaken::of(drafted, lines))
    }
}
