//! A sighted tribe forms up on its counter, and what does not fit follows on over the ice.

use pbem_ruleset::prose::count;
use pbem_ruleset::{Line, Refusal, Story};

use crate::scenario::geometry::{Base, HALF, PACE, Point, Pose, SOUTH, WIDTH};
use crate::scenario::{CommandId, Id, Side};
use crate::state::{Battle, Place};

/// A tribe forms up at least this far from the enemy.
const ELBOW_ROOM: i64 = 20 * PACE;
/// An element with no room in its file looks further back by steps of this length.
const STEP: i64 = 10 * PACE;

impl Battle {
    pub fn tribes_to_form(&self) -> Vec<CommandId> {
        self.own_commands().into_iter().filter(|&it| self.command(it).forming.is_some()).collect()
    }

    pub fn require_formed(&self) -> Result<(), Refusal> {
        let Some(&tribe) = self.tribes_to_form().first() else { return Ok(()) };
        let listed = self.listed(tribe);
        Err(Refusal::rule(
            "Forming up",
            format!("the {} are in the open, and must form up first", listed.name),
        )
        .hint(format!("`deploy {}` gives the usual formation", listed.key)))
    }

    /// Places a sighted tribe in `files`, listed from its left, with the general on the counter.
    pub fn deploy(
        &mut self,
        tribe: CommandId,
        facing: i64,
        files: &[Vec<Id>],
        story: &mut Story,
    ) -> Result<(), Refusal> {
        let counter = self.check_deployment(tribe, facing, files)?;
        let (at, moves) = (self.state.counters[counter].at, self.state.counters[counter].moves);
        let mut following = Vec::new();
        for (place, file) in files.iter().enumerate() {
            let mut pose = Pose::new(at, facing)
                .shifted((2 * place as i64 + 1 - files.len() as i64) * HALF, 0);
            for (rank, &id) in file.iter().enumerate() {
                let backwards = (0..).map(|step| self.base_at(id, pose.shifted(0, -step * STEP)));
                let is_free = |base: &Base| {
                    self.has_room(base, |_| false)
                        && !self.is_enemy_within(Side::Barbarians, base, ELBOW_ROOM)
                };
                let found =
                    backwards.take_while(|base| self.scenario.map.holds(base)).find(is_free);
                match found {
                    Some(base) => pose = base.behind(),
                    None => following.push((rank, id, place)),
                }
                self.put(id, found.map_or(Place::Following, |base| Place::Field(base.pose)));
                self.state.elements[id].spent = moves > 0;
            }
        }
        following.sort_unstable();
        let command = &mut self.state.commands[tribe];
        (command.forming, command.entry) = (None, at.0);
        command.following = following.iter().map(|&(_, id, file)| (id, file)).collect();
        story.tell(|| {
            let rest = if following.is_empty() {
                String::new()
            } else {
                format!("; {} will follow on", count(following.len(), "base"))
            };
            let text =
                format!("The {} form up {}{rest}.", self.listed(tribe).name, self.where_is(at));
            Line::new(text)
                .detail(format!("At {at} in {}, facing {facing}°.", count(files.len(), "file")))
                .units(self.scenario.each_name(&files.concat()))
        });
        Ok(())
    }

    fn check_deployment(
        &self,
        tribe: CommandId,
        facing: i64,
        files: &[Vec<Id>],
    ) -> Result<usize, Refusal> {
        let (listed, most) = (self.listed(tribe), self.scenario.file.hidden.files);
        let refuse = |reason: String| Err(Refusal::rule("Forming up", reason));
        let Some(counter) = self.command(tribe).forming else {
            return refuse(format!("{} is not a tribe that has just been sighted", listed.name));
        };
        if !(1..=most).contains(&files.len()) || !(90..=270).contains(&facing) {
            return refuse(format!(
                "a tribe forms 1 to {most} files, facing from east (90) through south to west (270)"
            ));
        }
        let mut named = files.concat();
        named.sort_unstable();
        if !named.into_iter().eq(self.living(tribe)) {
            return refuse(format!(
                "the files must hold every element of the {} once",
                listed.name
            ));
        }
        if files[files.len() / 2].first() != listed.general.as_ref() {
            return refuse(format!(
                "the general stands on the counter, at the head of file {}",
                files.len() / 2 + 1
            ));
        }
        Ok(counter)
    }

    /// The rest of a sighted tribe comes on over the ice, in its own files or as near them as
    /// there is room.
    pub fn follow_on(&mut self, tribe: CommandId, story: &mut Story) {
        let files = self.scenario.file.hidden.files as i64;
        let half = files * HALF;
        let middle = self.command(tribe).entry.min(self.scenario.map.width - half).max(half);
        let mut arrived = Vec::new();
        for (id, own) in std::mem::take(&mut self.state.commands[tribe].following) {
            if self.place(id) != Place::Following {
                continue;
            }

            let mut lanes: Vec<i64> = (-files / 2..files + files / 2).collect();
            lanes.sort_by_cached_key(|lane| (lane - own as i64).abs());
            let front = |lane| Point(middle + half - HALF - lane * WIDTH, self.depth(id));
            let mut entries =
                lanes.into_iter().map(|lane| self.base_at(id, Pose::new(front(lane), SOUTH)));
            let is_open = |base: &Base| {
                self.has_room(base, |_| false)
                    && !self.is_enemy_within(Side::Barbarians, base, self.scenario.map.bank)
            };
            match entries.find(is_open) {
                Some(base) => {
                    let ahead =
                        self.run(&base, SOUTH, self.scenario.map.bank - base.depth, |_, _| false);
                    self.put(id, Place::Field(base.pose.shifted(0, ahead)));
                    arrived.push(id);
                }
                None => self.state.commands[tribe].following.push((id, own)),
            }
        }
        if !arrived.is_empty() {
            story.tell(|| self.line_of(&arrived, "follow on over the ice", ""));
        }
    }
}
