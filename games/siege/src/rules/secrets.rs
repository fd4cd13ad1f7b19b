//! What is written down in secret: the Judean artillery, and when and where a legion arrives.

use std::collections::BTreeMap;

use pbem_ruleset::data::read_exact;
use pbem_ruleset::prose::{count, either, list};
use pbem_ruleset::{Line, Refusal, Secrets, Story};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::scenario::hex::Hex;
use crate::scenario::{Edge, Side, UnitId};
use crate::state::{Place, Siege, Task};

pub const ARTILLERY: &str = "artillery";

/// Each piece's hex, by name.
pub type Sites = BTreeMap<String, Hex>;

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Arrival {
    pub turn: u8,
    pub edge: Edge,
}

impl Siege {
    pub fn secret_pieces(&self) -> Vec<UnitId> {
        self.units_of(Side::Judeans).filter(|&unit| self.is_sited_in_secret(unit)).collect()
    }

    /// Room for every piece at a hex with the longest name.
    pub fn artillery_blocks(&self) -> usize {
        let entries: usize =
            self.secret_pieces().iter().map(|&unit| self.name(unit).len() + 11).sum();
        (entries + 2 + 84).div_ceil(256)
    }

    pub fn arrival_label(&self, formation: usize) -> String {
        format!("arrival {}", self.formations()[formation].name)
    }

    /// Judges a list of sites against the city as it was when the list was sealed.
    pub fn check_sites(&self, value: &Value) -> Result<Vec<(UnitId, Hex)>, Refusal> {
        let Some(zone) = self.scenario.sealed_zone.map(|zone| &self.scenario.zones[zone]) else {
            return Ok(Vec::new());
        };
        let refuse = |why: String| zone.refusal(why);
        let sites: Sites =
            read_exact("the artillery list", value).map_err(|fault| refuse(fault.reason))?;
        let pieces = self.secret_pieces();
        if sites.len() > pieces.len() {
            return Err(refuse("the artillery list names more pieces than there are".into()));
        }
        let mut city = Self::new(self.scenario.clone(), self.seats);
        let mut placed = Vec::new();
        for unit in pieces {
            let name = self.name(unit);
            let &hex = sites
                .get(name)
                .ok_or_else(|| refuse(format!("the artillery list leaves out {name}")))?;
            city.set_up(unit, hex, None)?;
            city.check_stacking(&[hex])?;
            placed.push((unit, hex));
        }
        Ok(placed)
    }

    pub fn reveal_artillery(&mut self, value: &Value, story: &mut Story) -> Result<(), Refusal> {
        let sites = self.check_sites(value)?;
        story.tell(|| {
            Line::new(format!(
                "The Judeans reveal where they sited {} of artillery.",
                count(sites.len(), "piece")
            ))
            .detail(self.sites_in_words(value))
        });
        if !matches!(self.task(), Some(Task::RevealArtillery)) {
            return Ok(());
        }
        for (unit, hex) in sites {
            let fallen = self.terrain(hex) != self.map().cells[hex].terrain;
            if fallen || self.has_enemy(hex, Side::Judeans) {
                self.eliminate(unit);
                story.tell(|| self.deed_line(&[unit], &format!("are lost with the wall at {hex}")));
            } else {
                self.put(unit, Place::Map(hex));
            }
        }
        Ok(())
    }

    pub fn sites_in_words(&self, value: &Value) -> String {
        let sites: Sites = read_exact("", value).unwrap_or_default();
        list(self.secret_pieces().into_iter().filter_map(|unit| {
            Some(format!("{} at {}", self.name(unit), sites.get(self.name(unit))?))
        }))
    }

    pub fn may_hold_back(&self, at: usize) -> bool {
        let (formation, sequence) = (&self.formations()[at], &self.scenario.file.sequence);
        self.scenario.file.special.sealed_arrivals
            && sequence.first_roman_move() <= sequence.turns
            && formation.side == Side::Romans
            && !formation.independent
            && !formation.units.is_empty()
            && formation.units.clone().all(|unit| self.is_deployable(unit))
    }

