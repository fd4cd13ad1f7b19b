//! The club, run as its keeper would, with players at their shells.

mod clock;
mod forfeits;
mod games;
mod killed;
mod local;
mod notices;
mod playing;
mod quotas;
mod refusing;
mod released;
mod restoring;
pub mod server;
mod serving;
mod trusting;

use server::Server;

use crate::support::{Circle, Player};

impl Circle {
    /// A club in the folder `club`.
    pub fn serve(&self, port: &str) -> Server {
        Server::start(
            self.player("keeper").command(&format!("club serve --dir club --port {port}")),
        )
    }
}

fn store(folder: &Circle) -> rusqlite::Connection {
    rusqlite::Connection::open(folder.path("club/club.sqlite")).unwrap()
}

/// A club in the folder `club`, which both use, and their game `ice`. Bob has joined, and is to move.
fn two_members(folder: &Circle, options: &str) -> (Server, Player, Player) {
    let server = folder.serve("0");
    let (alice, bob) = sit_down(folder, &server, options);
    (server, alice, bob)
}

fn sit_down(folder: &Circle, server: &Server, options: &str) -> (Player, Player) {
    let (alice, bob) = (folder.player("alice"), folder.player("bob"));
    for player in [&alice, &bob] {
        player.ok(&format!("club use '{}'", server.link));
    }
    alice.ok(&format!("new ice --me alice --seat bob {options}"));
    alice.ok("send").says("bob cannot get it there yet");
    bob.ok(&format!("join '{}' --me bob", link_of(&alice)));
    (alice, bob)
}

fn link_of(player: &Player) -> String {
    player
        .ok("club")
        .out
        .split_whitespace()
        .find(|word| word.contains("#game="))
        .unwrap()
        .to_owned()
}

/// As if all that the club in the folder `club` has seen had come so much earlier.
pub fn let_days_pass(folder: &Circle, days: u32) {
    let seconds = days * 86_400;
    let earlier = format!(
        "UPDATE turns SET arrived = arrived - {seconds}; UPDATE games SET remind_at = remind_at - {seconds}, version = version + 1"
    );
    store(folder).execute_batch(&earlier).unwrap();
}
