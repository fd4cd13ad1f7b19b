//! Checking any game, and looking through it, with no key and no seat. It stores nothing.

use std::collections::BTreeMap;

use pbem_core::{Replay, Timeline, Viewer, judge, luck};
use serde::Serialize;

use super::review::Reviewed;
use super::{Api, Upload, kept};
use crate::failure::Result;
use crate::parcels::archived::Papers;
use crate::parcels::wrapping;
use crate::records::attachment;
use crate::text::file_name;
use crate::views::shown::{ShownFile, Standpoint, has_table, standpoints};
use crate::views::{self, finding, status};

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
    pub(super) fn inspect(&self, file: &Upload) -> Result<Inspected> {
        let bytes = file.bytes()?;
        let linked = super::receiving::link_in(&bytes).map(|link| self.home.follow(&link));
        let bytes = linked.transpose()?.map_or(bytes, |it| it.log());
        let Papers { mut files, roster } = Papers::in_page(&bytes);
        let carried = wrapping::one_log(bytes, Some(&self.home), &|_| true)
            .map_err(|it| it.about(&file.name))?;
        let timeline = match Timeline::read(&carried.log) {
            Ok(timeline) => timeline,
            Err(fault) => {
                let fault = judge(&carried.log, Replay::default()).err().unwrap_or(fault);
                return Ok(Inspected::Unsound { finding: finding::fault(&fault) });
            }
        };
        files.extend(carried.files.into_iter().map(|(_, bytes)| bytes));
        let (log, game) = (timeline.log(), timeline.log().game());
        let files: Vec<_> =
            files.iter().map(|bytes| (attachment("", bytes).sha256, bytes)).collect();
        let copies: BTreeMap<_, _> = (log.attachments())
            .filter_map(|(_, file)| {
                let (_, bytes) = files.iter().find(|(hash, _)| *hash == file.sha256)?;
                Some((file.sha256.to_string(), Upload::of(&file_name(&file.name), bytes)))
            })
            .collect();
        let mut finding = finding::sound(log, roster.as_deref());
        finding
            .extend(roster.map(|_| "The roster is that of whoever made the archive.".to_owned()));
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
        *kept(&self.inspected) =
            Some(Reviewed { file: Vec::new(), timeline, own: Viewer::default() });
        Ok(Inspected::Sound(inspection.into()))
    }
}
