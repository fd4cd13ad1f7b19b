//! A static site of games: an index, and a page for each game.
//!
//! The pages are the site's only record. Each opens with its line of the index, and ends with its log.

pub mod checking;
mod frames;
mod html;
pub mod index;
pub mod page;

pub use html::{is_ours, with_art};

use pbem_core::Log;

use crate::page::text;
use crate::text::slug;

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
