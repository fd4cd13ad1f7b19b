//! `pbem scenarios`

use std::path::{Path, PathBuf};

use pbem_client::failure::{Exit, Failure, Result};
use pbem_client::text::slug;
use pbem_core::Scenario;
use serde_json::json;

use crate::console::print_json;
use crate::{files, input};

/// List the scenarios, or write one out to make your own from
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  pbem scenarios\n  pbem scenarios snow-tables --file my-tables.toml"
)]
pub struct Scenarios {
    /// The scenario to write out
    name: Option<String>,
    /// Write it to this file
    #[arg(long, requires = "name")]
    file: Option<PathBuf>,
    /// Write over the file, whatever it holds
    #[arg(long, requires = "file")]
    force: bool,
    /// Print the list as JSON
    #[arg(long, conflicts_with = "name")]
    json: bool,
}

impl Scenarios {
    pub fn run(self) -> Result<Exit> {
        if let Some(name) = self.name {
            let text = Scenario::shipped_text(&slug(&name)).ok_or_else(|| unknown(&name))?;
            let path = self.file.unwrap_or("-".into());
            let mut shipped = Scenario::shipped_names().filter_map(Scenario::shipped_text);
            files::check_spare_unless(self.force, &path, |old| {
                shipped.any(|it| it.as_bytes() == old)
            })?;
            return files::export(&path, text.as_bytes()).map(|()| Exit::Fine);
        }
        let shipped = Scenario::shipped_names().filter_map(Scenario::shipped);
        let set_ups = crate::disk::home().map(|home| home.set_ups()).unwrap_or_default();
        if self.json {
            let listed = shipped.map(|one| json!({"name": one.name(), "rules": one.rules(), "title": one.title(), "about": one.about(), "credits": one.credits(), "house_rules": one.house_rules()}));
            let imported = Vec::from_iter(
                set_ups.iter().map(|it| json!({"name": it.name, "title": it.title})),
            );
            print_json(&json!({"scenarios": listed.collect::<Vec<_>>(), "imported": imported}));
            return Ok(Exit::Fine);
        }
        out!("open: The open table");
        out!(
            "  Dice, sealed notes and orders as text, for any game. A new game is this unless you name another."
        );
        for scenario in shipped {
            out!("{}: {}", scenario.name(), scenario.title());
            out!("  {}", scenario.about());
            out!("  {}", scenario.credits());
            for rule in scenario.house_rules() {
                let [ours, printed] =
                    if rule.is_printed { ["", " (usual)"] } else { [" (usual)", ""] };
                out!("  --house-rules {}{ours}: {}", rule.name, rule.ours);
                out!("  --as-printed {}{printed}: {}", rule.name, rule.printed);
            }
        }
        set_ups.iter().for_each(|it| out!("{}: {} (imported)", it.name, it.title));
        Ok(Exit::Fine)
    }
}

#[derive(clap::Args)]
pub struct HouseRules {
    /// Play these rules as printed, or `all`; `pbem scenarios` lists them
    #[arg(long, value_name = "RULE,...", value_delimiter = ',')]
    as_printed: Vec<String>,
    /// Play these rules our way, or `all`
    #[arg(long, value_name = "RULE,...", value_delimiter = ',')]
    house_rules: Vec<String>,
}

impl HouseRules {
    /// Each rule, and whether it is played as printed. One that is named is an exception to `all`.
    pub fn chosen(&self) -> Vec<(String, bool)> {
        let printed = self.as_printed.iter().map(|rule| (slug(rule), true));
        let mut chosen: Vec<_> =
            printed.chain(self.house_rules.iter().map(|rule| (slug(rule), false))).collect();
        chosen.sort_by_key(|(rule, _)| rule != "all");
        chosen
    }
}

/// A shipped scenario by its name, or a scenario file.
pub fn load(typed: &str) -> Result<Scenario> {
    match (
        Scenario::named(typed).or_else(|| Scenario::shipped(&typed.to_lowercase())),
        Path::new(typed),
    ) {
        (Some(shipped), _) => Ok(shipped),
        (None, path) if path.exists() || input::is_stdin(path) => {
            let text = input::read_text(path)?;
            if text.trim().is_empty() {
                return Err(Failure::new(format!("{typed} is empty"))
                    .hint("For dice alone, leave out `--scenario`."));
            }
            let about = |failure: Failure| failure.about(typed);
            let mut scenario = Scenario::parse(&text).map_err(|it| about(it.into()))?;
            if !scenario.pictures().is_empty() {
                let listed = std::collections::BTreeMap::from_iter(scenario.pictures());
                let beside =
                    |name: &str| super::import::picture_beside(path, name, *listed.get(name)?);
                crate::disk::home()?.furnish(&mut scenario, beside).map_err(about)?;
            }
            Ok(scenario)
        }
        _ => crate::disk::home()?.set_up(typed)?.ok_or_else(|| unknown(typed)),
    }
}

fn unknown(name: &str) -> Failure {
    let shipped: Vec<_> = Scenario::shipped_names().collect();
    Failure::new(format!("`{name}` is no shipped scenario and no file")).hint(format!(
        "The shipped ones are: {}. `pbem scenarios` lists any that you have imported.",
        shipped.join(", ")
    ))
}
