//! A contest as the story tells it, and the working behind it.

use pbem_ruleset::{Line, Losses, Working};

use super::{Contest, Footing, Verdict, all_throws};
use crate::scenario::{Fate, Side};
use crate::state::{Battle, Place};

impl Battle {
    pub(super) fn report(
        &self,
        contest: &Contest,
        faces: [i64; 2],
        verdict: &Verdict,
        rolls: [usize; 2],
    ) -> Line {
        let mut modifiers = Vec::new();
        let sums = [0, 1].map(|place| {
            let fighter = &contest.fighters[place];
            let grading = Some(("grading", verdict.grading[place])).filter(|it| it.1 != 0);
            let mut sum = format!("{} (die {}", self.title(fighter.id), faces[place]);
            for (reason, figure) in fighter.factors.iter().copied().chain(grading) {
                sum += &format!(", {reason} {figure:+}");
                modifiers.push((format!("{}: {reason}", self.name(fighter.id)), figure as i32));
            }
            format!("{sum}) {}", verdict.totals[place])
        });
        let result = self.verdict_in_words(contest, verdict);
        let alike = all_throws()
            .map(|dice| self.verdict(contest, dice))
            .filter(|it| (it.loser, it.fate) == (verdict.loser, verdict.fate));
        let odds = self.odds(contest);
        let losses = contest.fighters.iter().enumerate().map(|(place, fighter)| {
            Losses::new(
                self.side(fighter.id).key(),
                fighter.stake() * odds.dies[place] as u32 / 36,
                fighter.stake()
                    * u32::from(verdict.loser == Some(place) && verdict.fate == Fate::Destroyed),
            )
        });
        let (table, verb) =
            if contest.shooting { ("Shooting", "at") } else { ("Close combat", "against") };
        let ids = contest
            .fighters
            .iter()
            .flat_map(|fighter| [Some(fighter.id), fighter.companion])
            .flatten();
        Line::new(self.as_told(contest, verdict))
            .detail(format!("{table}: {} {verb} {}: {result}.", sums[0], sums[1]))
            .units(ids.map(|id| self.name(id)))
            .working(Working {
                rolls: rolls.to_vec(),
                table: format!(
                    "{table}, {} v {}",
                    contest.fighters[0].total(),
                    contest.fighters[1].total()
                ),
                modifiers,
                result,
                odds: Some((alike.count() as u64, 36)),
                losses: losses.collect(),
            })
    }

    /// "Burglarii warriors drive back Cohors I archers, 7 to 6."
    fn as_told(&self, contest: &Contest, verdict: &Verdict) -> String {
        let [first, second] = contest.fighters.each_ref().map(|it| self.who(&[it.id]));
        let [own, theirs] = verdict.totals;
        let Some(place) = verdict.loser else {
            return match contest.shooting {
                true => format!("{first} shoot at {second}, to no effect."),
                false => format!("{first} and {second} fight to a standstill, {own} all."),
            };
        };
        let (loser, winner) = (&contest.fighters[place], &contest.fighters[1 - place]);
        let (victors, beaten) = if place == 1 { (first, second) } else { (second, first) };
        let inside = |id| matches!(self.place(id), Place::Inside(_));
        let behind = if loser.companion.is_some() { " and the rank behind them" } else { "" };
        let deed = match (verdict.fate, contest.shooting) {
            (Fate::Destroyed, true) => format!("shoot down {beaten}"),
            (Fate::Flees, true) => format!("shoot at {beaten} and put them to flight"),
            (Fate::Recoils, true) => format!("shoot at {beaten} and drive them back"),
            (Fate::Stands, true) => format!("shoot at {beaten}, who hold their ground"),
            (Fate::Destroyed, _) if self.is_trapped(contest, verdict, place) => {
                format!("trap and destroy {beaten}{behind}")
            }
            (Fate::Destroyed, _) => format!("destroy {beaten}{behind}"),
            (Fate::Stands, _) if self.is_driven_in(contest, place) => {
                format!("drive {beaten} from the wall")
            }
            (Fate::Stands, _) => format!("beat {beaten}, who hold their ground"),
            _ if inside(loser.id) => format!("throw {beaten} back over the wall"),
            (Fate::Flees, _) => format!("put {beaten} to flight"),
            _ if inside(winner.id) => format!("beat {beaten} back from the wall"),
            _ => format!("drive back {beaten}"),
        };
        format!("{victors} {deed}, {} to {}.", own.max(theirs), own.min(theirs))
    }

    /// Whether the loser dies only for want of room.
    fn is_trapped(&self, contest: &Contest, verdict: &Verdict, loser: usize) -> bool {
        let (fighter, winner) = (&contest.fighters[loser], &contest.fighters[1 - loser]);
        let [own, theirs] = [fighter.id, winner.id].map(|id| self.class(id));
        self.fate(own, theirs, fighter.going, contest.shooting, verdict.doubled) != Fate::Destroyed
    }

    fn is_driven_in(&self, contest: &Contest, loser: usize) -> bool {
        let fighter = &contest.fighters[loser];
        fighter.footing == Footing::Walled
            && !contest.shooting
            && self.side(fighter.id) == Side::Romans
    }

    fn verdict_in_words(&self, contest: &Contest, verdict: &Verdict) -> String {
        let Some(loser) = verdict.loser else {
            return if contest.shooting { "no effect" } else { "a tie" }.to_owned();
        };
        let fighter = &contest.fighters[loser];
        let fate = match verdict.fate {
            Fate::Stands if self.is_driven_in(contest, loser) => "is driven from the wall",
            Fate::Stands => "holds its ground",
            Fate::Recoils => "recoils",
            Fate::Flees => "flees",
            Fate::Destroyed if self.is_trapped(contest, verdict, loser) => {
                "has no room to give ground, and is destroyed"
            }
            Fate::Destroyed => "is destroyed",
        };
        let doubled = if verdict.doubled { " is doubled and" } else { "" };
        let companion = fighter.companion.filter(|_| verdict.fate == Fate::Destroyed);
        let companion =
            companion.map_or(String::new(), |id| format!(", with {} behind it", self.name(id)));
        format!("{}{doubled} {fate}{companion}", self.name(fighter.id))
    }
}
