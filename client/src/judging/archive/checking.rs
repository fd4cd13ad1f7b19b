//! A game's page that checks itself: the visitor's browser works it all out again from the log.

use base64::prelude::{BASE64_STANDARD, Engine};
use maud::html;
use pbem_core::Log;
use serde_json::json;

use super::art::Addresses;
use super::html::{self, Shell};
use super::story;
use crate::failure::Result;
use crate::page::text;
use crate::parcels::archived::{FILES, LOG, Papers, ROSTER};

pub const CHECKER: &str = "checker.js";
pub const FORMAT: &str = "format.txt";

/// The parts of the stand-alone page that an archive needs.
pub struct Checker<'a> {
    script: &'a str,
    style: &'a str,
    format: &'a str,
}

impl<'a> Checker<'a> {
    /// `None` unless it is what `web/build` makes.
    pub fn in_page(page: &'a str) -> Option<Self> {
        let inside = |tag: &str, id: &str| {
            let (_, rest) = page.split_once(&format!("<{tag} id=\"pbem-{id}\""))?;
            Some(rest.split_once('>')?.1.split_once(&format!("</{tag}>"))?.0)
        };
        Some(Self {
            script: inside("script", "program")?,
            style: inside("style", "style")?,
            format: inside("script", "format")?,
        })
    }

    /// What the site needs beside its pages, by name.
    pub fn files(&self) -> [(&'static str, &'a str); 2] {
        [(CHECKER, self.script), (FORMAT, self.format)]
    }

    pub(super) fn page(&self, log: &Log, papers: &Papers, art: &Addresses) -> Result<String> {
        let is_untold = log.entries()[0].lines.is_empty();
        let told = is_untold.then(|| log.retell(&mut |_, _| {})).transpose()?;
        let files: Vec<String> =
            papers.files.iter().map(|file| BASE64_STANDARD.encode(file)).collect();
        let shell = Shell {
            title: log.game().title(),
            style: &[self.style, text("archive/archive.css")].concat(),
            script: None,
            first: html::opening(log, art),
            last: html! {
                (html::data(LOG, &log.text()))
                (html::data(FILES, &files.join("\n")))
                @if let Some(roster) = &papers.roster { (html::data(ROSTER, &json!(roster).to_string())) }
            },
        };
        let caveat = html! {
            "Anyone can edit a page. This one checks its signed log, if scripts may run and " (CHECKER)
            " is beside it. If these words stay, drop it on pbem's own page instead."
        };
        Ok(shell.around(story::whole(told.as_ref().unwrap_or(log), true, art, caveat)))
    }
}
