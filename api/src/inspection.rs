//! Checking any game, and looking through it, with no key and no seat. It stores nothing.

use std::collections::BTreeMap;

use pbem_core::{Replay, Timeline, Viewer, judge, luck};
use serde::Serialize;

use super::review::Reviewed;
use super::{Api, Upload, kept};
use pbem_client::failure::{Exit, Failure, Result};
use pbem_client::judging::inquiry::{Dossier, Exhibit, Inquiry, Parting};
use pbem_client::judging::summary::Summary;
use pbem_client::judging::tournament::standings::{self, Placed};
use pbem_client::parcels::archived::Papers;
use pbem_client::records::attachment;
use pbem_client::records::zips::Files;
use pbem_client::text::file_name;
use pbem_client::views::shown::{ShownFile, Standpoint, camel_case, has_table, standpoints};
use pbem_client::views::{self, finding, status};

/// What was last given to be checked.
#[derive(Default)]
pub struct OnTheDesk {
    dossier: Dossier,
    /// The two exhibits last looked at, by their places.
    open: Vec<(usize, Reviewed)>,
}

/// What several files show. Each log in them is an exhibit, known by its place.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Checked {
    verdict: String,
    is_sound: bool,
    lines: Vec<String>,
    /// Of a published tournament.
    #[serde(serialize_with = "camel_case")]
    standings: Vec<Placed>,
    ending: Option<String>,
    /// Each game's latest exhibit, its title, and how it stands.
    games: Vec<(usize, String, String)>,
    partings: Vec<Parting>,
    labels: Vec<String>,
    /// All of it, to print or forward.
    page: String,
}

impl Checked {
    fn of(dossier: &Dossier) -> Result<Self> {
        let inquiry = dossier.inquire()?;
        let (page, Inquiry { exit, verdict, mut lines, survey, site, partings }) =
            (inquiry.page(dossier), inquiry);
        let listed =
            |Summary { file, title, state, .. }| Some((dossier.place_of(&file)?, title, state));
        let (standings, ending) =
            site.map(|it| (it.players, it.ending.map(|it| it.text))).unwrap_or_default();
        let table = standings::lines(&standings);
        lines.retain(|line| !table.contains(line) && Some(line) != ending.as_ref());
        Ok(Self {
            verdict,
            is_sound: exit == Exit::Fine,
            lines,
            standings,
            ending,
            games: survey
                .into_iter()
                .flat_map(|it| it.games)
                .filter_map(|it| listed(it.latest))
                .collect(),
            partings,
            labels: dossier.exhibits.iter().map(|it| it.label.display().to_string()).collect(),
            page,
        })
    }
}

impl OnTheDesk {
    fn exhibit(&self, place: usize) -> Result<&Exhibit> {
        self.dossier.exhibits.get(place).ok_or_else(|| Failure::new("choose the file again"))
    }

    fn keep(&mut self, place: usize, timeline: Timeline) {
        self.open.retain(|(other, _)| *other != place);
        self.open
            .insert(0, (place, Reviewed { file: Vec::new(), timeline, own: Viewer::default() }));
        self.open.truncate(2);
    }

