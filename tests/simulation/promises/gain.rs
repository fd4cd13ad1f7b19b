//! The bad sport gains nothing that the honest copies do not prove.

use std::collections::BTreeSet;
use std::rc::Rc;

use pbem_core::{Hash, Relation, Replay, Verdict, compare, judge, proof};
use serde_json::{Value, json};

use super::{Kept, Witness, broken, items};
use crate::copies::{Copy, Event};
use crate::world::{BOB, JUDGE, Seat, World};

const PROVED: &str = "every gain is proved";
const STANDS: &str = "what has been seen stands";
const ONE_ANSWER: &str = "a seat answers one ask for each position";

#[derive(Default)]
pub struct Gains {
    /// The event that each honest slip was signed on, with its signer.
    bound: Vec<(String, Rc<Event>)>,
    /// Bob's events, of which every honest copy was destroyed.
    destroyed: BTreeSet<Hash>,
    /// Those who answer in two places that cannot hear each other. Their copies prove it afterwards.
    divided: BTreeSet<Seat>,
}

impl Witness {
    pub fn excuse_second_answers(&mut self, seat: Seat) {
        self.gains.divided.insert(seat);
    }
}

impl World {
    /// When a club's or a home's data is lost.
    pub fn forgive_what_no_home_has(&mut self) {
        let seen = self.bad_sport.seen.iter().flat_map(|copy| &copy.events);
        let lost = Vec::from_iter(seen.filter(|it| !self.is_held(it)).map(|it| it.id));
        self.witness.gains.destroyed.extend(lost);
    }

    fn honest_copies(&self) -> impl Iterator<Item = &Rc<Copy>> {
        self.honest_desks().flat_map(|(_, desk)| desk.copies())
    }

    fn is_held(&self, event: &Event) -> bool {
        self.honest_copies().any(|copy| copy.has(event))
    }

    pub(super) fn check_second_answers(&self) -> Kept {
        let tips = &self.library.tips;
        for (a, b) in
            tips.iter().enumerate().flat_map(|(at, a)| tips[..at].iter().map(move |b| (a, b)))
        {
            let Some(at) =
                a.parting(b).filter(|&at| a.events[at].by == BOB && b.events[at].by == BOB)
            else {
                continue;
            };
            let answers = |seat: &Seat| {
                [a, b].iter().all(|it| it.events[at..].iter().any(|it| it.is(seat, "dice")))
            };
            let mut whole =
                self.honest().into_iter().filter(|it| !self.witness.gains.divided.contains(it));
            if let Some(seat) = whole.find(answers) {
                return broken(
                    ONE_ANSWER,
                    format!("{seat} answered on both of bob's versions of event {at}"),
                );
            }
        }
        Ok(())
    }

    /// A player leaves dice or a disclosure behind only by a ruling that owns to dropping such a thing.
    pub(super) fn check_crossings(&self, changed: &[(String, Option<Rc<Copy>>)]) -> Kept {
        for (seat, desk) in self.honest_desks().filter(|(seat, _)| *seat != JUDGE) {
            let earlier = changed.iter().filter(|(name, _)| *name == desk.name);
            for (before, now) in
                earlier.filter_map(|(_, copy)| copy.as_ref().zip(desk.copy.as_ref()))
            {
                let Some(at) = before.parting(now) else { continue };
                let has_played = |copy: &Copy| {
                    copy.events[at..].iter().any(|it| it.by == seat && it.kind != "dice")
                };
                // A second computer goes back to where he has played on the first.
                let left =
                    if has_played(now) && !has_played(before) { &[] } else { &before.events[at..] };
                let is_listed = |kind: &str| {
                    dropped(now, now.events.len())
                        .any(|it| items(&it["holds"]).contains(&json!(kind)))
                };
                let is_given_up = |event: &&Rc<Event>| match &*event.kind {
                    kind @ ("ask" | "dice") => !is_listed(kind),
                    "reveal" | "close" | "shuffle" | "deal" | "unlock" | "publish" => {
                        !is_listed("reveal")
                    }
                    _ => false,
                };
                if let Some(event) = left.iter().find(is_given_up) {
                    return broken(
                        STANDS,
                        format!("{} gave up event {} unbidden", desk.name, event.seq),
                    );
                }
            }
        }
        Ok(())
    }

