//! A store that fails at each write in turn, through a game with a secret, dice and a race.

use std::sync::Arc;

use pbem_core::{Decision, Invitation, Invited, Log, Relation, Scenario, Turn, compare};

use crate::delivery::{Dispatch, Packet, Went};
use crate::failure::Result;
use crate::host::Memory;
use crate::parcels::Parcel;
use crate::records::Home;

const GAME: &str = "ice";

/// Whatever a player is shown or hands on goes in the list, even if his command then fails.
type Command = fn(&Home, &mut Vec<Vec<u8>>) -> Result<()>;

fn start(home: &Home, _: &mut Vec<Vec<u8>>) -> Result<()> {
    let mut seats = ["judge", "alice", "bob"].map(Invited::new);
    seats[0].side = Some("referee".to_owned());
    home.lock()?.start(GAME, Invitation::new(GAME, Scenario::bare(), seats.into())).map(drop)
}

fn join(home: &Home, mail: &[Vec<u8>], seat: &str) -> Result<()> {
    home.lock()?.join(&mail[mail.len() - 1], Some(seat), None).map(drop)
}

fn draft(home: &Home, add: fn(&mut Turn) -> Result<()>) -> Result<()> {
    home.lock()?.add_to_draft(&home.game(GAME)?, add).map(drop)
}

fn send(home: &Home, mail: &mut Vec<Vec<u8>>) -> Result<()> {
    let delivery = home.lock()?.deliver(home.game(GAME)?, Dispatch::default())?;
    let Went::ByHand(Packet::File { text, .. }) = delivery.went else { panic!("no file") };
    mail.push(text.into_bytes());
    home.note_handed_over(&delivery.game)
}

#[expect(clippy::ptr_arg, reason = "it is a `Command`")]
fn receive(home: &Home, mail: &mut Vec<Vec<u8>>) -> Result<()> {
    let parcel = Parcel::named("mail", mail[mail.len() - 1].clone());
    let mut received = home.lock()?.receive(vec![parcel], false);
    for arrival in &received.arrivals {
        assert_eq!(arrival.game.log.text().into_bytes(), home.log_file(GAME)?, "shown unstored");
    }
    received.failures.pop().map_or(Ok(()), Err)
}

const SCRIPT: [(usize, Command); 16] = [
    (0, start),
    (0, send),
    (1, |home, mail| join(home, mail, "alice")),
    (1, send),
    (2, |home, mail| join(home, mail, "bob")),
    (2, |home, _| draft(home, |turn| Ok(turn.seal("plan", "left hook", None)?))),
    (2, |home, _| draft(home, |turn| Ok(turn.roll("2d6", None, false, false)?))),
    (2, send),
    (0, receive),
    (1, receive),
    (0, |home, _| draft(home, |turn| Ok(turn.rule(Decision::Note, "By Friday.")?))),
    (0, send),
    (1, send),
    (0, receive),
    (0, send),
    (2, receive),
];

/// Plays the script, with one command failing after so many commits and then run again. Gives the
/// kinds of event that Bob ends with, unless that command makes no more commits.
fn play(failing: usize, commits: usize) -> Option<Vec<String>> {
    let hosts = ["judge", "alice", "bob"].map(|seed| Arc::new(Memory::new(seed)));
    let (homes, mut mail) = (hosts.clone().map(|host| Home::on(host)), Vec::new());
    for (step, (player, command)) in SCRIPT.into_iter().enumerate() {
        if step == failing {
            hosts[player].fail_after(Some(commits));
            let failure = command(&homes[player], &mut mail).err()?;
            assert_eq!(failure.reason, "the store is full");
            hosts[player].fail_after(None);
        }
        command(&homes[player], &mut mail).unwrap();
    }
    let logs: Vec<_> = mail.iter().map(|log| Log::verify(log).unwrap()).collect();
    for (a, b) in logs.iter().flat_map(|a| logs.iter().map(move |b| (a, b))) {
        assert!(!matches!(compare(a, b), Relation::Forked(_) | Relation::DifferentGames));
    }
    Some(homes[2].game(GAME).unwrap().log.entries().iter().map(|it| it.kind.to_string()).collect())
}

#[test]
fn a_command_that_fails_at_any_write_is_run_again_with_nothing_lost_or_forked() {
    for step in 0..SCRIPT.len() {
        let games: Vec<_> = (0..).map_while(|commits| play(step, commits)).collect();
        assert!(!games.is_empty(), "step {step} writes nothing");
        for kinds in games {
            let whole = ["start", "join", "join", "seal", "ask", "dice", "say", "ruling"];
            assert_eq!(kinds, whole, "step {step}");
        }
    }
}
