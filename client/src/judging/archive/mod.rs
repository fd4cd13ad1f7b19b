//! A static site of games: an index, and a page for each game.
//!
//! The pages are the site's only record. Each opens with its line of the index, and ends with its log.

mod art;
pub mod checking;
mod frames;
mod html;
pub mod index;
pub mod page;

mod story;
pub mod unsigned;

pub use crate::parcels::archived::is_ours;
pub use art::{ART, is_its_art};

use pbem_core::Log;

use crate::failure::Result;
use crate::page::text;
use crate::parcels::archived::Papers;
use crate::records::Home;
use crate::records::zips::Files;
use crate::text::slug;

/// What a site's pages share.
pub struct Site<'a> {
    /// With it, each page checks itself.
    pub checker: Option<checking::Checker<'a>>,
    art: art::Gallery<'a>,
}

impl<'a> Site<'a> {
    /// `art` is the home whose pictures go into the site, if any are to.
    pub fn new(checker: Option<checking::Checker<'a>>, art: Option<&'a Home>) -> Self {
        Self { checker, art: art::Gallery::of(art) }
    }

    pub fn has_art(&self) -> bool {
        self.art.home.is_some()
    }

    pub fn page(&self, log: &Log, papers: &Papers) -> Result<String> {
        let art = self.art.addresses(log);
        match &self.checker {
            Some(checker) => checker.page(log, papers, &art),
            None => page::illustrated(log, true, &art),
        }
    }

    /// What it needs beside its pages and its art, by name.
    pub fn own_files(&self) -> impl Iterator<Item = (&'static str, &'a str)> {
        self.checker.iter().flat_map(checking::Checker::files)
    }

    /// Those of a game's pictures that this has not given before.
    pub fn new_art(&self, log: &Log) -> Files {
        self.art.new_files(log)
    }
}

pub fn page_name(log: &Log) -> String {
    let name = format!(
        "{:.40}-{:.16}.html",
        slug(log.game().title()).trim_start_matches('-'),
        log.game().id()
    );
    name.trim_start_matches('-').to_owned()
}

/// A page in the archive's style, that holds no data.
pub fn plain_page(title: &str, script: &str, body: maud::Markup) -> String {
    let style = &[text("viewer/viewer.css"), text("archive/archive.css")].concat();
    html::Shell { title, style, script: Some(script), first: maud::html! {}, last: maud::html! {} }
        .around(body)
}
