//! The positions that a game can start from: a module's own, its set-ups, and saved games.

use std::collections::BTreeMap;

use pbem_ruleset::names::portable;

use super::boards::{Map, choice_of};
use super::catalogue::{Chart, SetUp, keep_json, pack};
use super::given::{Packed, stem};
use super::omissions::some_of;
use super::scenario::{self, Start};
use super::{Importer, Job, Remarks, charts};
use crate::Result;
use crate::files::package::{Allowance, base_name};
use crate::files::saved::Saved;
use crate::files::xml::{plain, slug};
use crate::game::Game;
use crate::module::unique;

const MOST_SET_UPS: usize = 1000;
const MOST_CHOICES: usize = 50;

/// A set-up's title and notes, and its package and file unless it is the module's own start.
type Listed = (String, String, Option<(usize, usize)>);

impl Importer<'_> {
    fn listed(&mut self, job: &Job, packed: &[Packed]) -> Vec<Listed> {
        let mut listed: Vec<Listed> = Vec::new();
        for set_up in job
            .module
            .root
            .within("PredefinedSetup")
            .filter(|it| !it.is("isMenu"))
            .take(MOST_SET_UPS)
        {
            let (title, file) = (plain(set_up.word("name")), set_up.word("file"));
            let mut found = packed.iter().enumerate().filter(|_| !file.is_empty());
            let found = found.find_map(|(at, it)| Some((at, it.package.find(base_name(file))?)));
            let notes = set_up.word("description").to_owned();
            match found {
                _ if set_up.word("useFile") == "false" => listed.push((title, notes, None)),
                Some(_) => listed.push((title, notes, found)),
                None if !set_up.children.is_empty() || job.earlier.is_some() => {}
                None => self
                    .remarks
                    .leave_out(format!("The set-up \"{title}\", whose file is missing.")),
            }
        }
        if listed.is_empty() {
            listed.push(Listed::default());
        }
        for (package, it) in packed.iter().enumerate() {
            for (at, name) in it.package.names.iter().enumerate() {
                let is_saved =
                    name.to_lowercase().ends_with(".vsav") && !base_name(name).starts_with("._");
                if is_saved
                    && listed.len() <= MOST_SET_UPS
                    && listed.iter().all(|it| it.2 != Some((package, at)))
                {
                    listed.push((plain(stem(name)), String::new(), Some((package, at))));
                }
            }
        }
        listed
    }

    /// One that cannot be made is left out, unless none can.
    pub(super) fn set_ups(&mut self, job: &mut Job, packed: &mut [Packed]) -> Result<()> {
        let (mut allowance, mut first_refusal) = (Allowance::for_set_ups(), None);
        let listed = self.listed(job, packed);
        let set_ups = listed.len();
        for (title, notes, file) in listed {
            self.shelf.advance("Reading the set-ups", set_ups)?;
            let made = match file {
                None => self.own_starts(job, &title),
                Some((package, at)) => {
                    packed[package].package.read(at, &mut allowance).and_then(|file| {
                        let saved = Saved::read(&file, &mut allowance)?;
                        let game = Game::read(&mut job.module, &saved)?;
                        self.add(
                            job,
                            &title,
                            Start::SetUp(&saved, &game),
                            &[notes, notes_of(&saved)].join("\n\n"),
                        )
                    })
                }
            };
            if let Err(refusal) = made {
                let title = if title.is_empty() { &job.module.name } else { &title };
                self.remarks.leave_out(format!("The set-up \"{title}\": {}.", refusal.reason));
                first_refusal.get_or_insert(refusal);
            }
        }
        match job.set_ups.is_empty() {
            true => self.own_starts(job, "").map_err(|refusal| first_refusal.unwrap_or(refusal)),
            false => Ok(()),
        }
    }

    /// One for each board that the main map can have.
    pub(super) fn own_starts(&mut self, job: &mut Job, title: &str) -> Result<()> {
        let mut choices = Vec::new();
        for (place, map) in
            Map::lay_all(&job.module, &BTreeMap::new(), &mut Remarks::default())?.iter().enumerate()
        {
            let (boards, taken) =
                (choice_of(map.element), if choices.is_empty() { MOST_CHOICES } else { 1 });
            if boards.len() > 1 && choices.is_empty() {
                choices.extend(
                    boards
                        .iter()
                        .take(taken)
                        .map(|it| (format!("Map{}", map.window), (*it).to_owned())),
                );
            }
            let name = &job.module.windows[map.window].name;
            if boards.len() > taken {
                self.remarks.leave_out(format!("Other boards for {name}: {}. To play on one, start a game on it in VASSAL, save that, and import it.", some_of(boards[taken..].iter().copied())));
            } else if boards.len() > 1 && place == 0 && map.element.is("allowMultiple") {
                self.remarks.leave_out(format!("Laying several boards together on {name}. Lay them in VASSAL, save that, and import it."));
            }
        }
        if choices.is_empty() {
            return self.add(job, title, Start::Own(BTreeMap::new()), "");
        }
        choices.iter().try_for_each(|(map, board)| {
            let list = format!("{map}BoardPicker\t{}\t0\t0", board.replace('/', "\\/"));
            let title =
                plain(&if title.is_empty() { board.clone() } else { format!("{title}, {board}") });
            self.add(job, &title, Start::Own(BTreeMap::from([(&**map, &*list)])), "")
        })
    }

    pub(super) fn played(&mut self, job: &mut Job, title: &str, saved: &Saved) -> Result<()> {
        let (title, module) = (plain(title), &job.module);
        if let Some((_, version)) = saved.module.as_ref().filter(|it| it.1 != module.version) {
            self.remarks.doubt(format!("\"{title}\" was saved with version {version} of {}, and yours is {}. Its boards and pictures may differ.", module.name, module.version));
        }
        for name in saved.extensions().filter(|it| !module.source.extensions.contains_key(it)) {
            self.remarks.doubt(format!("\"{title}\" was saved with the extension \"{}\", which has not been imported. Any boards and pictures of that are missing.", plain(&name)));
        }
        if saved.steps().next().is_some() {
            saved.check_whole()?;
        }
        let game = Game::read(&mut job.module, saved)?;
        if game.end.pieces.values().any(|it| it.is_a_stand_in()) {
            self.remarks.doubt(format!("\"{title}\" began as an export from pbem. What that had only stand-ins for is left out."));
        }
        let notes = game.passwords.in_talk(&notes_of(saved)).unwrap_or_default();
        self.add(job, &title, Start::Played(saved, &game), &notes)
    }

    fn add(&mut self, job: &mut Job, title: &str, start: Start, notes: &str) -> Result<()> {
        let names = [title, &job.module.name, "scenario"].map(slug);
        let name = names.iter().find(|name| !name.is_empty()).map_or("", String::as_str);
        let name = unique(&mut self.taken, &portable(&format!("{name:.60}")), "-");
        let (made, withheld) = scenario::make(
            &job.module,
            &mut job.tray,
            [&name, title],
            start,
            &mut job.refused,
            &mut self.remarks,
        )?;
        self.remarks.secrets.extend(withheld.sentence(title));
        if !withheld.source.is_empty() {
            let brought = serde_json::json!(withheld.brought).to_string();
            job.secrets.insert(withheld.source, pack(self.shelf, &brought)?);
        }
        job.set_ups.push(SetUp::keep(self.shelf, &name, &made.title, &made.json)?);
        self.imported.scenarios.push(made);
        let notes = charts::parts(notes.as_bytes(), |_| None);
        if !notes.is_empty() {
            let file = keep_json(self.shelf, &notes)?;
            job.charts.push(Chart {
                title: "This scenario's notes".into(),
                set_up: Some(name),
                file,
                is_pdf: false,
            });
        }
        Ok(())
    }
}

/// Those for all to read. A bar stands for the end of a line.
fn notes_of(saved: &Saved) -> String {
    let notes = saved.after("NOTES\t").last().into_iter().chain(saved.after("PNOTES\t").last());
    Vec::from_iter(notes.map(|it| crate::files::sequence::split(it, '|').join("\n"))).join("\n\n")
}