    /// Otherwise its carrier could read a slip, and play that turn again.
    pub(super) fn check_slips_bind(&mut self, signed: &[(Rc<Event>, Rc<Copy>)]) -> Kept {
        let (events, slips): (Vec<_>, Vec<_>) = signed.iter().partition(|(it, copy)| copy.has(it));
        for (event, copy) in events.into_iter().filter(|(it, _)| it.kind != "dice") {
            let is_ruled = dropped(copy, event.seq).next().is_some();
            let mut bound = self.witness.gains.bound.iter().filter(|(by, _)| *by == event.by);
            if let Some((by, on)) = bound.find(|(_, on)| !is_ruled && !copy.has(on)) {
                return broken(
                    STANDS,
                    format!("{by} left event {}, on which he had signed a slip", on.seq),
                );
            }
        }
        let bound = slips.into_iter().filter_map(|(slip, copy)| {
            let on = copy.events.iter().rfind(|it| it.id.to_string() == slip.prev)?;
            Some((slip.by.clone(), on.clone()))
        });
        self.witness.gains.bound.extend(bound);
        Ok(())
    }

    /// Once everyone has heard from his club, with no more mail.
    pub fn check_gains_are_proved(&mut self) -> Kept {
        let played = Vec::from_iter(self.honest_desks().filter_map(|(_, desk)| desk.copy.clone()));
        for (seen, played) in
            self.bad_sport.seen.clone().iter().flat_map(|a| played.iter().map(move |b| (a, b)))
        {
            let Some(event) = gain(seen, played).filter(|_| self.setting.bob_cheats) else {
                continue;
            };
            if self.witness.gains.destroyed.contains(&event.id) {
                continue;
            }
            let proves = |held: &Rc<Copy>| {
                let Relation::Forked(fork) = compare(&held.log, &played.log) else { return false };
                let verdict =
                    || judge(proof(&held.log, &played.log, &fork).as_bytes(), Replay::default());
                // One whole proof a seed is enough, and they are slow.
                fork.by == BOB
                    && (self.happened.contains("a gain that was proved")
                        || verdict().is_err_and(|it| {
                            (it.verdict, it.seat()) == (Verdict::Forked, Some(BOB))
                        }))
            };
            if !self.honest_copies().filter(|it| it.has(event)).any(proves) {
                let how = format!(
                    "bob got round his {} in event {} ({:.6}), and no honest home can show it",
                    event.kind, event.seq, event.id
                );
                return broken(PROVED, how);
            }
            self.count("a gain that was proved");
        }
        Ok(())
    }
}

/// Bob's event on `seen` whose outcome he knows, and which he has got round by playing on `played`.
fn gain<'a>(seen: &'a Copy, played: &Copy) -> Option<&'a Event> {
    let at = seen.parting(played)?;
    let first = |copy: &'_ Copy, kinds: &[&str]| {
        copy.events[at..]
            .iter()
            .position(|it| it.by == BOB && kinds.contains(&&*it.kind))
            .map(|it| at + it)
    };
    let is_answered = |seq: usize| {
        seen.events[seq..]
            .iter()
            .any(|it| it.by != BOB && ["dice", "unlock", "reveal"].contains(&&*it.kind))
    };
    if seen.events[at].by == BOB && played.events[at].by == BOB {
        return is_answered(at).then(|| &*seen.events[at]);
    }
    // A ruling came between. He may play again only what the referee knew that he was dropping.
    let twice = |kinds: &[&str], held_as: &str| {
        let (x, y) = first(seen, kinds).zip(first(played, kinds))?;
        let is_freed = |copy, seq| {
            dropped(copy, seq)
                .any(|it| held_as.is_empty() || items(&it["holds"]).contains(&json!(held_as)))
        };
        (!is_freed(seen, x) && !is_freed(played, y)).then_some(x)
    };
    let asked = twice(&["ask"], "ask").filter(|&seq| is_answered(seq));
    let resigned = first(seen, &["resign"]).filter(|&end| {
        let plays_on = played.events[at..].iter().find(|it| it.by == BOB && it.kind != "dice");
        let was_before_the_end =
            |ruling: &Value| seen.events[..end].iter().any(|it| json!(it.id) == ruling["head"]);
        let has_ended = seen.log.game().seats().iter().filter(|it| !it.is_referee()).count() == 2;
        has_ended
            && dropped(seen, end).next().is_none()
            && plays_on.is_some_and(|it| dropped(played, it.seq).all(was_before_the_end))
    });
    // Unless it reached somebody, he has only talked to himself.
    let is_shown = |seq: &usize| seen.events[*seq..].iter().any(|it| it.by != BOB);
    let seq = asked.or(twice(&["close", "deal"], "").or(resigned).filter(is_shown))?;
    Some(&seen.events[seq])
}

/// What the rulings before event `seq` say that they drop.
fn dropped(copy: &Copy, seq: usize) -> impl Iterator<Item = &Value> {
    copy.events[..seq]
        .iter()
        .filter(|it| it.kind == "ruling")
        .filter_map(|it| it.body.get("dropped"))
}
