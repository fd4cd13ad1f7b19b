//! A module's charts and help files, as plain parts or as PDF.

use pbem_ruleset::Hash;

use super::Job;
use super::catalogue::{Chart, Shelf, keep, keep_json};
use crate::Result;
use crate::files::html::{self, Part};
use crate::files::package::{Allowance, Package, base_name};
use crate::files::picture::Picture;
use crate::files::xml::Element;

const MOST_CHARTS: usize = 500;
/// In bytes.
const LONGEST_TEXT: usize = 4 << 20;

fn is_html(text: &str) -> bool {
    let start = text.chars().take(2000).collect::<String>().to_lowercase();
    ["<html", "<body", "<p>", "<br", "<h1", "<table", "<div"].iter().any(|tag| start.contains(tag))
}

/// `picture` finds what an address in the text stands for.
pub fn parts(file: &[u8], mut picture: impl FnMut(&str) -> Option<Hash>) -> Vec<Part<Hash>> {
    let text = String::from_utf8_lossy(&file[..file.len().min(LONGEST_TEXT)]);
    if !is_html(&text) {
        let text = text.replace('\r', "");
        return text
            .split("\n\n")
            .filter(|it| !it.trim().is_empty())
            .map(|it| Part::Text(it.into()))
            .collect();
    }
    let parts = html::parts(&text).into_iter().filter_map(|part| match part {
        Part::Heading(text) => Some(Part::Heading(text)),
        Part::Text(text) => Some(Part::Text(text)),
        Part::Row(cells) => Some(Part::Row(cells)),
        Part::Picture(address) => picture(&address.replace("%20", " ")).map(Part::Picture),
    });
    parts.collect()
}

/// A small site in a zip of its own: its first page, and then the others.
fn site(
    shelf: &dyn Shelf,
    zip: &[u8],
    first: &str,
    allowance: &mut Allowance,
) -> Result<Vec<Part<Hash>>> {
    let mut package = Package::open(zip)?;
    let is_page = |name: &str| {
        name.to_lowercase().ends_with(".html") || name.to_lowercase().ends_with(".htm")
    };
    let mut pages =
        Vec::from_iter((0..package.names.len()).filter(|&at| is_page(&package.names[at])));
    pages.sort_by_key(|&at| base_name(&package.names[at]) != base_name(first));
    let mut all = Vec::new();
    for page in pages.into_iter().take(50) {
        all.extend(parts(&package.read(page, allowance)?, |address| {
            let file = package.read(package.find(base_name(address))?, allowance).ok()?;
            Picture::of(&file).ok().and_then(|_| keep(shelf, &file).ok())
        }));
    }
    Ok(all)
}

impl Job {
    /// Those whose files are in this package.
    pub fn add_charts(
        &mut self,
        shelf: &dyn Shelf,
        package: &mut Package,
        allowance: &mut Allowance,
    ) -> Result<()> {
        let gallery = &self.module.source.gallery;
        let picture = |name: &str| Some(gallery.picture(name)?.sha256);
        let is_chart = |it: &&Element| {
            matches!(
                it.class(),
                "Chart" | "HtmlChart" | "HelpFile" | "BrowserHelpFile" | "BrowserPDFFile"
            )
        };
        let mut elements =
            Vec::from_iter(self.module.root.descendants().filter(is_chart).take(MOST_CHARTS));
        elements.sort_by_key(|it| !it.class().ends_with("Chart"));
        for element in elements {
            let title = element.first_of(&["chartName", "title", "entryName", "fileName"]);
            let name = match element.class() {
                "BrowserHelpFile" => element.word("title").replace(' ', "_"),
                _ => element.get("pdfFile").unwrap_or(element.word("fileName")).to_owned(),
            };
            let mut read =
                || package.find(base_name(&name)).map(|at| package.read(at, allowance)).transpose();
            let file = if element.class() == "Chart" { None } else { read()? };
            let is_pdf = file.as_ref().is_some_and(|it| it.starts_with(b"%PDF"));
            let parts = match (element.class(), file) {
                ("Chart", _) => Vec::from_iter(picture(&name).map(Part::Picture)),
                (_, Some(file)) if is_pdf => {
                    self.charts.push(Chart {
                        title,
                        set_up: None,
                        file: keep(shelf, &file)?,
                        is_pdf,
                    });
                    continue;
                }
                ("BrowserHelpFile", Some(zip)) => {
                    site(shelf, &zip, element.word("startingPage"), allowance).unwrap_or_default()
                }
                (_, Some(file)) => parts(&file, picture),
                (_, None) => Vec::new(),
            };
            if !parts.is_empty() {
                self.charts.push(Chart {
                    title,
                    set_up: None,
                    file: keep_json(shelf, &parts)?,
                    is_pdf,
                });
            }
        }
        Ok(())
    }
}
