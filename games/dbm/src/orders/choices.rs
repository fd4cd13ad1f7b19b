//! Lists of legal orders. Each is tried on a copy before it is offered.

use pbem_ruleset::prose::count;
use pbem_ruleset::{Choice, OrderError, Refusal, pointing};

use super::stride::ARRIVED;
use crate::rules::contact::Edge;
use crate::rules::score::OBJECTIVE;
use crate::rules::standing::StandingOrder;
use crate::scenario::geometry::{PACE, Point, Pose, paces};
use crate::scenario::{Class, CommandId, Compass, Going, Id, Role, Side, Works, WorksKind};
use crate::state::{Battle, Phase, Place};

/// The overview lists this many groups, and this many charges, for each command.
const GROUPS_LISTED: usize = 4;
const CHARGES_LISTED: usize = 8;

struct Menu<'a> {
    battle: &'a Battle,

    choices: Vec<Choice>,
}

pub fn spot(point: Point) -> (i32, i32) {
    (paces(point.0) as i32, paces(point.1) as i32)
}

impl Battle {
    pub fn list_choices(&self, about: Option<&str>) -> Result<Vec<Choice>, OrderError> {
        let mut menu = Menu { battle: self, choices: Vec::new() };
        match about.map(str::trim) {
            None => menu.overview(),
            Some(name) => {
                match (
                    self.counter_named(name),
                    self.scenario.element(name),
                    self.scenario.command(name),
                ) {
                    (Some(counter), ..) => menu.counter(counter, true),
                    (_, Some(id), _) => menu.element(id),
                    (.., Some(command)) => menu.command(self.own(command)?, true),
                    _ => {
                        let refusal = Refusal::new(format!(
                            "there is no element, counter or command `{name}`"
                        ));
                        return Err(OrderError::Syntax(refusal.hint(
                            "use a name from the picture, such as C7, or a command such as cohors1",
                        )));
                    }
                }
            }
        }
        Ok(menu.choices)
    }

    /// Each combat that could come next, the best odds first.
    pub fn combats_to_pick(&self) -> Vec<Choice> {
        let Some(melee) = &self.state.melee else { return Vec::new() };
        let choice = |pair: [Id; 2]| Choice {
            units: self.scenario.each_name(&pair),
            spot: self.base(pair[0]).map(|base| spot(base.pose.at)),
            ..Choice::new(
                format!("fight {}", self.name(pair[0])),
                self.odds_in_words(&self.duel(pair)),
            )
        };
        let each = self.in_usual_order(melee.left.clone()).into_iter().map(choice);
        each.chain([Choice::new("fight all", "Fight all that are left, the best odds first")])
            .collect()
    }

    /// An order to troops that has led to `after`, as yet with no words, and where it leaves their front.
    pub fn priced(&self, after: &Self, ids: &[Id], order: String) -> (Choice, Option<Pose>) {
        let command = self.command_of(ids[0]);
        let cost = (!matches!(self.state.phase, Phase::SetUp(_)))
            .then(|| count(self.pips(command) - after.pips(command), "PIP"));
        let end = after.base(ids[0]).map(|_| after.frontage(ids).0);
        let (units, spot) = (self.scenario.each_name(ids), end.map(|end| spot(end.at)));
        (Choice { order, cost, units, spot, ..Choice::default() }, end)
    }

    /// Whether a march to these walls would take the troops anywhere new.
    pub fn is_away_from(&self, party: &[Id], works: &Works) -> bool {
        let mut footprints = party.iter().filter_map(|&id| self.footprint(id));
        footprints.all(|it| *it != works.walls && it.gap(&works.walls) > ARRIVED)
    }
}

