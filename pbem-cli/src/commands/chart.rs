//! `pbem chart`

use std::path::{Path, PathBuf};

use pbem_client::failure::{Exit, Failure, Result};
use pbem_client::records::Home;
use pbem_client::records::modules::{self, Part};
use serde_json::json;

use super::Which;
use crate::console::Form;
use crate::files;

/// List the charts and help files of a game's module, or read one
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  pbem chart\n  pbem chart rules\n  pbem chart combat --file combat.png"
)]
pub struct Chart {
    /// Its number, or the start of its title
    title: Vec<String>,
    /// Write its picture, or its PDF, to this file
    #[arg(long, requires = "title")]
    file: Option<PathBuf>,
    /// Which of its pictures, if it has several
    #[arg(long, requires = "file", default_value_t = 1, value_name = "N")]
    picture: usize,
    /// Write over the file, whatever it holds
    #[arg(long, requires = "file")]
    force: bool,
    #[command(flatten)]
    form: Form,
}

impl Chart {
    pub fn run(self, which: &Which) -> Result<Exit> {
        let (home, game) = which.look()?;
        let scenario = game.log.game().scenario();
        let (charts, typed) = (home.charts(scenario), self.title.join(" ").to_lowercase());
        if charts.is_empty() {
            let failure = Failure::new("there are no charts here for this game");
            return Err(match scenario.module() {
                Some((name, _)) => failure
                    .hint(format!("Any that the module \"{name}\" has come with `pbem import`.")),
                None => failure.hint("They come from a VASSAL module, and it has none."),
            });
        }
        let titles = Vec::from_iter(
            (1..).zip(&charts).map(|(number, it)| format!("{number}. {}", it.title)),
        );
        if typed.is_empty() {
            self.form.print(
                &json!({"charts": Vec::from_iter(charts.iter().map(|it| &it.title))}),
                &titles,
            );
            return Ok(Exit::Fine);
        }
        let numbered = typed.parse::<usize>().ok().and_then(|it| charts.get(it.checked_sub(1)?));
        let begun = charts.iter().filter(|it| it.title.to_lowercase().starts_with(&typed));
        let chart = numbered.or(begun.min_by_key(|it| it.title.len())).ok_or_else(|| {
            Failure::new(format!("there is no chart called `{typed:.64}`"))
                .hint("`pbem chart` lists them.")
        })?;
        match &self.file {
            Some(path) => self.write(&home, chart, path)?,
            None => {
                let lines = lines(&home, chart);
                self.form.print(&json!({"title": chart.title, "lines": lines}), &lines);
            }
        }
        Ok(Exit::Fine)
    }

    fn write(&self, home: &Home, chart: &modules::Chart, path: &Path) -> Result<()> {
        let parts = home.chart_parts(chart.file).into_iter().flatten();
        let mut pictures =
            parts.filter_map(|it| if let Part::Picture(sha256) = it { Some(sha256) } else { None });
        let picture = self.picture.checked_sub(1).and_then(|it| home.picture(pictures.nth(it)?));
        let bytes =
            home.chart_pdf(chart.file).or(picture.map(|it| it.1.to_vec())).ok_or_else(|| {
                Failure::new(format!("\"{}\" has no picture {}", chart.title, self.picture))
                    .hint("Leave out `--file` to read it.")
            })?;
        files::check_spare_unless(self.force, path, |old| old == bytes)?;
        files::export(path, &bytes)
    }
}

fn lines(home: &Home, chart: &modules::Chart) -> Vec<String> {
    let (mut lines, mut pictures) = (vec![chart.title.clone()], 0);
    lines.extend(chart.is_pdf.then(|| "[A PDF, which `--file FILE` writes]".to_owned()));
    for part in home.chart_parts(chart.file).into_iter().flatten() {
        match part {
            Part::Heading(text) => lines.extend([String::new(), text]),
            Part::Text(text) => lines.extend(text.lines().map(str::to_owned)),
            Part::Row(cells) => lines.push(cells.join(" | ")),
            Part::Picture(sha256) => {
                pictures += 1;
                let kind = home.picture(sha256).map_or("missing", |it| it.0);
                lines.push(format!(
                    "[A picture ({kind}), which `--file FILE --picture {pictures}` writes]"
                ));
            }
        }
    }
    lines
}
