//! What a caller is told of one game. It needs no replay.

use pbem_client::club::receipts::Receipt;
use pbem_client::club::wire::{News, Posting, Signed};
use pbem_client::failure::Result;
use pbem_core::{Hash, Hex};

use crate::Club;
use crate::seats::excused;
use crate::slips::slips_of;
use crate::store::Tables;

/// The game that a posting names, if it has that game's link, or `key` has a seat there.
pub fn readable(tables: &Tables, posting: &Posting, key: Option<Hash>) -> Result<Option<Hash>> {
    let sql = "SELECT id FROM games WHERE link = ?1 UNION ALL SELECT game FROM seats WHERE game = ?2 AND card = ?3";
    let named = (posting.link.map(|it| it.0), posting.game.map(|it| it.0), key.map(|it| it.0));
    Ok(tables.one(sql, named)?.map(Hex))
}

pub fn lines_from(tables: &Tables, game: Hash, seq: usize) -> Result<String> {
    let lines = tables.column::<String>(
        "SELECT line FROM events WHERE game = ? AND seq >= ? ORDER BY seq",
        (game.0, seq),
    )?;
    Ok(lines.concat())
}

impl Club {
    /// `None` if the caller has heard it all.
    pub(crate) fn news(
        &self,
        tables: &Tables,
        game: Hash,
        posting: &Posting,
        key: Option<Hash>,
    ) -> Result<Option<News>> {
        let sql = "SELECT link, version, seq + 1, events.id FROM games JOIN events ON game = games.id WHERE games.id = ? ORDER BY seq DESC LIMIT 1";
        let (link, version, events, head) =
            tables.all(sql, [game.0], |row| <(_, i64, usize, _)>::try_from(row))?[0];
        let sql = "SELECT 1 FROM seats WHERE game = ? AND card = ?";
        if posting.vouches
            && posting.head == Some(Hex(head))
            && tables.one::<bool>(sql, (game.0, key.map(|it| it.0)))?.is_some()
        {
            self.run.vouch(game);
        }
        // A version from another run says nothing of what he has heard.
        let heard =
            posting.version.checked_sub(self.run.id).filter(|it| (0..=version).contains(it));
        if heard == Some(version) {
            return Ok(None);
        }
        let last = posting.events.min(events + 1).saturating_sub(1);
        let there = tables
            .one("SELECT id FROM events WHERE game = ? AND seq = ?", (game.0, last))?
            .map(Hex);
        let after = posting.head.filter(|head| Some(*head) == there);
        let from = if after.is_some() { last + 1 } else { 0 };
        let sql = "SELECT seat, holiday FROM seats WHERE game = ? AND is_present";
        let present = tables.all(sql, [game.0], |row| row.try_into())?.into_iter().collect();
        let sql = "SELECT 1 FROM seats WHERE game = ? AND card = ? AND deputy NOT NULL";
        let is_deputy = tables.one(sql, (game.0, key.map(|it| it.0)))?.unwrap_or(false);
        let sql = "SELECT log FROM branches WHERE game = ? AND version >= ? ORDER BY rowid";
        Ok(Some(News {
            game,
            link: Hex(link),
            version: self.run.id + version,
            events,
            head: Hex(head),
            lines: lines_from(tables, game, from)?,
            after,
            slips: slips_of(tables, game)?,
            branches: tables.column(sql, (game.0, heard.unwrap_or(-1)))?,
            present,
            left: tables.column("SELECT seat FROM seats WHERE game = ? AND has_left", [game.0])?,
            is_vouched: self.run.is_vouched(game),
            is_deputy,
            receipts: self.receipts(
                tables,
                game,
                from.saturating_sub(posting.lines.lines().count()),
            )?,
        }))
    }

    /// For the turn in which event `seq` came, and all since.
    fn receipts(&self, tables: &Tables, game: Hash, seq: usize) -> Result<Vec<Signed>> {
        let excused = excused(tables, &self.run, game)?;
        let sql = "SELECT seq, id, seat, arrived, restarted, passed, holiday, is_excused FROM turns WHERE game = ?1
            AND seq >= coalesce((SELECT max(seq) FROM turns WHERE game = ?1 AND seq < ?2), 0) ORDER BY seq DESC LIMIT 1000";
        tables.all(sql, (game.0, seq), |row| {
            let (seat, passed): (String, Option<i64>) = (row.get("seat")?, row.get("passed")?);
            let is_excused: bool = row.get("is_excused")?;
            let receipt = Receipt {
                version: Receipt::VERSION,
                game,
                seq: row.get("seq")?,
                id: Hex(row.get("id")?),
                excused: match passed {
                    Some(_) => Vec::from_iter(is_excused.then(|| seat.clone())),
                    None => excused.clone(),
                },
                seat,
                arrived: row.get("arrived")?,
                restarted: row.get("restarted")?,
                until: passed.unwrap_or(tables.now),
                holiday: row.get("holiday")?,
            };
            Ok(Signed::new(Receipt::PURPOSE, &receipt, Some(&self.key)))
        })
    }
}
