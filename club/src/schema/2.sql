-- When it was last known to be running.
ALTER TABLE club ADD COLUMN alive INTEGER;

-- Until when it counts among its owner's games.
ALTER TABLE games ADD COLUMN counts_until INTEGER NOT NULL DEFAULT 0;
UPDATE games SET counts_until = arrived + 90 * 86400 FROM turns WHERE game = games.id AND passed IS NULL;
DROP INDEX games_by_owner;
CREATE INDEX games_by_owner ON games (owner, counts_until);

ALTER TABLE seats ADD COLUMN has_joined INTEGER NOT NULL DEFAULT 1;
ALTER TABLE seats ADD COLUMN has_left INTEGER NOT NULL DEFAULT 0;
-- Its share of the log.
ALTER TABLE seats ADD COLUMN bytes INTEGER NOT NULL DEFAULT 0;
UPDATE seats SET bytes = (
  SELECT coalesce(sum(length(line)), 0) FROM events
  WHERE game = seats.game AND coalesce(line ->> '$.body.slip.by', line ->> '$.by') = seat
);
UPDATE games SET bytes = (SELECT coalesce(sum(length(line)), 0) FROM events WHERE game = games.id);

-- What each key has added to logs, in the last year in which it added anything.
CREATE TABLE spent (card BLOB PRIMARY KEY, year INTEGER NOT NULL, bytes INTEGER NOT NULL);

-- Who posted it, and the game's version just before.
ALTER TABLE branches ADD COLUMN seat TEXT;
ALTER TABLE branches ADD COLUMN version INTEGER NOT NULL DEFAULT -1;

ALTER TABLE turns ADD COLUMN restarted INTEGER;
-- Of a turn that has passed: whether it may have been played sooner, by mail.
ALTER TABLE turns ADD COLUMN is_excused INTEGER NOT NULL DEFAULT 0;

-- Whether the last mail to it did not go through.
ALTER TABLE addresses ADD COLUMN is_refused INTEGER NOT NULL DEFAULT 0;
