//! A whole call: who makes it, what he may write, and what he is told.

use std::sync::Arc;

use pbem_client::club::wire::{Call, Posting, Reply, Signed};
use pbem_client::failure::{Failure, Result};
use pbem_client::records::cards::NamedCard;
use pbem_client::views::clock::DAY;
use pbem_core::{Hash, Hex, KeyCard};
use tokio::sync::Notify;

use crate::door::{Caller, IN_SECONDS, MOST_CALLS};
use crate::reading::readable;
use crate::sheets::use_sheet;
use crate::store::Tables;
use crate::{Club, MOST_GAMES, MOST_MEMBERS};

/// Of the games that a new device is given at one call.
const MOST_LISTED: usize = 10;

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
        if card.is_some() && call.club != Some(self.key.card()) {
            return Err(Failure::new(
                "another club is at this address now, and needs its own link",
            ));
        }
        if card.is_some() && call.at.abs_diff(self.world.now()) > DAY.cast_unsigned() {
            return Err(Failure::new("your clock and the club's differ by more than a day"));
        }
        if call.games.len() > MOST_GAMES {
            return Err(Failure::new(format!("a call may name {MOST_GAMES} games at most")));
        }
        let is_member = self.store.transact(|tables| self.let_in(tables, &call, card))?;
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
        let listed = self.store.transact(|tables| {
            let (Some(known), Some(key)) = (&call.all_but, key) else { return Ok(Vec::new()) };
            let all = tables.all(
                "SELECT game FROM seats WHERE card = ? ORDER BY rowid DESC",
                [key.0],
                |row| row.get(0).map(Hex),
            )?;
            let unknown = all.into_iter().filter(|game| !known.contains(game)).take(MOST_LISTED);
            Ok(unknown.map(|game| Posting { game: Some(game), ..Posting::default() }).collect())
        })?;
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
            run: self.run,
            is_member: *is_member,
            games,
            refusals: refusals.clone(),
            lacks,
            sheet: sheet.clone(),
        })
    }
}
