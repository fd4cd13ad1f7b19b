use pbem_core::{Hex, Key};

use super::roster::Sheet;
use super::*;
use crate::records::cards::NamedCard;

fn key(seed: u8) -> Key {
    Key::from_seed(Hex([seed; 32]))
}

fn enter(seed: u8) -> Decision {
    Decision::Enter(NamedCard::new(&format!("p{seed}"), key(seed).card()).into())
}

fn decided(title: &str, at: i64, decisions: impl IntoIterator<Item = Decision>) -> Tournament {
    let opened = Tournament::open(Terms { title: title.into(), ..Terms::default() }, &key(0), at);
    decisions.into_iter().fold(opened.unwrap(), |it, next| it.decide(next, &key(0), at).unwrap())
}

#[test]
fn a_record_with_a_line_changed_dropped_or_signed_by_another_is_refused() {
    let text = decided("", 0, [enter(1), Decision::Withdraw("p1".into())]).text;
    let read = |text: &str| Tournament::in_file(text.as_bytes());
    assert!(read(&text.replace('\n', "\r\n")).unwrap().entrants[0].has_withdrawn);
    let lines: Vec<_> = text.split_inclusive('\n').collect();
    for edited in [text.replace("p1", "p2"), [lines[0], lines[2]].concat(), lines[1..].concat()] {
        assert!(read(&edited).err().unwrap().reason.contains("not what the director signed"));
    }
    assert!(decided("", 0, []).decide(enter(1), &key(1), 1).is_err());
}

#[test]
fn nothing_that_a_director_can_do_unseen_draws_the_lots_again() {
    let draw = |tournament: Tournament| tournament.next_round(&[], &Wishes::default()).unwrap();
    let first = draw(decided("Cup", 0, (1..=12).map(enter)));
    let shuffled = [enter(13), Decision::Withdraw("p13".into()), Decision::Withdraw("p1".into())];
    let again = (1..=12).rev().map(enter).chain(shuffled).chain([enter(1)]);
    assert_eq!(draw(decided("The Cup", 86_400, again)), first);
    assert_ne!(draw(decided("Cup", 40 * 86_400, (1..=12).map(enter))), first, "another month");
}

#[test]
fn a_round_that_the_rules_do_not_give_must_say_who_chose_it() {
    let tournament = decided("Cup", 0, (1..=4).map(enter));
    let (pairs, _) = tournament.next_round(&[], &Wishes::default()).unwrap();
    let mut round = Round {
        games: pairs.into_iter().map(|it| (Hex([0; 32]), it)).collect(),
        ..Round::default()
    };
    assert!(tournament.would_pair(&[], &round));
    round.games[0].1.reverse();
    assert!(!tournament.would_pair(&[], &round));
    round.chosen = round.games[0].1.to_vec();
    assert!(tournament.would_pair(&[], &round));
}

/// Each player who has an address, with its first letters, and then each rating.
fn read(text: &str) -> Result<String, String> {
    let mut sheet = Sheet::default();
    sheet.read(text, &["ann", "ben-muller", "cy"]).map_err(|it| it.reason)?;
    let addresses = sheet.addresses.iter().map(|(name, it)| format!("{name}:{it:.3}"));
    let ratings = sheet.ratings.iter().map(|(name, it)| format!("{name}={it}"));
    Ok(Vec::from_iter(addresses.chain(ratings)).join(" "))
}

#[test]
fn a_row_is_about_the_player_in_its_column_of_names() {
    for (text, expected) in [
        (
            "Club list\nMail;Surname;First name\nann@x.org;;Ann\n\nben@x.org;Müller;Ben\nCy <cyy@x.org>",
            "ann:ann ben-muller:ben cy:cyy",
        ),
        ("Name,Email,Referred by\nZed,zed@x.org,Ann\nCy,cyy@x.org,Ann", "cy:cyy"),
        ("Opponent's name,Player,E-mail\nAnn,Cy,cyy@x.org", "cy:cyy"),
        ("Name,Discord,Email,Old email\nAnn,@cy,ann@x.org,old@x.org", "ann:ann"),
        ("Name,Handle,Email\nCyril Smith,@cy,cyy@x.org", "cy:cyy"),
        ("Name,Mastodon,Email\nAnn,toot@x.org,", ""),
        ("1,Ann,@annie,ann@x.org,Cy\n2,Müller,Ben,ben@x.org", "ann:ann ben-muller:ben"),
        ("Player,AREA\nAnn,5761GHEF9\nCy,\"5,010\"\nBen Müller,unrated", "ann=5761 cy=5010"),
        ("Name;Mail;Rating\nAnn;ann@x.org;1850.5", "ann:ann ann=1850"),
    ] {
        assert_eq!(read(text).as_deref(), Ok(expected), "{text}");
    }
    for (text, reason) in [
        ("Zed,zed@x.org,Ann", "not clear which player"),
        ("ann,a@x.org\nann,b@x.org", "another address"),
        ("ann,a@x.org,b@x.org", "more than one address"),
    ] {
        assert!(read(text).is_err_and(|it| it.contains(reason)), "{text}");
    }
}
