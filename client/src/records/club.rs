//! The club that a player uses, and where each of his games stands with one.

use std::collections::BTreeMap;

use pbem_core::{DeputyCard, Hash, Hex, KeyCard};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::{Home, LockedHome, MyGame};
use crate::failure::Result;

pub(super) const CLUB: &str = "club/club.json";
pub(super) const BERTHS: &str = "club/games";
const REMEDY: &str = "Delete it, and open the club's link again.";

/// A secret that is handed round in a link.
pub type Token = Hex<16>;

#[derive(Clone, Serialize, Deserialize)]
pub struct KnownClub {
    /// It ends with a slash.
    pub address: String,
    pub card: KeyCard,
    /// Without it he can play in the games that he is invited to, and start none.
    pub code: Option<Token>,
}

impl KnownClub {
    /// Anyone can claim a card, so the address counts too.
    pub fn id(&self) -> Hash {
        Hex(Sha256::digest(format!("{} {}", self.card.fingerprint(), self.address)).into())
    }

    /// Whether nobody on the way can read a call.
    pub fn is_private(&self) -> bool {
        let host = self.address.strip_prefix("http://").and_then(|rest| rest.split('/').next());
        let is_local = |host: &str| {
            let port = host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok());
            let name = port.map_or(host, |(name, _)| name).trim_matches(['[', ']']);
            name == "localhost" || name.parse().is_ok_and(|it: std::net::IpAddr| it.is_loopback())
        };
        self.address.starts_with("https://") || host.is_some_and(is_local)
    }
}

/// A game's berth at a club.
#[derive(Clone, Serialize, Deserialize)]
pub struct Berth {
    pub game: Hash,
    pub club: KnownClub,
    pub link: Option<Token>,
    /// The title of a game that has a seat kept for the player, until he joins.
    pub invited: Option<String>,
    /// Whether the player has said that this club may answer for his dice in this game.
    #[serde(default)]
    pub is_chosen: bool,
    /// When he left it, until the club has agreed that he has.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub leaving: Option<i64>,
    /// The rest is as the club last said.
    pub version: i64,
    pub head: Option<Hash>,
    #[serde(default)]
    pub run: i64,
    pub slips: Vec<String>,
    pub is_deputy: bool,
    pub present: BTreeMap<String, Option<i64>>,
}

impl Berth {
    pub fn new(game: Hash, club: KnownClub) -> Self {
        let (link, invited, is_chosen, leaving) = Default::default();
        let (version, head, run, slips, is_deputy, present) = Default::default();
        Self {
            game,
            club,
            link,
            invited,
            is_chosen,
            leaving,
            version,
            head,
            run,
            slips,
            is_deputy,
            present,
        }
    }

    /// Whether that deputy is this club's. One from the release before does not say whose it is.
    pub(crate) fn has_deputy(&self, card: DeputyCard) -> bool {
        card.is_for(self.club.id()) || self.is_deputy && !card.is_for_a_club()
    }

    /// What lets a friend read the game, or take a seat that is open.
    pub fn address(&self) -> Option<String> {
        Some(format!("{}#game={}", self.club.address, self.link?))
    }

    /// How many of the player's events the club is known to have.
    pub fn held(&self, game: &MyGame) -> usize {
        game.log
            .entries()
            .iter()
            .rposition(|entry| Some(entry.id) == self.head)
            .map_or(0, |seq| seq + 1)
    }

    /// Whether the club has all that the player has signed.
    pub fn has_all_of(&self, game: &MyGame) -> bool {
        game.log.last_by(&game.record.seat).is_none_or(|last| last.seq < self.held(game))
            && game.own_slips().all(|slip| self.slips.contains(&slip.line()))
    }

    /// The other seats that must be sent the player's turn some other way. A slip is for its carrier alone.
    pub fn absent(&self, game: &MyGame) -> Vec<String> {
        let carrier = game.own_slips().next().and(game.log.game().next());
        let others = game.others().filter(|it| !it.resigned);
        let others =
            others.map(|seat| seat.name.clone()).filter(|seat| carrier.is_none_or(|it| it == seat));
        others.filter(|seat| !self.present.contains_key(seat)).collect()
    }
}

fn berth_of(game: Hash) -> String {
    format!("{BERTHS}/{game:.32}.json")
}

fn run_file(club: &KnownClub) -> String {
    format!("club/run-{:.8}.json", club.id())
}

/// A berth that the player has left is kept apart, so that nothing takes the game to be there.
fn left_berth_of(berth: &Berth) -> String {
    format!("{BERTHS}/{:.32}-left-{:.8}.json", berth.game, berth.club.id())
}

impl Home {
    /// Where the player's new games go.
    pub fn club(&self) -> Result<Option<KnownClub>> {
        self.read_json(CLUB, REMEDY)
    }

    pub fn berth(&self, game: Hash) -> Result<Option<Berth>> {
        self.read_json(&berth_of(game), REMEDY)
    }

    pub(crate) fn berths(&self) -> Vec<Berth> {
        self.berths_named(|berth| berth_of(berth.game))
    }