    pub(super) fn reviewed(&mut self, place: usize) -> Result<&Reviewed> {
        let at = self.open.iter().position(|(other, _)| *other == place);
        if at.is_none() {
            self.keep(place, Timeline::read(&self.exhibit(place)?.log)?);
        }
        Ok(&self.open[at.unwrap_or(0)].1)
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Inspection {
    title: String,
    result: String,
    credits: String,
    has_table: bool,
    finding: Vec<String>,
    luck: Vec<String>,
    views: Vec<Standpoint>,
    files: Vec<ShownFile>,
    /// Those of the files that are here, by their hashes.
    copies: BTreeMap<String, Upload>,
    log: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(untagged)]
pub enum Inspected {
    Sound(Box<Inspection>),
    Unsound { finding: Vec<String> },
}

impl Api {
    /// Gives nothing for one log by itself, which is then to be inspected.
    pub(super) fn check(&self, files: &[Upload]) -> Result<Option<Checked>> {
        let read = |file: &Upload| {
            let linked = super::receiving::link_in(&file.bytes).filter(|_| files.len() == 1);
            let linked = linked.map(|link| self.home.follow(&link)).transpose()?;
            Ok((file.name.clone(), linked.map_or_else(|| file.bytes.clone(), |it| it.log())))
        };
        self.lay_out(files.iter().map(read).collect::<Result<_>>()?)
    }

    /// The same for one of the player's games, beside its other versions.
    pub(super) fn evidence(&self, game: &str) -> Result<Option<Checked>> {
        let home = self.home()?;
        let name = home.pick(Some(game))?;
        let others = home
            .branches(&name)
            .into_iter()
            .map(|it| ("the other version".to_owned(), it.text().into()));
        self.lay_out(
            [("your copy".to_owned(), home.log_file(&name)?)].into_iter().chain(others).collect(),
        )
    }

    fn lay_out(&self, files: Files) -> Result<Option<Checked>> {
        let dossier = Dossier::of(files, Some(&self.home))?;
        let checked = (!dossier.is_lone()).then(|| Checked::of(&dossier)).transpose()?;
        *kept(&self.inspected) = OnTheDesk { dossier, open: Vec::new() };
        Ok(checked)
    }

    /// For a file whose `log` has just been replayed. It is `false` if the file holds more than that.
    pub(super) fn lay_out_verified(&self, file: &Upload, log: &[u8], timeline: Timeline) -> bool {
        let dossier = Dossier::of(vec![(file.name.clone(), file.bytes.clone())], Some(&self.home));
        let is_just_that = |it: &Dossier| it.is_lone() && it.exhibits[0].log == log;
        let Some(dossier) = dossier.ok().filter(is_just_that) else { return false };
        let mut desk = kept(&self.inspected);
        *desk = OnTheDesk { dossier, open: Vec::new() };
        desk.keep(0, timeline);
        true
    }

    pub(super) fn inspect(&self, place: usize) -> Result<Inspected> {
        let mut desk = kept(&self.inspected);
        let at = desk.open.iter().position(|(other, _)| *other == place);
        let replayed = at.map(|at| desk.open.remove(at).1.timeline);
        let Exhibit { log, papers: Papers { files, roster: archived }, .. } =
            desk.exhibit(place)?;
        let timeline = match replayed.map_or_else(|| Timeline::read(log), Ok) {
            Ok(timeline) => timeline,
            Err(fault) => {
                let fault = judge(log, Replay::default()).err().unwrap_or(fault);
                return Ok(Inspected::Unsound { finding: finding::fault(&fault) });
            }
        };
        let (log, game) = (timeline.log(), timeline.log().game());
        let files: Vec<_> =
            files.iter().map(|bytes| (attachment("", bytes).sha256, bytes)).collect();
        let copies: BTreeMap<_, _> = (log.attachments())
            .filter_map(|(_, file)| {
                let (_, bytes) = files.iter().find(|(hash, _)| *hash == file.sha256)?;
                Some((file.sha256.to_string(), Upload::of(&file_name(&file.name), bytes)))
            })
            .collect();
        let given = desk.dossier.roster.as_deref();
        let mut finding = finding::sound(log, given.or(archived.as_deref()));
        if given.is_none() && archived.is_some() {
            finding
                .push("Whose keys these are is the word of whoever made the archive.".to_owned());
        }
        let inspection = Inspection {
            title: game.title().to_owned(),
            result: status::state(game),
            credits: game.scenario().credits().to_owned(),
            has_table: has_table(game),
            finding,
            luck: views::luck::lines(&luck(log)),
            views: if game.next().is_none() { standpoints(game) } else { Vec::new() },
            files: ShownFile::all(log, |file| copies.contains_key(&file.sha256.to_string())),
            copies,
            log: log.text(),
        };
        desk.keep(place, timeline);
        Ok(Inspected::Sound(inspection.into()))
    }
}