    /// Keeps a legion off the map. Its seal follows.
    pub fn hold_back(&mut self, formation: usize) -> Result<(), Refusal> {
        if !self.may_hold_back(formation) {
            return Err(Refusal::rule(
                "Arrival",
                "only a legion that sets up may be held back, and once",
            ));
        }
        let units: Vec<UnitId> = self.formations()[formation].units.clone().collect();
        self.lift(&units)?;
        units.into_iter().for_each(|unit| self.put(unit, Place::Away));
        self.state.sealed_arrivals.insert(formation, None);
        self.state.agenda.push_front(Task::SealArrival(formation));
        Ok(())
    }

    pub fn check_arrival(&self, value: &Value) -> Result<Arrival, Refusal> {
        let arrival: Arrival = read_exact("the sealed arrival", value)
            .map_err(|it| Refusal::rule("Arrival", it.reason))?;
        let sequence = &self.scenario.file.sequence;
        let (first, last) = (sequence.first_roman_move(), sequence.turns);
        if !(first..=last).contains(&arrival.turn) {
            return Err(Refusal::rule(
                "Arrival",
                format!("the turn must be from {first} to {last}"),
            ));
        }
        Ok(arrival)
    }

    /// The legions that the holder of `secrets` knows to be due.
    pub fn legions_due(&self, secrets: &Secrets) -> Vec<usize> {
        let waiting = self.state.sealed_arrivals.iter().filter(|(_, called)| called.is_none());
        let due = waiting.map(|(&formation, _)| formation).filter(|&formation| {
            let secret = secrets.get(&self.arrival_label(formation));
            secret
                .and_then(|it| self.check_arrival(&it.value).ok())
                .is_some_and(|it| it.turn == self.state.turn)
        });
        due.collect()
    }

    /// Brings a formation to its edge: the one named or, if its arrival is sealed, the one revealed.
    pub fn arrive(
        &mut self,
        at: usize,
        edge: Option<Edge>,
        story: &mut Story,
    ) -> Result<(), Refusal> {
        let turn = self.state.turn;
        if let (Some(called @ None), None) = (self.state.sealed_arrivals.get_mut(&at), edge) {
            *called = Some(turn);
            self.state.agenda.push_front(Task::RevealArrival(at));
            return Ok(());
        }
        match edge.filter(|edge| self.open_edges(at).contains(edge)) {
            Some(edge) => {
                self.bring_to_edge(at, edge, story);
                Ok(())
            }
            None => {
                let formation = &self.formations()[at];
                let table = formation
                    .arrives
                    .iter()
                    .map(|(edge, turn)| format!("{} from turn {turn}", edge.word()));
                Err(Refusal::rule(
                    "Arrival",
                    format!("{} cannot arrive there now", formation.title),
                )
                .hint(format!("it comes once, all by one edge: {}", either(table))))
            }
        }
    }

    /// The edges by which a formation on the march may come in this turn, unless its own is sealed.
    pub fn open_edges(&self, at: usize) -> Vec<Edge> {
        let formation = &self.formations()[at];
        let marching = !self.state.sealed_arrivals.contains_key(&at)
            && formation.units.clone().any(|unit| self.place(unit) == Place::Away);
        let open =
            formation.arrives.iter().filter(|(_, first)| marching && self.state.turn >= **first);
        open.map(|(&edge, _)| edge).collect()
    }

    fn bring_to_edge(&mut self, formation: usize, edge: Edge, story: &mut Story) {
        for unit in self.formations()[formation].units.clone() {
            if self.place(unit) == Place::Away {
                self.put(unit, Place::Edge(edge));
            }
        }
        story.tell(|| {
            format!("{} arrives at the {} edge.", self.formations()[formation].title, edge.word())
        });
    }

    pub fn reveal_arrival(
        &mut self,
        formation: usize,
        value: &Value,
        story: &mut Story,
    ) -> Result<(), Refusal> {
        let (Arrival { turn, edge }, title) =
            (self.check_arrival(value)?, &self.formations()[formation].title);
        let refuse = |why: &str| {
            Err(Refusal::rule("Arrival", format!("{title} was sealed for turn {turn}, {why}")))
        };
        match self.state.sealed_arrivals.get(&formation) {
            Some(Some(called)) if *called != turn => {
                return refuse(&format!("and was called in on turn {called}"));
            }
            Some(Some(_)) => self.bring_to_edge(formation, edge, story),
            _ if turn <= self.state.romans_last_moved => return refuse("and was never called in"),
            _ => story
                .tell(|| format!("{title} was due on turn {turn}, by the {} edge.", edge.word())),
        }
        Ok(())
    }
}
