//! The commands in the docs, run as written.
//!
//! In a `console` block, `NAME$ pbem ...` runs in that person's home and must exit 0, or as
//! `# exit N` says. The lines after it must be in what it prints. A block whose heading has a
//! file's name after its language is saved as that file.

use crate::support::{Circle, Said, project};

/// Gives the number of commands run.
fn run(page: &str) -> usize {
    let (circle, text) = (Circle::new(), std::fs::read_to_string(project().join(page)).unwrap());
    for folder in ["games", "roster"] {
        std::fs::create_dir(circle.path(folder)).unwrap();
    }
    let mut commands = 0;
    for block in text.split("```").skip(1).step_by(2) {
        let (heading, body) = block.split_once('\n').unwrap();
        if let Some((_, file)) = heading.split_once(' ') {
            circle.write(file, body);
        }
        let mut last: Option<Said> = None;
        for line in body.lines().filter(|_| heading == "console") {
            let Some((person, command)) = line.split_once("$ pbem ") else {
                last.as_ref().unwrap().says(line.trim());
                continue;
            };
            let (command, exit) = command.split_once("# exit ").unwrap_or((command, "0"));
            let (command, file) = command.split_once(" > ").unwrap_or((command, "output.txt"));
            let said = circle.player(person).exits(exit.parse().unwrap(), command);
            circle.write(file, &said.out);
            (last, commands) = (Some(said), commands + 1);
        }
    }
    commands
}

#[test]
fn the_readme() {
    assert!(run("README.md") > 0);
}

#[test]
fn playing() {
    assert!(run("docs/playing.md") > 0);
}

#[test]
fn cards() {
    assert!(run("docs/cards.md") > 0);
}

#[test]
fn the_table() {
    assert!(run("docs/table.md") > 0);
}

#[test]
fn dice() {
    assert!(run("docs/dice.md") > 0);
}

#[test]
fn writing_a_scenario() {
    assert!(run("docs/scenarios.md") > 0);
}

#[test]
fn the_five_disputes() {
    assert!(run("docs/judging.md") > 0);
}

#[test]
fn a_tournament() {
    assert!(run("docs/tournaments.md") > 0);
}

#[test]
fn every_commands_help_has_an_example() {
    let anyone = Circle::new().player("anyone");
    let help = anyone.ok("--help").out;
    let listed = help.lines().filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    let commands: Vec<_> = listed.filter(|name| name.starts_with(char::is_alphabetic)).collect();
    assert_eq!(
        commands[..12].join(" "),
        "board new join status show moves do say roll undo send receive"
    );
    assert!(commands.len() > 25);
    for command in commands {
        anyone.ok(&format!("{command} --help")).says("Example").says(&format!("  pbem {command}"));
    }
    anyone.ok("completions bash").says("standings");
    anyone.ok("manual").says(".TH pbem").says("pairings");
}

#[test]
fn every_link_in_the_docs_leads_somewhere() {
    let pages = project().join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    for page in pages.filter(|path| path.is_file()).chain([project().join("README.md")]) {
        let text = std::fs::read_to_string(&page).unwrap();
        let links = text.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next());
        for link in links.filter(|link| !link.starts_with("http")) {
            assert!(
                page.parent().unwrap().join(link).exists(),
                "{} links to {link}",
                page.display()
            );
        }
    }
}
