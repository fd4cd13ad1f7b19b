-- The first release's file has these tables already, though its version is 0.
CREATE TABLE IF NOT EXISTS club (one INTEGER PRIMARY KEY CHECK (one = 1), seed BLOB NOT NULL, code BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS members (card BLOB PRIMARY KEY);

CREATE TABLE IF NOT EXISTS games (
  id BLOB PRIMARY KEY,
  link BLOB NOT NULL UNIQUE,
  owner BLOB NOT NULL,
  -- It goes up with every change that a seat should hear of.
  version INTEGER NOT NULL DEFAULT 0,
  bytes INTEGER NOT NULL DEFAULT 0,
  days INTEGER,
  remind_at INTEGER
);
CREATE INDEX IF NOT EXISTS games_by_owner ON games (owner);
CREATE INDEX IF NOT EXISTS games_to_remind ON games (remind_at) WHERE remind_at IS NOT NULL;

-- The key is what keeps one decision from ever having two answers.
CREATE TABLE IF NOT EXISTS events (game BLOB, seq INTEGER, id BLOB NOT NULL, line TEXT NOT NULL, PRIMARY KEY (game, seq));
CREATE TABLE IF NOT EXISTS branches (game BLOB, head BLOB, log TEXT NOT NULL, PRIMARY KEY (game, head));
CREATE TABLE IF NOT EXISTS slips (game BLOB NOT NULL, line TEXT NOT NULL);
CREATE INDEX IF NOT EXISTS slips_by_game ON slips (game);

CREATE TABLE IF NOT EXISTS seats (
  game BLOB,
  seat TEXT,
  card BLOB NOT NULL,
  is_playing INTEGER NOT NULL,
  is_present INTEGER NOT NULL DEFAULT 0,
  deputy TEXT,
  holiday INTEGER,
  PRIMARY KEY (game, seat)
);
CREATE INDEX IF NOT EXISTS seats_by_card ON seats (card);

-- Each passing of the move.
CREATE TABLE IF NOT EXISTS turns (
  game BLOB,
  seq INTEGER,
  id BLOB NOT NULL,
  seat TEXT NOT NULL,
  arrived INTEGER NOT NULL,
  passed INTEGER,
  holiday INTEGER,
  PRIMARY KEY (game, seq)
);

CREATE TABLE IF NOT EXISTS addresses (
  card BLOB PRIMARY KEY,
  address TEXT NOT NULL COLLATE NOCASE,
  token BLOB NOT NULL UNIQUE,
  asked INTEGER NOT NULL,
  is_confirmed INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX IF NOT EXISTS addresses_by_address ON addresses (address);

-- With no game, it asks for an address to be confirmed. A later notice replaces one that has not gone.
CREATE TABLE IF NOT EXISTS notices (
  card BLOB NOT NULL,
  game BLOB NOT NULL DEFAULT x'',
  is_reminder INTEGER NOT NULL DEFAULT 0,
  due INTEGER NOT NULL,
  tries INTEGER NOT NULL DEFAULT 0,
  UNIQUE (card, game) ON CONFLICT REPLACE
);

CREATE TABLE IF NOT EXISTS sheets (token BLOB PRIMARY KEY, owner BLOB NOT NULL, title TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS entries (card BLOB, sheet BLOB, name TEXT NOT NULL, entry TEXT NOT NULL, PRIMARY KEY (card, sheet), UNIQUE (sheet, name));
