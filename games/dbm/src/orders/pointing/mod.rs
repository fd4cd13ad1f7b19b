//! The battle on the board: what can be picked up, and what it can then do. Every order offered
//! has been tried on a copy.

mod aiming;
mod menus;

use pbem_ruleset::pointing::{Handling, Menu, Pieces, Selection, outline};
use pbem_ruleset::prose::{count, list};
use pbem_ruleset::{Choice, OrderError, Refusal, Secrets};

use super::choices::spot;
use crate::scenario::geometry::{Base, PACE, Point, WIDTH, paces};
use crate::scenario::{CommandId, Going, Id, Side};
use crate::state::{Battle, CombatOrder, Phase, Place};

pub(super) use self::menus::MANOEUVRES;

const TURN: &str = "turn";
const WHEEL_LEFT: &str = "wheel left";
const WHEEL_RIGHT: &str = "wheel right";

/// How many of the nearest enemies are tried for a charge.
const CHARGES_TRIED: usize = 8;
/// And for how many a refusal is explained.
const CHARGES_EXPLAINED: usize = 2;

fn footprint(base: &Base) -> String {
    outline(base.corners().map(spot))
}

impl Battle {
    pub fn in_hand(
        &self,
        selection: &Selection,
        secrets: &Secrets,
    ) -> Result<Handling, OrderError> {
        let with_company = selection.with_company && !self.guide_names(&selection.units, secrets);
        let handling = self.unguided(&Selection { with_company, ..selection.clone() })?;
        Ok(Handling { guide: self.guide(&handling, secrets), ..handling })
    }

    fn unguided(&self, selection: &Selection) -> Result<Handling, OrderError> {
        let Some(first) = selection.units.first() else { return Ok(self.overview()) };
        if let Some(counter) = self.counter_named(first) {
            return Ok(self.counter_in_hand(counter));
        }
        let mut ids = self.ids(&selection.units)?;
        // A garrison that is still on its leash sends out patrols singly.
        if selection.with_company && self.is_ready(ids[0]) && self.leash(ids[0]).is_none() {
            ids = self.party(ids[0]);
        }
        Ok(self.troops_in_hand(&ids))
    }

    fn is_legal(&self, order: &str) -> bool {
        self.draft(order).is_ok()
    }

    pub(super) fn is_ready(&self, id: Id) -> bool {
        self.check_muster(&[id]).is_ok()
            && self.can_order(self.command_of(id))
            && self.require_formed().is_ok()
            && self.require_moving().is_ok()
    }

    pub(super) fn is_counter_ready(&self, counter: usize) -> bool {
        let can_move = self.is_counter_on_table(counter) && self.counter_range(counter) > 0;
        self.own(self.state.counters[counter].tribe).is_ok()
            && self.require_formed().is_ok()
            && self.require_moving().is_ok()
            && (can_move || self.state.phase == Phase::SetUp(Side::Barbarians))
    }

    fn overview(&self) -> Handling {
        let counters = self.all_counters().filter(|&it| self.is_counter_ready(it));
        // With no PIP left, only the commander's own group can still be ordered.
        let is_paid = |id: Id| {
            self.pips(self.command_of(id)) > 0 || self.state.phase == Phase::SetUp(Side::Romans)
        };
        let generals = self.own_commands().into_iter().filter_map(|it| self.listed(it).general);
        let led: Vec<Id> = generals
            .filter(|&id| !is_paid(id) && self.is_ready(id))
            .flat_map(|id| self.party(id))
            .collect();
        let elements = (0..self.scenario.roll.len())
            .filter(|&id| self.is_ready(id) && (is_paid(id) || led.contains(&id)));
        let has_pips = self.own_commands().into_iter().any(|it| self.pips(it) > 0);
        let cost = if has_pips { " Most orders cost a PIP or more." } else { "" };
        let ready: Vec<String> = (counters.map(|it| self.counter_name(it)))
            .chain(elements.map(|id| self.name(id).to_owned()))
            .collect();
        let commands = self.own_commands();
        Handling {
            title: self.board_prompt(!ready.is_empty()),
            notes: vec![format!("{}.{cost}", self.weather_in_words())],
            ready,
            picks: commands.iter().flat_map(|&command| self.picks_of(command)).collect(),
            menus: self.decisions(&commands),
            barred: self.barred_to_the_magister().into_iter().collect(),
            onward: self.on_to_the_combats(),
            on_closing: self.on_closing(),

            ..Handling::default()
        }
    }

