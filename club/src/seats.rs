//! Who sits where, who looks to the club for his turns, and whose deputy it is.

use pbem_client::club::wire::Posting;
use pbem_client::failure::Result;
use pbem_core::{Deputy, Hash, Hex, KeyCard, Log, Slip};

use crate::run::Run;
use crate::store::Tables;

/// Each seat that has a key, or a slip that will give it one.
pub fn seats_of(log: &Log, slips: &[Slip]) -> Vec<(String, KeyCard)> {
    let joining = |seat: &str| slips.iter().filter(|slip| slip.by == seat).find_map(Slip::joiner);
    log.game()
        .seats()
        .iter()
        .filter_map(|seat| Some((seat.name.clone(), seat.card.or_else(|| joining(&seat.name))?)))
        .collect()
}

pub fn store_seats(tables: &Tables, log: &Log, seats: &[(String, KeyCard)]) -> Result<()> {
    let game = log.game().id().0;
    for (name, card) in seats {
        let (seat, key) = (log.game().seat(name), card.fingerprint().0);
        let is_playing = seat.as_ref().is_some_and(|it| !it.is_referee() && !it.resigned);
        let has_joined = seat.is_some_and(|it| it.joined);
        // A substitute starts afresh.
        tables.run(
            "DELETE FROM seats WHERE game = ? AND seat = ? AND card != ?",
            (game, name, key),
        )?;
        let sql = "INSERT INTO seats (game, seat, card, is_playing, has_joined) VALUES (?1, ?2, ?3, ?4, ?5)
            ON CONFLICT DO UPDATE SET is_playing = ?4, has_joined = ?5 WHERE (is_playing, has_joined) != (?4, ?5)";
        tables.run(sql, (game, name, key, is_playing, has_joined))?;
    }
    Ok(())
}

/// Gives whether the caller has newly come, or gone. One who has left stays so until he `arrives`.
pub fn store_caller(
    tables: &Tables,
    game: Hash,
    seat: &str,
    posting: &Posting,
    deputy: Option<&Deputy>,
) -> Result<bool> {
    let sql = "UPDATE seats SET is_present = NOT ?3, has_left = ?3
        WHERE game = ?1 AND seat = ?2 AND iif(?3, NOT has_left, NOT is_present AND (?4 OR NOT has_left))";
    let has_changed = tables.run(sql, (game.0, seat, posting.leaves, posting.arrives))?;
    let sql = "UPDATE seats SET deputy = iif(has_left, NULL, coalesce(?3, deputy)), holiday = coalesce(?4, holiday) WHERE game = ?1 AND seat = ?2";
    let deputy = deputy.map(|it| serde_json::json!(it).to_string());
    tables.run(sql, (game.0, seat, deputy, posting.holiday))?;
    Ok(has_changed)
}

pub fn deputy_of(tables: &Tables, game: Hash, seat: &str) -> Result<Option<Deputy>> {
    let kept = tables
        .one::<String>("SELECT deputy FROM seats WHERE game = ? AND seat = ?", (game.0, seat))?;
    Ok(kept.and_then(|text| serde_json::from_str(&text).ok()))
}

/// The seats whose silence here proves nothing, since they may have cause to play by mail.
pub fn excused(tables: &Tables, run: &Run, game: Hash) -> Result<Vec<String>> {
    let sql = "SELECT seat, card, has_left OR has_joined AND NOT is_present FROM seats WHERE game = ? ORDER BY seat";
    let seats: Vec<(String, _, bool)> = tables.all(sql, [game.0], |row| row.try_into())?;
    let excused =
        seats.into_iter().filter(|(_, key, is_away)| *is_away || !run.has_served(game, Hex(*key)));
    Ok(excused.map(|(seat, ..)| seat).collect())
}
