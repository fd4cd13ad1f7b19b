//! The charts and help files of the player's own module.

use pbem_core::Hash;
use serde::Serialize;

use super::Upload;
use pbem_client::failure::{Failure, Result};
use pbem_client::records::Home;
use pbem_client::records::modules::{Chart, Part};
use pbem_client::text::slug;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ShownChart {
    title: String,
    parts: Vec<ChartPart>,
    /// A PDF has no parts, and is handed over whole.
    file: Option<Upload>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "is", rename_all = "lowercase")]
enum ChartPart {
    Heading { text: String },
    Text { text: String },
    Row { cells: Vec<String> },
    Picture { sha256: Hash },
}

fn charts(home: &Home, game: &str) -> Result<Vec<Chart>> {
    Ok(home.charts(home.game(&home.pick(Some(game))?)?.log.game().scenario()))
}

pub fn titles(home: &Home, game: &str) -> Result<Vec<String>> {
    Ok(charts(home, game)?.into_iter().map(|it| it.title).collect())
}

/// `number` is its place among the titles.
pub fn open(home: &Home, game: &str, number: usize) -> Result<ShownChart> {
    let lost = || Failure::new("that chart is no longer here").hint("Import its module again.");
    let Chart { title, file, is_pdf, .. } =
        charts(home, game)?.into_iter().nth(number).ok_or_else(lost)?;
    if is_pdf {
        let (name, pdf) = (format!("{}.pdf", slug(&title)), home.chart_pdf(file).ok_or_else(lost)?);
        return Ok(ShownChart { title, parts: Vec::new(), file: Some(Upload::of(&name, &pdf)) });
    }
    let parts = home.chart_parts(file).ok_or_else(lost)?.into_iter().map(|part| match part {
        Part::Heading(text) => ChartPart::Heading { text },
        Part::Text(text) => ChartPart::Text { text },
        Part::Row(cells) => ChartPart::Row { cells },
        Part::Picture(sha256) => ChartPart::Picture { sha256 },
    });
    Ok(ShownChart { title, parts: parts.collect(), file: None })
}