impl Menu<'_> {
    fn plain(&mut self, order: String, about: impl Into<String>) {
        if self.battle.draft(&order).is_ok() {
            self.choices.push(Choice::new(order, about));
        }
    }

    /// What the board's menus offer, but for the settings that are in force.
    fn changes(&mut self, menus: impl IntoIterator<Item = pointing::Menu>) {
        self.choices.extend(menus.into_iter().flat_map(pointing::Menu::flattened));
    }

    /// Offers an order to troops, with its cost, where it takes them and the odds that it leads to.
    fn troops(&mut self, party: &[Id], address: &str, action: &str) -> bool {
        let (battle, order) = (self.battle, format!("{address} {action}"));
        let Ok(mut draft) = battle.draft(&order) else { return false };
        let after = &mut draft.battle;
        let (choice, end) = battle.priced(after, party, order);
        let outcome = match (end, after.place(party[0])) {
            _ if action == "halt" => "stay put this bound".to_owned(),
            _ if action == "dismount" => "fight on foot from now on".to_owned(),
            (Some(end), _) => format!("to {}, facing {}°", end.at, end.facing),
            (None, Place::Inside(works)) => {
                format!("into {}", battle.scenario.map.works[works].name)
            }
            (None, _) => "leave the table".to_owned(),
        };
        let combats = after.combats_of(party);
        let odds: String =
            combats.iter().map(|contest| format!("; {}", after.odds_in_words(contest))).collect();
        let about = format!("{}: {outcome}{odds}", battle.make_up(party));
        self.choices.push(Choice { about, ..choice });
        true
    }

    fn overview(&mut self) {
        let battle = self.battle;
        if battle.state.phase == Phase::SealObjective {
            return self.plain(OBJECTIVE.to_owned(), "throw for the secret objective");
        }
        self.choices.extend(battle.combats_to_pick());
        for command in battle.own_commands().into_iter().filter(|_| battle.state.melee.is_none()) {
            self.command(command, false);
        }
        if battle.state.sealing.is_none()
            && battle.require_formed().is_ok()
            && battle.own_commands().iter().all(|&it| battle.counter_to_seal(it).is_none())
        {
            self.choices.push(Choice::new("done", "end these orders"));
        }
    }

    fn command(&mut self, command: CommandId, fully: bool) {
        let battle = self.battle;
        match battle.listed(command).role {
            Role::Tribe => self.tribe(command, fully),
            Role::Magister => self.changes(battle.magister_menus()),
            _ => {}
        }
        if fully {
            self.standing(command);
            self.changes(battle.lending(command));
        }
        if !battle.can_order(command) {
            return;
        }
        let parties = battle.parties(command);
        let mut charges = if fully { usize::MAX } else { CHARGES_LISTED };
        for (place, party) in parties.iter().enumerate() {
            let address = battle.address(party);
            let matters =
                party.iter().any(|&id| battle.is_general(id) || battle.class(id) == Class::Baggage);
            if fully || place < GROUPS_LISTED || matters {
                self.main_moves(party, &address);
            }
            let groups = Some(party.as_slice()).filter(|party| party.len() > 1);
            for troops in groups
                .into_iter()
                .chain(party.chunks(1).filter(|one| battle.rank_ahead(one[0]).is_none()))
            {
                let targets = if charges > 0 { battle.within_reach(troops) } else { Vec::new() };
                let address = battle.address(troops);
                let offered = targets
                    .iter()
                    .take(2)
                    .any(|target| self.troops(troops, &address, &format!("charge {target}")));
                charges -= usize::from(offered);
            }
        }
    }

    fn main_moves(&mut self, party: &[Id], address: &str) {
        let battle = self.battle;
        if let (Place::Inside(_), Some(_)) = (battle.place(party[0]), battle.leash(party[0])) {
            let scout = party.iter().rev().find(|&&id| !battle.is_general(id)).unwrap_or(&party[0]);
            self.troops(&[*scout], battle.name(*scout), "patrol");
            return;
        }
        self.troops(
            party,
            address,
            if battle.base(party[0]).is_some() { "ahead" } else { "sally" },
        );
        if party.iter().any(|&id| battle.would_stray(id)) {
            self.troops(party, address, "halt");
        }
        if battle.side(party[0]) == Side::Barbarians {
            self.troops(party, address, "exit");
        }
        if party.len() > 2 && battle.is_column(party) {
            let from = battle.frontage(party).0.at;
            let kind = if battle.side(party[0]) == Side::Romans {
                WorksKind::Fort
            } else {
                WorksKind::Town
            };
            let goals = battle
                .scenario
                .map
                .works
                .iter()
                .filter(|it| it.kind == kind && battle.is_away_from(party, it));
            if let Some(goal) = goals.min_by_key(|works| works.walls.distance_to(from)) {
                self.troops(party, address, &format!("march to {}", goal.key));
            }
            self.troops(party, address, "form line");
        }
    }

    fn tribe(&mut self, tribe: CommandId, fully: bool) {
        let battle = self.battle;
        let (key, name) = (&battle.listed(tribe).key, &battle.listed(tribe).name);
        self.changes(battle.real_counter(tribe).into_iter().chain(battle.crossing(tribe)));
        if battle.command(tribe).forming.is_some() {
            self.plain(
                format!("deploy {key}"),
                format!("form the {name} up on their counter, as wide as allowed"),
            );
            self.plain(
                format!("deploy {key} files 3"),
                format!("form the {name} up three bases wide"),
            );
        }
        battle.counters_of(tribe).for_each(|counter| self.counter(counter, fully));
        self.plain(format!("show {key}"), format!("bring the {name} out of hiding"));
    }

    fn counter(&mut self, counter: usize, fully: bool) {
        let battle = self.battle;
        let (name, at) = (battle.counter_name(counter), battle.state.counters[counter].at);
        let mut actions = vec!["ahead".to_owned()];
        if fully {
            let range = battle.counter_range(counter).max(battle.scenario.file.hidden.speed * PACE);
            actions.extend(
                battle.scenario.map.works.iter().map(|works| format!("march to {}", works.key)),
            );
            let around = (0..8).map(|point| at.moved(point * 45, range - PACE));
            actions.extend(around.map(|to| format!("march to {} {}", paces(to.0), paces(to.1))));
            actions.extend([-100, 100].map(|step| format!("at {}", paces(at.0) + step)));
        }
        for action in actions {
            let order = format!("{name} {action}");
            let Ok(draft) = battle.draft(&order) else { continue };
            let after = &draft.battle.state.counters[counter];
            self.choices.push(Choice {
                order,
                about: format!(
                    "counter to {}{}",
                    after.at,
                    if after.sighted { ", where the Romans sight it" } else { "" }
                ),
                cost: Some(count(after.moves - battle.state.counters[counter].moves, "move")),
                units: vec![name.clone()],
                spot: Some(spot(after.at)),
                ..Choice::default()
            });
        }
    }

    /// Each standing order that would change something, but for those that name troops.
    fn standing(&mut self, command: CommandId) {
        let battle = self.battle;
        for in_force in battle.standing_of(command) {
            if !matches!(in_force, StandingOrder::Expendable(_) | StandingOrder::Summon(_)) {
                let others = battle
                    .alternatives(command, &in_force)
                    .into_iter()
                    .filter(|it| *it != in_force);
                others
                    .map(|it| battle.standing_choice(command, &it))
                    .for_each(|it| self.plain(it.order, it.about));
            }
        }
    }

    /// Everything for one element: alone, with its file, and with its group.
    fn element(&mut self, id: Id) {
        let battle = self.battle;
        self.changes(battle.posts(&[id]));
        if battle.check_muster(&[id]).is_err() {
            return;
        }
        let (name, party) = (battle.name(id), battle.party(id));
        self.manoeuvres(&[id], name);
        if let Some(base) = battle.base(id) {
            let reach = battle.allowance(id, Going::Good);
            for point in 1..8 {
                let (facing, to) = (
                    base.pose.facing + point * 45,
                    base.centre.moved(base.pose.facing + point * 45, reach / 2),
                );
                self.troops(
                    &[id],
                    name,
                    &format!("to {} {} facing {}", paces(to.0), paces(to.1), facing % 360),
                );
            }
            let friends =
                battle.index.near(battle.side(id), base.centre, reach).map(|(friend, _)| friend);
            for friend in friends
                .filter(|&friend| friend != id && battle.rank_behind(friend).is_none())
                .take(6)
            {
                for verb in ["support", "beside"] {
                    self.troops(&[id], name, &format!("{verb} {}", battle.name(friend)));
                }
            }
        }
        if party.len() > 1 {
            self.manoeuvres(&party, &format!("group {name}"));
            let file = battle.file(id, |other| party.contains(&other));
            if 1 < file.len() && file.len() < party.len() && !battle.is_column(&party) {
                self.manoeuvres(&file, &format!("file {name}"));
            }
        }
    }

    fn manoeuvres(&mut self, party: &[Id], address: &str) {
        let battle = self.battle;
        let mut actions: Vec<String> = Vec::new();
        if battle.base(party[0]).is_some() {
            let plain = [
                "ahead",
                "ahead 50",
                "back",
                "about",
                "halt",
                "exit",
                "dismount",
                "wheel left 15",
                "wheel right 15",
                "wheel left 45",
                "wheel right 45",
            ];
            actions.extend(plain.map(str::to_owned));
            if party.len() > 1 {
                actions.extend(["form line", "form column", "form 4"].map(str::to_owned));
            }
        } else {
            actions.extend(Compass::ALL.map(|gate| format!("sally {}", gate.word())));
            actions.push("dismount".to_owned());
        }
        for target in battle.within_reach(party).into_iter().take(6) {
            match battle.scenario.element(&target) {
                Some(_) => {
                    actions.extend(Edge::ALL.map(|edge| format!("charge {target} {}", edge.word())))
                }
                None => actions.push(format!("charge {target}")),
            }
        }
        for works in &battle.scenario.map.works {
            actions.push(format!("enter {}", works.key));
            let may_march = battle.is_column(party) && battle.is_away_from(party, works);
            actions.extend(may_march.then(|| format!("march to {}", works.key)));
        }
        for action in actions {
            self.troops(party, address, &action);
        }
    }
}
