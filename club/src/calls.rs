//! A whole call: who makes it, what he may write, and what he is told.

use std::collections::HashSet;
use std::sync::Arc;

use pbem_client::club::wire::{Call, Posting, Reply, Signed};
use pbem_client::failure::{Failure, Result};
use pbem_client::records::cards::NamedCard;
use pbem_client::views::clock::DAY;
use pbem_core::{Hash, Hex, KeyCard};
use tokio::sync::Notify;

use crate::Club;
use crate::door::{Caller, IN_SECONDS, MOST_CALLS};
use crate::reading::readable;
use crate::sheets::use_sheet;
use crate::store::Tables;

const MOST_MEMBERS: usize = 10_000;
/// That one call may name. A player also has games that are idle, or that others have stored.
const MOST_GAMES: usize = 5_000;
/// A new device is given games at one call until they come to so many bytes.
const MOST_LISTED: usize = 4 << 20;

/// A call whose writes have been made.
pub struct Visit {
    pub call: Call,
    card: Option<KeyCard>,
    is_member: bool,
    refusals: Vec<(Option<Hash>, String)>,
    sheet: Option<(String, Vec<NamedCard>)>,
    pub bell: Arc<Notify>,
}

impl Club {
    /// Answers a call at once, whatever its `wait`. A failure's reason is what goes with status 400.
    pub fn call(&self, body: &[u8]) -> Result<String> {
        self.receive(body, false).map(|(_, reply)| serde_json::json!(reply).to_string())
    }

    /// Makes a call's writes, and replies. With `may_wait`, one that asks to wait gets its bell rung.
    pub(crate) fn receive(&self, body: &[u8], may_wait: bool) -> Result<(Visit, Reply)> {
        let visit = self.admit(body)?;
        self.reply(&visit, may_wait && visit.call.wait > 0).map(|reply| (visit, reply))
    }

    fn admit(&self, body: &[u8]) -> Result<Visit> {
        let signed = serde_json::from_slice::<Signed>(body).ok();
        let (call, card): (Call, _) = (signed.and_then(|it| it.open(Call::PURPOSE)))
            .ok_or_else(|| Failure::new("the call is damaged, or its signature is false"))?;
        let note_refused = |posting: &Posting| {
            if let Some((game, card)) = posting.game.zip(card).filter(|_| posting.is_a_write()) {
                self.run.note_refused(game, card.fingerprint());
            }
        };
        let is_member = (self.store.transact(|tables| self.let_in(tables, &call, card)))
            .inspect_err(|_| call.games.iter().for_each(note_refused))?;
        let mut visit = Visit {
            call,
            card,
            is_member,
            refusals: Vec::new(),
            sheet: None,
            bell: Arc::default(),
        };
        for posting in visit.call.games.iter().filter(|posting| posting.is_a_write()) {
            let written = card.ok_or_else(|| Failure::new("a write must be signed"));
            if let Err(failure) = written.and_then(|card| self.write(posting, card, is_member)) {
                note_refused(posting);
                visit.refusals.push((posting.game, failure.reason));
            }
        }
        if let Some((address, card)) = visit.call.notify.as_ref().zip(card) {
            visit.refusals.extend(
                self.note_address(card, address).err().map(|failure| (None, failure.reason)),
            );
        }
        if let Some((sheet, card)) = visit.call.sheet.as_ref().zip(card) {
            let used = self.store.transact(|tables| use_sheet(tables, sheet, card, is_member));
            visit.sheet = used.map_err(|failure| visit.refusals.push((None, failure.reason))).ok();
        }
        Ok(visit)
    }

