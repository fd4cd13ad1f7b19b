//! A stand-in for the engine: typed orders, loaded dice, and secrets kept by side.

use std::collections::BTreeMap;

use pbem_ruleset::{
    Dice, Line, Outlook, Planned, Player, Refusal, Rulebook, Ruleset, SeatId, Secret, Secrets,
    Setup, Story, Waiting,
};
use serde_json::Value;

/// The usual set-up of `scenario` for so many players, named p0, p1 and so on.
pub fn setup<'a>(rulebook: &Rulebook, scenario: &'a Value, players: usize) -> Setup<'a> {
    let sides = (rulebook.sides)(scenario, players).unwrap();
    let player = |(seat, side)| Player { seat, name: format!("p{seat}"), side, commands: vec![] };
    let players = sides.into_iter().enumerate().map(player).collect();
    Setup { scenario, revision: rulebook.revision, players }
}

/// Dice that fall as listed, and then always as `rest`.
pub fn loaded(faces: &[u32], rest: u32) -> Dice<'_> {
    let mut faces = faces.iter().copied();
    Dice::new(move |_, _, _| faces.next().unwrap_or(rest))
}

/// A game in play. `R` is the ruleset's own type where a test arranges a position by hand.
pub struct Sandbox<R: Ruleset + ?Sized> {
    pub rules: Box<R>,
    pub lines: Vec<Line>,
    /// Each unrevealed secret by label, with the side that holds it.
    pub secrets: BTreeMap<String, (String, Secret)>,
    sides: Vec<String>,
}

impl<R: Ruleset + ?Sized> Sandbox<R> {
    pub fn new(rules: Box<R>, setup: &Setup) -> Self {
        let sides = setup.players.iter().map(|player| player.side.clone()).collect();
        Self { rules, lines: vec![], secrets: BTreeMap::new(), sides }
    }

    /// The seat that has the move.
    pub fn mover(&self) -> Option<SeatId> {
        self.rules.waiting().seat()
    }

    pub fn side(&self, seat: SeatId) -> &str {
        &self.sides[seat]
    }

    pub fn held_by(&self, seat: SeatId) -> Secrets {
        let held = self.secrets.iter().filter(|(_, (side, _))| side == self.side(seat));
        held.map(|(label, (_, secret))| (label.clone(), secret.clone().into())).collect()
    }

    pub fn outlook(&self, seat: SeatId) -> Outlook {
        Outlook { seat, ..self.held_by(seat).into() }
    }

    /// Plays a typed order of the awaited seat, and returns what would enter the log.
    pub fn order(&mut self, text: &str) -> Result<Vec<Planned>, Refusal> {
        let seat = self.mover().expect("play has ended");
        let events = self.rules.plan(text, &self.outlook(seat), &mut crate::any_chance())?;
        for planned in &events {
            assert_eq!(self.mover(), Some(seat), "`{text}` runs on after the move has passed");
            self.play(planned)?;
        }
        Ok(events)
    }

    /// Plays a typed order that has to be legal.
    #[track_caller]
    pub fn obey(&mut self, text: &str) {
        if let Err(refusal) = self.order(text) {
            panic!("`{text}` was refused: {refusal}");
        }
    }

    /// Why an act that no honest program would write is refused. The game stays as it was.
    #[track_caller]
    pub fn foul(&self, act: &Value) -> String {
        assert!(matches!(self.rules.waiting(), Waiting::Orders { .. }), "no act is awaited");
        self.rules
            .boxed()
            .act(self.mover().unwrap(), act, &mut Story::told())
            .expect_err("a foul")
            .reason
    }

    /// Plays an act or a seal as a verifier would, with no planning.
    pub fn play(&mut self, planned: &Planned) -> Result<(), Refusal> {
        let mut story = Story::told();
        match (planned, self.rules.waiting()) {
            (Planned::Act(order), Waiting::Orders { seat }) => {
                assert!(order.is_object(), "an act is an object");
                self.rules.act(seat, order, &mut story)?;
            }
            (Planned::Seal(value), Waiting::Seal { seat, label, blocks }) => {
                assert!(
                    value.to_string().len() + 84 <= blocks * 256,
                    "`{label}` overflows its box"
                );
                let secret = Secret { value: value.clone(), rolls: vec![] };
                self.secrets.insert(label, (self.sides[seat].clone(), secret));
                self.rules.sealed(&mut story);
            }
            (_, waiting) => return Err(Refusal::new(format!("the rules wait for {waiting:?}"))),
        }
        self.lines.extend(story.into_lines());
        Ok(())
    }

    /// Answers the awaited ask. `hidden` gives the faces of secret rolls.
    pub fn roll(&mut self, mut dice: Dice, mut hidden: impl FnMut(u32) -> u32) {
        let Waiting::Dice { seat, answerer } = self.rules.waiting() else {
            panic!("the rules wait for {:?}, not dice", self.rules.waiting());
        };
        assert_ne!(self.side(seat), self.side(answerer), "a side cannot answer its own ask");
        let mut story = Story::told();
        self.rules.resolve(&mut dice, &mut story);
        self.lines.extend(story.into_lines());
        let called = dice.into_called();
        let thrown: u32 = called.iter().map(|roll| roll.count).sum();
        assert!((1..=10_000).contains(&thrown), "an ask gave {thrown} dice");
        for roll in called {
            assert!(roll.count > 0 && roll.sides > 1, "{roll:?} is no roll");
            if let Some(label) = &roll.secret {
                let faces = (0..roll.count).map(|_| hidden(roll.sides)).collect();
                self.secrets.get_mut(label).expect("no such secret").1.rolls.push(faces);
            }
        }
    }

    /// Reveals the awaited secrets, or all of them once play has ended.
    pub fn reveal(&mut self) -> Result<(), Refusal> {
        loop {
            let label = match (self.rules.waiting(), self.secrets.keys().next()) {
                (Waiting::Reveal { label, .. }, _) => label,
                (Waiting::Nothing, Some(label)) => label.clone(),
                _ => return Ok(()),
            };
            let (_, secret) = self.secrets.remove(&label).expect("no such secret");
            let mut story = Story::told();
            self.rules.reveal(&label, &secret, &mut story)?;
            self.lines.extend(story.into_lines());
        }
    }

    /// Everything told so far, a line each.
    pub fn story(&self) -> String {
        self.lines.iter().map(|line| format!("{}\n", line.text)).collect()
    }
}
