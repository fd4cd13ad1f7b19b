//! `pbem fetch`

use std::collections::BTreeSet;

use pbem_client::actions::{Arrival, Received};
use pbem_client::club::Errand;
use pbem_client::failure::{Exit, Result};
use serde_json::json;

use super::receive;
use crate::console::{Form, print_json};
use crate::disk;
use crate::mail::{self, SavedInvitation};

/// Get the others' turns from your mailbox and your club, for all your games
#[derive(clap::Args)]
#[command(
    after_help = "It reads only likely mail, marks nothing as read, and sends nothing.\n\nExample:\n  pbem fetch"
)]
pub struct Fetch {
    /// Look again at mail that an earlier fetch has seen
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    form: Form,
}

impl Fetch {
    pub fn run(self) -> Result<Exit> {
        let home = disk::home()?;
        let login = super::mail::login_unless_at_a_club(&home)?;
        if home.uses_a_club() && home.has_key() {
            // Only a signed call is told of invitations.
            home.key()?;
        }
        let mut received = home.sync(Errand::default())?;
        if let Some(login) = login {
            received.absorb(mail::fetch(&home, &login, self.all)?);
            if !received.is_club_down {
                received.absorb(Received { notes: Vec::new(), ..home.catch_up(None)? });
            }
        }
        // A watch may have taken a turn in already, and the player still wants to know of it.
        let listed = BTreeSet::from_iter(received.arrivals.iter().map(|it| it.game.name.clone()));
        let others = home.game_names().into_iter().filter(|name| !listed.contains(name));
        for game in others.filter_map(|name| home.game(&name).ok()) {
            if game.log.game().next().is_some() || game.has_unsent() {
                received.arrivals.push(Arrival { game, fresh: false });
            }
        }
        let invitations = mail::invitations(&home)?;
        if self.form.json {
            let mut json = receive::json(&home, &received)?;
            let listed = invitations.iter().map(|it| {
                let file = it.path.display().to_string();
                json!({"title": it.title, "from": it.from, "seat": it.seat, "file": file, "resumes": it.resumes})
            });
            let linked = home.club_invitations().into_iter().map(|(title, link)| {
                json!({"title": title, "from": null, "seat": null, "file": link, "resumes": false})
            });
            json["invitations"] = listed.chain(linked).collect();
            print_json(&json);
            return Ok(receive::report_trouble(&received));
        }
        let exit = receive::report(&home, &received, false)?;
        invitations.iter().for_each(announce);
        super::club::announce_invitations(&home);
        Ok(exit)
    }
}

pub fn announce(invitation: &SavedInvitation) {
    let SavedInvitation { title, from, seat, .. } = invitation;
    let path = invitation.path.display();
    if invitation.resumes {
        out!("You have a seat in \"{title:.100}\", which is not on this computer.");
        out!("  To play it here, and nowhere else, run: pbem receive \"{path}\"");
        return;
    }
    let from = from.as_ref().map(|from| format!(" from {from}")).unwrap_or_default();
    let me = seat.as_ref().map(|seat| format!(" --me {seat}")).unwrap_or_default();
    out!("An invitation{from} to \"{title:.100}\". To take a seat, run:");
    out!("  pbem join \"{path}\"{me}");
}
