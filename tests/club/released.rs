//! The club and the receipts that the first release wrote, and those of a later one.

use std::path::PathBuf;

use pbem_client::club::receipts::Receipt;
use pbem_client::club::wire::{Call, News, Posting, Sheet, Signed};
use pbem_core::{Deputy, Key, Log};
use rusqlite::Connection;
use rusqlite::types::Value;

use super::local::{key, member_calls, named, turn};
use super::server::{now, posting};
use super::store;
use crate::support::{Circle, copy_folder, project};

fn fixture(file: &str) -> PathBuf {
    project().join("tests/fixtures/a5f9415/club").join(file)
}

fn text(file: &str) -> String {
    std::fs::read_to_string(fixture(file)).unwrap()
}

fn key_of(name: &str) -> Key {
    Key::from_words(&text(&format!("{name}.words"))).unwrap()
}

/// The fixture is a backup. With `was_served` it is made as the folder of a running club has it.
fn old_club(was_served: bool) -> Circle {
    let folder = Circle::new();
    copy_folder(&fixture(""), &folder.path("club"));
    if was_served {
        store(&folder).execute_batch("PRAGMA journal_mode = WAL").unwrap();
    }
    folder
}

fn open(folder: &Circle) -> pbem_club::Club {
    pbem_club::Club::open(&folder.path("club"), "http://127.0.0.1:38167/", None, None).unwrap()
}

fn post(club: &pbem_club::Club, name: &str, posting: Posting) -> News {
    let mut reply =
        member_calls(club, now(), &key_of(name), Call { games: vec![posting], ..Call::default() });
    assert_eq!(reply.refusals, []);
    reply.games.remove(0)
}

fn rows(store: &Connection, sql: &str) -> Vec<Vec<Value>> {
    let mut query = store.prepare(sql).unwrap();
    let columns = query.column_count();
    query
        .query_map((), |row| (0..columns).map(|at| row.get(at)).collect())
        .unwrap()
        .map(Result::unwrap)
        .collect()
}

fn bobs_ask(log: &Log) -> Log {
    let mut turn = turn(log, "bob", &key_of("bob"), &[]);
    turn.roll("d6", None, false, false).unwrap();
    turn.sign(log.clone(), &key_of("bob"), Some("bob"), now()).unwrap()
}

#[test]
fn every_row_of_the_first_releases_club_outlasts_the_migration() {
    let (old, new) = (old_club(true), old_club(true));
    (0..2).for_each(|_| drop(open(&new)));
    let (old, new) = (store(&old), store(&new));
    assert_eq!(rows(&new, "PRAGMA user_version"), [[Value::Integer(2)]]);
    // A game's bytes are counted again, without its branches.
    let sql = "SELECT 'SELECT ' || group_concat(c.name) || ' FROM ' || t.name || ' ORDER BY rowid'
        FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table' AND c.name != 'bytes' GROUP BY t.name";
    let queries = rows(&old, sql);
    assert_eq!(queries.len(), 12);
    for query in queries {
        let Value::Text(query) = &query[0] else { panic!("it is no text") };
        assert_eq!(rows(&new, query), rows(&old, query), "{query}");
    }
    let bytes = (text("ice.pbem").len() + text("rounds.pbem").len()) as i64;
    let sql = "SELECT sum(bytes) FROM seats UNION SELECT sum(bytes) FROM games";
    assert_eq!(rows(&new, sql), [[Value::Integer(bytes)]]);
}

#[test]
fn games_go_on_at_the_first_releases_club() {
    let folder = old_club(true);
    let (club, links) = (open(&folder), text("links.txt"));
    let [members, sheet, game] = <[_; 3]>::try_from(Vec::from_iter(links.lines())).unwrap();
    let token = |link: &str| serde_json::from_value(link.rsplit('=').next().into()).unwrap();
    assert_eq!(club.members_link(), members);
    let news = post(&club, "cy", Posting { link: Some(token(game)), ..Posting::default() });
    assert_eq!((news.lines, news.slips.len()), (text("rounds.pbem"), 2));
    let sheet = Some(Sheet { token: token(sheet), title: None, name: None });
    let (_, entries) =
        member_calls(&club, now(), &key_of("gm"), Call { sheet, ..Call::default() }).sheet.unwrap();
    assert_eq!(entries[0].name, "cy");

    let ice = Log::verify(text("ice.pbem").as_bytes()).unwrap();
    let news = post(&club, "alice", named(&ice));
    assert_eq!((news.branches, news.receipts.len()), (vec![text("branch.pbem")], 3));
    assert!(post(&club, "bob", posting(&bobs_ask(&ice), 0)).lines.contains("\"kind\":\"dice\""));
}

#[test]
fn the_deputies_in_the_first_releases_backup_wait_for_their_players() {
    let (folder, ice) = (old_club(false), Log::verify(text("ice.pbem").as_bytes()).unwrap());
    let club = open(&folder);
    assert_eq!(post(&club, "bob", posting(&bobs_ask(&ice), 0)).lines, "");
    let deputy = Deputy::of(&key_of("alice"), &ice.game().seats()[0].deputy().unwrap());
    assert!(
        post(&club, "alice", Posting { deputy, ..posting(&ice, 0) })
            .lines
            .contains("\"kind\":\"dice\"")
    );
}

#[test]
fn a_later_club_is_refused_as_too_new_and_left_as_it_was() {
    let folder = old_club(false);
    store(&folder).execute_batch("PRAGMA user_version = 3").unwrap();
    let file = || std::fs::read(folder.path("club/club.sqlite")).unwrap();
    let before = file();
    folder.player("keeper").exits(2, "club serve --dir club --port 0").says("too new");
    assert!(file() == before);
}

#[test]
fn the_first_releases_receipts_verify_beside_another_clubs_and_a_later_one_is_too_new() {
    let folder = old_club(false);
    let (judge, verify) = (folder.player("judge"), "verify club/ice.pbem --receipts");
    judge
        .ok(&format!("{verify} club/receipts.json"))
        .says("Event 4 arrived")
        .says("alice had the move for under an hour.");
    let old: Vec<Signed> = serde_json::from_str(&text("receipts.json")).unwrap();
    let write_with = |said: &serde_json::Value| {
        let added = Signed::new(Receipt::PURPOSE, said, Some(&key("another club")));
        folder
            .write("more.json", serde_json::to_vec(&[old.clone(), vec![added]].concat()).unwrap());
    };
    write_with(&serde_json::from_str(&old[2].text).unwrap());
    let told = judge.ok(&format!("{verify} more.json --json")).json()["receipts"].clone();
    assert_eq!(told["club"], key("another club").card().fingerprint().to_string());
    assert_eq!(told["earlier"][0]["club"], old[0].by.unwrap().0.fingerprint().to_string());
    write_with(&serde_json::json!({"version": 2, "shape": "unknown"}));
    judge.exits(2, &format!("{verify} more.json")).says("too new").never("changed");
}
