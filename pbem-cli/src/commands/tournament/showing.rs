//! A tournament's progress and standings, its site, and checking one.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use pbem_client::failure::{Exit, Failure, Result};
use pbem_client::judging::archive::checking::Checker;
use pbem_client::judging::archive::{ART, Site, is_its_art, is_ours};
use pbem_client::judging::tournament::checking::{FRONT, Finding, Published, may_hold_a_game};
use pbem_client::judging::tournament::ratings::Rated;
use pbem_client::judging::tournament::{RECORD, Tournament, ratings, standings};
use pbem_client::records::Home;
use serde_json::json;

use crate::console::{Form, print_json};
use crate::{files, folders, input, page, site};

pub fn status(home: &Home, name: &str, as_json: bool) -> Result<Exit> {
    let tournament = home.tournament(name)?;
    let (round, here) = (tournament.rounds.len(), home.games_of(&tournament)?);
    let (mut games, ending) =
        (home.progress(&tournament, &here)?, tournament.ending(&tournament.meetings_in(&here)));
    games.retain(|game| game.round == round || game.result.is_none() || game.is_owed);
    if as_json {
        let closes = tournament.rounds.last().and_then(|it| it.closes).map(pbem_core::spell_time);
        print_json(&json!({"round": round, "closes": closes, "games": games, "ending": ending}));
        return Ok(Exit::Fine);
    }
    let open = games.iter().filter(|game| game.result.is_none()).count();
    out!("{name}, round {round}: {open} of {} games are open.", games.len());
    tournament.about_rounds(&here).last().iter().for_each(|about| out!("{about}"));
    for game in &games {
        out!("  {}", game.line());
        game.notes.iter().for_each(|line| out!("    {line}"));
    }
    ending.iter().for_each(|ending| out!("{}", ending.text));
    if games.iter().any(|game| game.needs_adjudication) {
        note!("`pbem tournament award WINNER --game GAME --why TEXT` adjudicates a game.");
    }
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
    let (tournament, meetings) = home.tournament_with_meetings(name)?;
    let table = tournament.standings(&meetings);
    let ending = tournament.ending(&meetings);
    let json = json!({"round": tournament.rounds.len(), "players": table, "ending": ending});
    form.print(
        &json,
        &[standings::lines(&table), Vec::from_iter(ending.map(|it| it.text))].concat(),
    );
    meetings.iter().filter_map(|it| tournament.why_unscored(it)).for_each(|why| note!("{why}"));
    Ok(Exit::Fine)
}

pub fn results(home: &Home, name: &str, out: Option<&Path>) -> Result<Exit> {
    let (tournament, meetings) = home.tournament_with_meetings(name)?;
    let csv = tournament.results_csv(&meetings);
    match out {
        Some(path) => {
            files::check_spare(path, |old| old.starts_with(b"round,game,date,"))?;
            files::export(path, &csv)?
        }
        None => String::from_utf8_lossy(&csv).lines().for_each(|row| out!("{row}")),
    }
    Ok(Exit::Fine)
}

pub fn ratings(home: &Home, sites: &[PathBuf], form: Form) -> Result<Exit> {
    let mut all = Vec::new();
    for name in home.tournament_names() {
        all.push(home.tournament_with_meetings(&name)?);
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

pub fn publish(home: &Home, name: &str, folder: &Path, has_art: bool) -> Result<Exit> {
    let (tournament, record) = (home.tournament(name)?, folder.join(RECORD));
    let first_line = tournament.text.lines().next().unwrap_or_default();
    files::check_spare(&record, |old| old.starts_with(first_line.as_bytes()))?;
    let published = files::load(&record)?.and_then(|old| Tournament::in_file(&old).ok());
    if published.as_ref().is_some_and(|published| !tournament.holds(published)) {
        return Err(Failure::new(format!(
            "{} has decisions that this home lacks",
            record.display()
        ))
        .hint("`pbem tournament restore` on that folder takes them in."));
    }
    files::check_spare(&folder.join(FRONT), |old| is_ours(&old) && folder.join(RECORD).exists())?;
    let page = page::at_hand()?;
    let shared = Site::new(page.as_deref().and_then(Checker::in_page), has_art.then_some(home));
    let new = home.lock()?.publish(name, &shared)?;
    new.iter().try_for_each(|(file, bytes)| site::refresh(&folder.join(file), bytes))?;
    // What only the last edition had would now count against the site.
    let signed = published.and_then(|it| it.edition).map(|it| it.files).unwrap_or_default();
    for (old, path) in
        named_files(folder)?.iter().filter(|(old, _)| new.iter().all(|it| it.0 != **old))
    {
        let is_art = old.starts_with(ART) && input::read(path).is_ok_and(|it| is_its_art(old, &it));
        if is_art || signed.contains_key(old) {
            std::fs::remove_file(path).map_err(Failure::io("remove", path))?;
        }
    }
    out!("Open {}. Copy the whole folder to any web host.", folder.join(FRONT).display());
    Ok(Exit::Fine)
}

/// Each of a site's files by its name there.
fn named_files(site: &Path) -> Result<BTreeMap<String, PathBuf>> {
    let name = |path: &Path| {
        let within = path.strip_prefix(site).unwrap_or(path).to_string_lossy();
        within.replace(std::path::MAIN_SEPARATOR, "/")
    };
    Ok(folders::files_under(site)?.into_iter().map(|path| (name(&path), path)).collect())
}

fn check(site: &Path) -> Result<(Tournament, Finding)> {
    let (tournament, files) =
        (Tournament::in_file(&input::read(&site.join(RECORD))?)?, named_files(site)?);
    let pages =
        files.iter().filter(|(name, _)| may_hold_a_game(name)).map(|(_, path)| path.clone());
    let survey = folders::survey_of(site, &Vec::from_iter(pages)).ok();
    let read = |name: &str| input::read(files.get(name)?).ok();
    let published = Published { names: files.keys().cloned().collect(), read: &read };
    Finding::of(&tournament, survey.as_ref(), &published).map(|finding| (tournament, finding))
}

/// `None` unless the folder is a tournament's site.
pub fn verify_site(site: &Path, form: Form) -> Result<Option<Exit>> {
    let is_front = |page: String| page.contains(&format!("href=\"{RECORD}\""));
    if !site.join(RECORD).exists() && !input::read_text(&site.join(FRONT)).is_ok_and(is_front) {
        return Ok(None);
    }
    let (_, finding) = check(site)?;
    form.print(&finding, &finding.lines());
    Ok(Some(finding.exit()))
}