    /// Ends the moves, where that leaves this seat with the first combat to pick.
    fn on_to_the_combats(&self) -> Option<Choice> {
        if self.combat_order() != CombatOrder::Ask || self.state.melee.is_some() {
            return None;
        }
        let after = self.draft("done").ok()?.battle;
        (after.state.melee.is_some() && after.seat() == self.seat())
            .then(|| Choice::new("done", "On to the combats"))
    }

    fn board_prompt(&self, can_move: bool) -> String {
        let forming = self.tribes_to_form();
        let text = match self.state.phase {
            Phase::SealObjective => "Press Send, and the dice will give you a secret objective.",
            Phase::SetUp(Side::Barbarians) => {
                "Drag your counters along the river, choose each tribe's real one, and press Send."
            }
            Phase::SetUp(Side::Romans) => {
                "Put out patrols from the forts and look over your standing orders, then press Send."
            }
            _ if !forming.is_empty() => {
                let names = forming.iter().map(|&tribe| &self.listed(tribe).name);
                return format!("The {} are in the open. Choose how they form up.", list(names));
            }
            _ if self.state.melee.is_some() => {
                "Pick the next combat from the list. Then press Send."
            }
            _ if let Some(why) = self.why_inactive() => return why,
            _ if can_move => "Press or drag a piece that is ringed in green. Then press Send.",
            _ => {
                return format!(
                    "{}, so you have nothing more to move. Press Send.",
                    self.why_still()
                );
            }
        };
        text.to_owned()
    }

