//! `pbem --help`, with the commands grouped by job. Clap alone would make one long list.

use clap::{Command, CommandFactory};

use super::Arguments;

const JOBS: [(&str, &str); 9] = [
    (
        "All that most players need",
        "board new join status show moves do say roll undo send receive",
    ),
    ("Finding a game to play", "demo scenarios import bot"),
    ("More in a turn", "chart orders seal reveal redo export"),
    (
        "Playing cards",
        "hand draw deal play discard take give show-card turn-up shuffle unlock refuse allow",
    ),
    ("Sending without files", "mail fetch watch club deputy"),
    ("Ending a game", "offer accept decline resign forget"),
    ("Checking and judging", "verify log explain compare luck rule"),
    ("Tournaments and archives", "tournament standings archive"),
    ("Your key, and your computer", "key home page completions manual"),
];

pub fn grouped() -> Command {
    let pbem = Arguments::command();
    let section = |(job, names): (&'static str, &str)| {
        let commands = names.split(' ').filter_map(|name| pbem.find_subcommand(name));
        let commands = commands.enumerate().map(|(place, it)| it.clone().display_order(place));
        let section = Command::new(job).subcommands(commands).subcommand_help_heading(job);
        let section = section.disable_help_flag(true).disable_help_subcommand(true);
        section.help_template("{all-args}").render_help().to_string()
    };
    let sections = JOBS.map(section).join("\n");
    pbem.help_template(format!(
        "{{about}}\n\nUsage: {{usage}}\n\n{sections}\nOptions:\n{{options}}{{after-help}}"
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_command_has_one_job() {
        let pbem = Arguments::command();
        let mut all: Vec<_> = pbem.get_subcommands().map(Command::get_name).collect();
        let mut listed: Vec<_> = JOBS.iter().flat_map(|(_, names)| names.split(' ')).collect();
        all.sort_unstable();
        listed.sort_unstable();
        assert_eq!(listed, all);
    }
}