    /// Counts the call, and gives whether its maker is a member.
    fn let_in(&self, tables: &Tables, call: &Call, card: Option<KeyCard>) -> Result<bool> {
        if card.is_some() && call.club != Some(self.key.card()) {
            return Err(Failure::new(
                "another club is at this address now, and needs its own link",
            ));
        }
        if card.is_some() && call.at.abs_diff(tables.now) > DAY.cast_unsigned() {
            return Err(Failure::new("your clock and the club's differ by more than a day"));
        }
        if call.games.len() > MOST_GAMES {
            return Err(Failure::new(format!("a call may name {MOST_GAMES} games at most")));
        }
        let key = card.map(|card| card.fingerprint().0);
        // As one number, the time that it takes to compare says nothing of the code.
        let has_code = call
            .code
            .is_some_and(|code| u128::from_le_bytes(code.0) == u128::from_le_bytes(self.code.0));
        let is_member =
            tables.one::<bool>("SELECT 1 FROM members WHERE card = ?", [key])?.is_some();
        let is_seat = tables.one::<bool>("SELECT 1 FROM seats WHERE card = ?1 UNION ALL SELECT 1 FROM entries WHERE card = ?1 LIMIT 1", [key])?.is_some();
        let linked = call
            .games
            .first()
            .map(|posting| readable(tables, posting, None))
            .transpose()?
            .flatten();
        let caller = match key.filter(|_| is_member || is_seat).or(linked.map(|game| game.0)) {
            Some(known) => Caller::Known(known),
            None if has_code => Caller::Invited,
            None => Caller::Stranger,
        };
        if !self.door.admits(caller, tables.now) {
            return Err(Failure::new(format!(
                "that is past the limit of {MOST_CALLS} calls in {IN_SECONDS} seconds"
            )));
        }
        if let Some(key) = key.filter(|_| has_code && !is_member) {
            if tables.one("SELECT count(*) FROM members", ())? >= Some(MOST_MEMBERS) {
                return Err(Failure::new(format!("it is full, at {MOST_MEMBERS} members")));
            }
            tables.run("INSERT INTO members VALUES (?)", [key])?;
        }
        Ok(is_member || has_code)
    }

    /// The reply as things stand. With `listens`, the visit's bell rings when that changes.
    pub(crate) fn reply(&self, visit: &Visit, listens: bool) -> Result<Reply> {
        let Visit { call, card, is_member, refusals, sheet, bell } = visit;
        let key = card.map(|card| card.fingerprint());
        let (mut games, mut lacks) = (Vec::new(), Vec::new());
        key.iter().filter(|_| listens).for_each(|key| self.door.listen(*key, bell));
        let listed = match call.all_but.as_ref().zip(key) {
            Some((known, key)) => {
                self.store.transact(|tables| unknown_games(tables, key, known))?
            }
            None => Vec::new(),
        };
        for posting in call.games.iter().chain(&listed) {
            self.store.transact(|tables| {
                match readable(tables, posting, key)? {
                    Some(game) => {
                        if listens {
                            self.door.listen(game, bell);
                        }
                        games.extend(self.news(tables, game, posting, key)?);
                    }
                    None => lacks.extend(posting.game.filter(|_| posting.link.is_some())),
                }
                Ok(())
            })?;
        }
        Ok(Reply {
            club: self.key.card(),
            run: self.run.id,
            is_member: *is_member,
            games,
            refusals: refusals.clone(),
            lacks,
            sheet: sheet.clone(),
        })
    }
}

/// Games in which `key` has a seat, newest first, as he would name them if he had nothing of them.
fn unknown_games(tables: &Tables, key: Hash, known: &[Hash]) -> Result<Vec<Posting>> {
    let known: HashSet<_> = known.iter().map(|game| game.0).collect();
    let sql = "SELECT game, games.bytes FROM seats JOIN games ON game = id WHERE card = ? ORDER BY seats.rowid DESC";
    let all: Vec<([u8; 32], usize)> = tables.all(sql, [key.0], |row| row.try_into())?;
    let unknown = all.into_iter().filter(|(game, _)| !known.contains(game));
    let listed = unknown.scan(0, |listed, (game, bytes)| {
        (std::mem::replace(listed, *listed + bytes) < MOST_LISTED).then_some(game)
    });
    Ok(listed.map(|game| Posting { game: Some(Hex(game)), ..Posting::default() }).collect())
}