    /// The number by which a club last told one of its starts from the others.
    pub(crate) fn run_of(&self, club: &KnownClub) -> i64 {
        self.read_json(&run_file(club), REMEDY).ok().flatten().unwrap_or_default()
    }

    pub fn has_left(&self, game: Hash, club: &KnownClub) -> bool {
        self.has(&left_berth_of(&Berth::new(game, club.clone())))
    }

    pub(crate) fn left_berths(&self) -> Vec<Berth> {
        self.berths_named(left_berth_of)
    }

    /// One that is damaged, or a sync tool's copy, is passed over.
    fn berths_named(&self, named: fn(&Berth) -> String) -> Vec<Berth> {
        let read =
            |file: String| self.read_json(&file, REMEDY).ok()?.filter(|it| named(it) == file);
        self.list(BERTHS).into_iter().filter_map(read).collect()
    }

    /// Whether the player has picked this club himself, by its link or by keeping his key on its page.
    fn has_chosen(&self, club: &KnownClub) -> Result<bool> {
        let is_own = self.club()?.is_some_and(|own| own.id() == club.id());
        Ok(is_own || self.host.served_from().is_some_and(|page| page == club.address))
    }

    /// Whether the game's club may be given the keys to answer for the player's dice. Whoever has
    /// them can try an ask as often as he likes.
    pub fn trusts_club_of(&self, game: &MyGame) -> Result<bool> {
        let Some(berth) = game.berth.as_ref().filter(|it| it.club.is_private()) else {
            return Ok(false);
        };
        let has_named_it = game.deputy().is_some_and(|card| card.is_for(berth.club.id()));
        Ok(berth.is_chosen || has_named_it || self.has_chosen(&berth.club)?)
    }

    /// Only where the player has chosen the club himself: the log may be older than his leaving it.
    pub(crate) fn may_give_deputy(&self, berth: &Berth) -> Result<bool> {
        Ok(berth.club.is_private() && (berth.is_chosen || self.has_chosen(&berth.club)?))
    }

    /// The title and link of each game that the player has yet to join.
    pub fn club_invitations(&self) -> Vec<(String, String)> {
        let waiting = self
            .berths()
            .into_iter()
            .filter(|berth| berth.invited.is_some() && self.game_with_id(berth.game).is_none());
        waiting.filter_map(|berth| berth.invited.clone().zip(berth.address())).collect()
    }

    pub fn uses_a_club(&self) -> bool {
        self.has(CLUB) || self.list(BERTHS).iter().any(|file| !file.contains("-left-"))
    }
}

impl LockedHome<'_> {
    pub(crate) fn store_club(&self, club: Option<&KnownClub>) -> Result<()> {
        club.map_or_else(|| self.remove([CLUB.to_owned()]), |club| self.write_json(CLUB, club))
    }

    pub(crate) fn store_berth(&self, berth: &Berth) -> Result<()> {
        self.write_json(&berth_of(berth.game), berth)
    }

    pub(crate) fn store_run(&self, club: &KnownClub, run: i64) -> Result<()> {
        if self.run_of(club) == run { Ok(()) } else { self.write_json(&run_file(club), &run) }
    }

    /// Stores a berth as one that the player has left.
    pub(crate) fn store_left_berth(&self, berth: &Berth) -> Result<()> {
        let is_in_use = self.berth(berth.game)?.is_some_and(|it| it.club.id() == berth.club.id());
        let (left, in_use) = (super::json(berth), is_in_use.then(|| (berth_of(berth.game), None)));
        self.commit([(left_berth_of(berth), Some(&left[..]))].into_iter().chain(in_use))
    }

    /// Stores a berth that the player has asked for, though he may have left it before.
    pub(crate) fn open_berth(&self, berth: &Berth) -> Result<()> {
        let file = super::json(berth);
        self.commit([(berth_of(berth.game), Some(&file[..])), (left_berth_of(berth), None)])
    }

    /// Has a game go to the player's club, unless he has none or it goes to one already.
    pub(crate) fn enrol(&self, game: Hash) -> Result<Option<Berth>> {
        if let (None, Some(club @ KnownClub { code: Some(_), .. })) =
            (self.berth(game)?, self.club()?)
        {
            self.open_berth(&Berth::new(game, club))?;
        }
        self.berth(game)
    }
}

#[cfg(test)]
#[test]
fn only_tls_and_loopback_are_private() {
    let card = pbem_core::Key::from_seed(Hex([1; 32])).card();
    let is_private =
        |address: &str| KnownClub { address: address.to_owned(), card, code: None }.is_private();
    for address in [
        "https://club.example/",
        "http://127.0.0.1:8071/",
        "http://localhost/a/",
        "http://[::1]:80/",
        "http://[::1]/",
    ] {
        assert!(is_private(address), "{address}");
    }
    for address in [
        "http://club.example/",
        "http://127.0.0.1.example/",
        "http://localhost:1@club.example/",
        "http://club.example/localhost",
    ] {
        assert!(!is_private(address), "{address}");
    }
}
