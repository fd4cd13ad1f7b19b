//! A tournament's progress and standings, its site, and checking one.

use std::path::{Path, PathBuf};

use pbem_client::failure::{Exit, Failure, Result};
use pbem_client::judging::archive::checking::Checker;
use pbem_client::judging::archive::is_ours;
use pbem_client::judging::tournament::checking::{self, FRONT, Finding};
use pbem_client::judging::tournament::ratings::Rated;
use pbem_client::judging::tournament::{RECORD, Tournament, ratings, standings};
use pbem_client::records::Home;
use serde_json::json;

use crate::console::{Form, print_json};
use crate::{files, folders, input, page};

pub fn status(home: &Home, name: &str, as_json: bool) -> Result<Exit> {
    let tournament = home.tournament(name)?;
    let (round, mut games) =
        (tournament.rounds.len(), home.progress(&tournament, &home.games_of(&tournament)?)?);
    games.retain(|game| game.round == round || game.result.is_none() || game.is_owed);
    if as_json {
        print_json(&json!({"round": round, "games": games}));
        return Ok(Exit::Fine);
    }
    let open = games.iter().filter(|game| game.result.is_none()).count();
    out!("{name}, round {round}: {open} of {} games are open.", games.len());
    games.iter().for_each(|game| out!("  {}", game.line()));
    if games.iter().any(|game| game.unscored.is_some()) {
        note!(
            "Ask him to send once more, which reveals it. `pbem rule waive SECRET --game GAME` scores the game unchecked."
        );
    }
    if games.iter().any(|game| !game.late.is_empty()) {
        note!(
            "Those times rest on the players' own dates. Ask before you rule, or see `pbem club receipts`."
        );
    }
    Ok(Exit::Fine)
}

pub fn standings(home: &Home, name: &str, form: Form) -> Result<Exit> {
    let tournament = home.tournament(name)?;
    let meetings = tournament.meetings_in(&home.games_of(&tournament)?);
    let table = tournament.standings(&meetings);
    let json = json!({"round": tournament.rounds.len(), "players": table});
    form.print(&json, &standings::lines(&table));
    meetings.iter().filter_map(|it| tournament.why_unscored(it)).for_each(|why| note!("{why}"));
    Ok(Exit::Fine)
}

pub fn ratings(home: &Home, sites: &[PathBuf], form: Form) -> Result<Exit> {
    let mut all = Vec::new();
    for name in home.tournament_names() {
        let tournament = home.tournament(&name)?;
        let meetings = tournament.meetings_in(&home.games_of(&tournament)?);
        all.push((tournament, meetings));
    }
    for site in sites {
        let (tournament, Finding { faults, meetings, .. }) = check(site)?;
        if let Some(fault) = faults.first() {
            return Err(Failure::evidence(fault)
                .about(site.display())
                .hint("`pbem verify` on that folder says more."));
        }
        if all.iter().all(|(known, _)| known.decisions[0] != tournament.decisions[0]) {
            all.push((tournament, meetings));
        }
    }
    let rated = ratings::rate(all);
    let line = |Rated { name, rating, deviation, games, fingerprint }: &Rated| {
        format!(
            "{rating:>5} \u{b1} {:<3}  {name} ({games} games, key {fingerprint:.8})",
            2 * deviation
        )
    };
    form.print(&json!({"players": rated}), &Vec::from_iter(rated.iter().map(line)));
    Ok(Exit::Fine)
}

pub fn publish(home: &Home, name: &str, folder: &Path) -> Result<Exit> {
    let (tournament, record) = (home.tournament(name)?, folder.join(RECORD));
    let first_line = tournament.text.lines().next().unwrap_or_default();
    files::check_spare(&record, |old| old.starts_with(first_line.as_bytes()))?;
    let published = files::load(&record)?.and_then(|old| Tournament::in_file(&old).ok());
    if published.is_some_and(|published| !tournament.holds(&published)) {
        return Err(Failure::new(format!(
            "{} has decisions that this home lacks",
            record.display()
        ))
        .hint("`pbem tournament restore` on that folder takes them in."));
    }
    files::check_spare(&folder.join(FRONT), |old| is_ours(&old) && folder.join(RECORD).exists())?;
    std::fs::create_dir_all(folder).map_err(Failure::io("write", folder))?;
    let page = page::at_hand()?;
    for (file, bytes) in
        home.lock()?.publish(name, page.as_deref().and_then(Checker::in_page).as_ref())?
    {
        files::export(&folder.join(file), &bytes)?;
    }
    out!("Open {}. Copy the whole folder to any web host.", folder.join(FRONT).display());
    Ok(Exit::Fine)
}

fn check(site: &Path) -> Result<(Tournament, Finding)> {
    let tournament = Tournament::in_file(&input::read(&site.join(RECORD))?)?;
    let (survey, front) =
        (folders::survey(site).ok(), input::read_text(&site.join(FRONT)).unwrap_or_default());
    survey.iter().try_for_each(|survey| survey.check_version())?;
    let mut finding = checking::check(&tournament, survey.as_ref(), &front);
    finding.faults.extend(survey.iter().flat_map(|survey| survey.troubles()));
    Ok((tournament, finding))
}

/// `None` unless the folder is a tournament's site.
pub fn verify_site(site: &Path, form: Form) -> Result<Option<Exit>> {
    let is_front = |page: String| page.contains(&format!("href=\"{RECORD}\""));
    if !site.join(RECORD).exists() && !input::read_text(&site.join(FRONT)).is_ok_and(is_front) {
        return Ok(None);
    }
    let (_, finding) = check(site)?;
    let Finding { title, director, players, faults, remarks, .. } = &finding;
    let heading = format!(
        "\"{title}\", directed with the key \"{director}\". Its games give these standings:"
    );
    let (exit, verdict) = match faults.is_empty() {
        true => (Exit::Fine, "Sound: the site is as the director signed it."),
        false => (Exit::Evidence, "The site is NOT as the director signed it."),
    };
    let table = standings::lines(players);
    form.print(&finding, &[&[heading], &table[..], remarks, faults, &[verdict.into()]].concat());
    Ok(Some(exit))
}