    /// Why none of an active player's troops can be ordered.
    fn why_still(&self) -> &'static str {
        let mut active = self.own_commands();
        active.retain(|&it| self.command(it).active);
        let all = |test: &dyn Fn(CommandId) -> bool| active.iter().all(|&it| test(it));
        if all(&|it| self.command(it).wavering) {
            "Your allies hang back"
        } else if all(&|it| self.living(it).all(|id| self.place(id) == Place::Hidden)) {
            "Your counters have made all the moves that their dice allow"
        } else if all(&|it| self.living(it).all(|id| self.footprint(id).is_none())) {
            "None of your troops is on the table"
        } else if all(&|it| self.pips(it) == 0) {
            "Your PIPs are spent"
        } else {
            "Your troops have moved or just formed up, or their commands have no PIPs left"
        }
    }

    /// A command's counters, or its largest group with the PIPs that it has left.
    fn picks_of(&self, command: CommandId) -> Vec<Pieces> {
        let counters = self.counters_of(command).filter(|&it| self.is_counter_ready(it));
        let counters = counters.map(|it| self.counter_name(it));
        let mut picks: Vec<Pieces> =
            counters.map(|name| Pieces::new(name.clone(), vec![name])).collect();
        let mut parties = self.parties(command);
        // A garrison's patrol is the one that is out already, if any is.
        parties.sort_by_key(|it| self.leash(it[0]).is_some() && self.base(it[0]).is_none());
        if let Some(mut party) = parties.into_iter().find(|party| self.is_ready(party[0])) {
            let owner = Some(self.listed(command).name.clone());
            let title = match self.leash(party[0]) {
                Some(_) => {
                    party.retain(|&id| !self.is_general(id));
                    party = party.pop().into_iter().collect();
                    let is_out = party.iter().any(|&id| self.base(id).is_some());
                    if is_out { "its patrol" } else { "send out a patrol" }.to_owned()
                }
                None => count(self.pips(command), "PIP"),
            };
            let units = self.scenario.each_name(&party);
            picks.extend((!units.is_empty()).then_some(Pieces { owner, title, units }));
        }
        picks
    }

    fn counter_in_hand(&self, counter: usize) -> Handling {
        let (name, state) = (self.counter_name(counter), &self.state.counters[counter]);
        let mut handling = Handling {
            title: format!("Counter {name} of the {}", self.listed(state.tribe).name),
            units: vec![name],
            is_live: self.is_counter_ready(counter),
            ..Handling::default()
        };
        if handling.is_live && self.is_counter_on_table(counter) {
            let range = self.counter_range(counter);
            let by_road = self.road_rate().map_or(String::new(), |rate| {
                format!(", or {} along a road", rate * self.counter_moves(counter))
            });
            handling
                .notes
                .push(format!("It has {} paces left{by_road}. Press where it goes.", paces(range)));
            let table = &self.scenario.map;
            let rim = (0..48).map(|step| state.at.moved(step * 15 / 2, range));
            let on_table =
                |it: Point| Point(it.0.clamp(0, table.width), it.1.clamp(0, table.depth));
            handling.reach = outline(rim.map(on_table).map(spot));
        } else if handling.is_live {
            let (west, east) = self.stretch(state.tribe);
            let (west, east) = (west as i32, east as i32);
            handling.notes.push("Press where it is to cross the river.".to_owned());
            handling.reach = outline([(west, -190), (east, -190), (east, 0), (west, 0)]);
        } else if self.mover() == Side::Barbarians {
            let why = match self.own(state.tribe).and_then(|_| self.require_formed()) {
                Err(refusal) => refusal.reason,
                Ok(()) if !self.command(state.tribe).active => {
                    "the ice has not held for its tribe".to_owned()
                }
                Ok(()) => "it has made as many moves as its tribe's die allows".to_owned(),
            };
            handling.barred.push(("Move".to_owned(), why));
        }
        handling
    }

    fn troops_in_hand(&self, ids: &[Id]) -> Handling {
        let (title, mut descriptions) = match ids {
            [id] => (format!("{}: {}", self.name(*id), self.who(ids)), Vec::new()),
            _ => (self.who(ids), vec![format!("{}.", self.make_up(ids))]),
        };
        let mut kinds = ids.to_vec();
        kinds.sort_by_cached_key(|&id| &self.kind(id).name);
        kinds.dedup_by_key(|id| &self.kind(*id).name);
        descriptions.extend(kinds.into_iter().map(|id| format!("{}.", self.type_in_words(id))));
        let units = self.scenario.each_name(ids);
        let mut handling = Handling { units, title, descriptions, ..Handling::default() };
        let ready = self.require_formed().and_then(|()| self.require_moving());
        match ready.and_then(|()| self.check_muster(ids)) {
            _ if self.side(ids[0]) != self.mover() => {}
            Err(refusal) => handling.barred.push(refusal.barring("Move")),
            Ok(()) => self.offer_moves(ids, &mut handling),
        }
        handling.menus.extend(self.posts(ids));
        handling
    }

    fn offer_moves(&self, ids: &[Id], handling: &mut Handling) {
        let pips = count(self.pips(self.command_of(ids[0])), "PIP");
        let how = match (ids, self.base(ids[0])) {
            (_, None) => "Press where they are to march to",
            ([_], _) => {
                "Press where it is to march or charge. Dragging keeps its facing, and dragging its ring turns it"
            }
            _ => {
                "Press where they are to move or charge, or drag them. Drag a ring at a corner to wheel"
            }
        };
        handling.notes.push(match self.state.phase {
            Phase::SetUp(_) => format!("{how}."),
            _ => format!("{pips} left. {how}."),
        });
        let most = paces(self.allowance(ids[0], Going::Good));
        let is_fogbound = most < self.kind(ids[0]).moves[Going::Good as usize];
        handling
            .notes
            .extend(is_fogbound.then(|| format!("The fog holds a move to {most} paces.")));
        handling.notes.extend(self.leash(ids[0]).map(|home| {
            let (most, works) = (self.scenario.file.response.leash, &self.scenario.map.works[home]);
            format!("They must stay within {most} paces of {}.", works.name)
        }));
        handling.is_live = true;
        handling.can_turn = ids.len() == 1 && self.base(ids[0]).is_some();
        handling.reach = self.reach(ids);
        handling.grips = self.grips(ids);
        handling.picks = self.regroupings(ids);
        let mut charges = Vec::new();
        for (place, target) in self.within_reach(ids).into_iter().take(CHARGES_TRIED).enumerate() {
            let (enemy, works) = (self.scenario.element(&target), self.scenario.works(&target));
            match self.measure(ids, &format!("charge {target}")) {
                Ok(aim) => {
                    let outline = enemy.and_then(|id| self.footprint(id));
                    handling
                        .targets
                        .extend(outline.or(works.map(|it| self.walls(it))).map(footprint));
                    charges.push(aim.choice);
                }
                Err(error) if place < CHARGES_EXPLAINED => {
                    let order = format!("Charge {}", self.target_in_words(&target));
                    handling.barred.push(Refusal::from(error).barring(order));
                }
                Err(_) => {}
            }
        }
        let (manoeuvres, barred) = self.manoeuvres(ids);
        handling.barred.extend(barred);
        handling.menus = vec![Menu::new("Charges", charges), manoeuvres];
    }

    /// The whole group, the file and the one element, where those are not what is in hand.
    fn regroupings(&self, ids: &[Id]) -> Vec<Pieces> {
        let lead = ids[0];
        let party = self.party(lead);
        let file = self.base(lead).map(|_| self.file(lead, |other| party.contains(&other)));
        let mut options = vec![(format!("All {} that can move together", party.len()), party)];
        options.extend(file.map(|file| ("This one and those behind it".to_owned(), file)));
        options.push(("Just this one".to_owned(), vec![lead]));
        options.reverse();
        options.dedup_by_key(|(_, members)| members.len());
        let other = options.into_iter().filter(|(_, members)| members.len() != ids.len());
        other
            .map(|(title, members)| Pieces::new(title, self.scenario.each_name(&members)))
            .collect()
    }

    /// How far one move goes: one element's allowance where it stands, or what a group is found to do.
    fn reach(&self, ids: &[Id]) -> String {
        let (front, half) = self.frontage(ids);
        let far = 3 * self.group_allowance(ids, Going::Road).max(WIDTH) + 2 * half;
        let after =
            |action: String| self.attempt(ids, &action).ok().filter(|it| it.base(ids[0]).is_some());
        let march = |from: Point, heading: i64| {
            after(format!("march to {} for 1", self.on_table(from.moved(heading, far))))
        };
        let Some(base) = self.base(ids[0]) else {
            let sallies =
                ["north", "east", "south", "west"].map(|gate| after(format!("sally {gate}")));
            let heads = sallies.into_iter().flatten().filter_map(|it| it.base(ids[0]).copied());
            return heads.map(|head| footprint(&head)).collect();
        };
        if let [id] = ids {
            let most = self.allowance(*id, self.scenario.map.going(base));
            let rim = |step: i64| {
                let ends = (1..=20).map(|part| base.centre.moved(15 * step, most * part / 20));
                ends.take_while(|&it| self.is_within_leash(*id, it)).last().unwrap_or(base.centre)
            };
            return outline((0..24).map(rim).map(spot));
        }
        let corner = |end: Option<Battle>, side: i64| {
            spot(end.map_or(front, |it| it.frontage(ids).0).point(side * half, 0))
        };
        let ahead = after("ahead".to_owned());
        outline([
            corner(None, -1),
            corner(march(front.at, front.facing - 45), -1),
            corner(ahead.clone(), -1),
            corner(ahead, 1),
            corner(march(front.at, front.facing + 45), 1),
            corner(None, 1),
        ])
    }

    /// A group wheels to the left by its right corner.
    fn grips(&self, ids: &[Id]) -> Vec<(String, (i32, i32))> {
        let (front, half) = self.frontage(ids);
        let grip = |name: &str, right| (name.to_owned(), spot(front.point(right, 25 * PACE)));
        match ids {
            _ if ids.iter().any(|&id| self.base(id).is_none()) => Vec::new(),
            [_] => vec![grip(TURN, half)],
            _ => vec![grip(WHEEL_LEFT, half), grip(WHEEL_RIGHT, -half)],
        }
    }

    /// The nearest point of the table, as an order gives it.
    fn on_table(&self, point: Point) -> String {
        let table = &self.scenario.map;
        format!("{} {}", paces(point.0.clamp(0, table.width)), paces(point.1.clamp(0, table.depth)))
    }
}
