// Generated from the Rust types of the same names, by api/src/types.rs.

type Abilities = { moveAnything: boolean, chooseNext: boolean, nameWinner: boolean, suggest: boolean, setStandingOrders: boolean, nameDeputy: boolean, passSeats: boolean, ruleResult: boolean, };

type Account = { address: Address, needsPassword: boolean, };

type AccountRequest = { "what": "status" } | { "what": "set-up", address: string, password: string, smtp: string, imap: string, user: string, } | { "what": "sign-in", password: string, } | { "what": "forget" };

type Address = string;

type Aim = { choice: Choice,
/**
 * Where the pieces would stand, or what they would attack.
 */
outline: string, isAttack: boolean,
/**
 * Whether the order is not to be given yet, but kept as the turn's sketch.
 */
isSketch: boolean,
/**
 * What the player is likely to select next.
 */
next: Array<string>, };

type Answers = { home: Lobby | null, unlock: null, key: null, "key-card": Upload, "key-words": Array<string>, "back-up": string, account: Account | null, "mail-advice": string | null, fetch: Arrivals, club: Arrivals, listen: Arrivals | null, receipts: Upload, "open-tournament": [string, Array<string>], tournament: ShownTournament, "tournament-file": Upload, seating: Seating, module: ImportedModule, vlog: ShownLog, "vassal-file": Upload, replay: Upload, art: { [key in string]: string }, charts: Array<string>, chart: ShownChart, start: string, lesson: string, manual: string | null, join: string, forget: string | null, "bring-back": null, receive: Arrivals, settle: Arrivals, "lost-seats": Arrivals, export: Upload, import: Arrivals, enclosure: Upload, check: Checked | null, evidence: Checked | null, inspect: Inspected, game: ShownGame, stamp: Stamp, handle: ShownSelection, aim: Aim, tray: Tray, step: ShownGame, undo: ShownGame, redo: ShownGame, deputy: ShownGame, "deputy-file": Upload, send: Sent, story: Array<Told>, position: Past, explain: ShownExplanation, headway: Headway | null, cancel: null, };

type Arrivals = { arrivals: Array<Arrived>, invitations: Array<ShownInvitation>,
/**
 * The links of clubs that the player could choose.
 */
clubs: Array<string>,
/**
 * The links that are to sign up for tournaments.
 */
signUps: Array<string>,
/**
 * What to mail back, for each game of which the player lacks part.
 */
requests: Array<string>,
/**
 * The games whose whole log another player asks for.
 */
askedFor: Array<string>,
/**
 * Whether it was a finished game of other people's, which is now there to be inspected.
 */
looksOn: boolean, notes: Array<Trouble>, failures: Array<Rejection>, };

type Arrived = { game: string, title: string, isFresh: boolean, };

type Asked = { "ask": "home" } | { "ask": "unlock", passphrase: string, } | { "ask": "key" } & KeyRequest | { "ask": "key-card" } | { "ask": "key-words" } | { "ask": "back-up", folder: string, } | { "ask": "account" } & AccountRequest | { "ask": "mail-advice", address: string, } | { "ask": "fetch" } | { "ask": "club" } & ClubRequest | { "ask": "listen", wait: number, } | { "ask": "receipts", game: string, } | { "ask": "open-tournament" } & Opening | { "ask": "tournament", name: string, direction: Direction, } | { "ask": "tournament-file", name: string, wanted: WantedFile, } | { "ask": "seating", scenario: ScenarioSource, players: number, } | { "ask": "module", files: Array<Upload>, } | { "ask": "vlog", on: Seen, file: Upload, } | { "ask": "vassal-file", on: Seen, isALog: boolean, password: string, } | { "ask": "replay", files: Array<Upload>, secrets: boolean, art: boolean, } | { "ask": "art", hashes: Array<string>, } | { "ask": "charts", game: string, } | { "ask": "chart", game: string, number: number, } | { "ask": "start" } & Start | { "ask": "lesson", scenario: string, } | { "ask": "manual", game: string, } | { "ask": "join", file: Upload, seat: string, } | { "ask": "forget", game: string, } | { "ask": "bring-back", game: string, } | { "ask": "receive", files: Array<Upload>, settle: boolean, } | { "ask": "settle", game: string, } | { "ask": "lost-seats" } | { "ask": "export" } | { "ask": "import", file: Upload, } | { "ask": "enclosure", game: string, sha256: string, } | { "ask": "check", files: Array<Upload>, } | { "ask": "evidence", game: string, } | { "ask": "inspect", exhibit: number, } | { "ask": "game", game: string, } | { "ask": "stamp", game: string, } | { "ask": "handle", on: Seen, selection: Selected, } | { "ask": "aim", on: Seen, selection: Selected, pointer: Pointer, } | { "ask": "tray", on: Seen, search: Search, } | { "ask": "step", on: Seen, step: StepRequest, } | { "ask": "undo", on: Seen, steps: number, } | { "ask": "redo", on: Seen, steps: number, } | { "ask": "deputy", on: Seen, what: DeputyRequest, } | { "ask": "deputy-file", on: Seen, } | { "ask": "send" } & SendRequest | { "ask": "story", game: string, } | { "ask": "position", game: string, at: number, view: number | null, } | { "ask": "explain", game: string, at: number, } | { "ask": "headway" } | { "ask": "cancel" };

type Banner = { mood: Mood, text: string,
/**
 * How this move stands against any time limit.
 */
time?: string | null, };

type Bids = "open" | "sealed";

type Bounds = { x: Length, y: Length, width: Length, height: Length, };

type CardOrder = { "what": "deal", from: string, count: number, to: string | null, } | { "what": "play", card: string, faceDown: boolean, to: string | null, } | { "what": "discard", card: string, faceDown: boolean, to: string | null,
/**
 * Whether it goes to the bottom.
 */
under?: boolean, } | { "what": "give", card: string, to: string, } | { "what": "show", card: string, to: string | null, } | { "what": "take", card: string, from: string | null, } | { "what": "take-at-random", from: string, to: string | null, } | { "what": "turn-up", pile: string, count: number | null, to: string | null, } | { "what": "shuffle", pile: string, with: Array<string>, cards: Array<string>, } | { "what": "unlock", cards: Array<number>, } | { "what": "refuse", cards: Array<number>, } | { "what": "allow", pile: string, count: number, };

type CardTable = {
/**
 * The hands in seat order, then the decks, then the other piles.
 */
piles: Array<PileView>,
/**
 * What is waiting on whom, in sentences.
 */
waiting: Array<string>,
/**
 * What the viewer has to unlock.
 */
requests?: Array<UnlockRequest>, };

type CardView = { number: number,
/**
 * `None` if the viewer cannot read it.
 */
name: string | null, text: string | null, isUp: boolean, };

type Carrier = "club" | "mail" | "file" | "eml" | "text" | "link";

type ChartPart = { "is": "heading", text: string, } | { "is": "text", text: string, } | { "is": "row", cells: Array<string>, } | { "is": "picture", sha256: string, };

type Checked = { verdict: string, isSound: boolean, lines: Array<string>,
/**
 * Of a published tournament.
 */
standings: Array<Placed>, ending: string | null,
/**
 * Each game's latest exhibit, its title, and how it stands.
 */
games: Array<[number, string, string]>, partings: Array<Parting>, labels: Array<string>,
/**
 * All of it, to print or forward.
 */
page: string, };

type Choice = {
/**
 * The order as it is typed.
 */
order: string,
/**
 * What it does, with the odds if it leads to a fight.
 */
about: string,
/**
 * Its price in the game's own terms, such as "2 PIPs".
 */
cost: string | null,
/**
 * The pieces that it orders, by their `data-unit` in the picture.
 */
units: Array<string>,
/**
 * Where it takes them or what it aims at, in the picture's coordinates.
 */
spot: [number, number] | null,
/**
 * How the board's menus offer it.
 */
manner?: Manner | null, };

type Clock = {
/**
 * The game turn, or 0 during set-up.
 */
turn: number,
/**
 * The bound or phase, such as "Roman bound".
 */
phase: string, };

type ClubRequest = { "what": "sync", game: string, } | { "what": "notify", address: string, } | { "what": "holiday", game: string, days: number, } | { "what": "sign-up", link: string, } | { "what": "use", link: string, } | { "what": "leave", game: string | null, };

type Decision = { "what": "note" } | { "what": "forfeit", seat: string, } | { "what": "takeback", to: number, } | { "what": "substitute" } & Substitute | { "what": "waive", seal: number, } | { "what": "pass", seat: string, round: number | null, } | { "what": "result", winner: string | null, };

type DeputyRequest = "appoint" | "end";

type Direction = { "what": "show" } | { "what": "take-entries" } | { "what": "enter", player: string, rating: number | null, } | { "what": "withdraw", player: string, } | { "what": "rekey", player: string, card: Upload, } | { "what": "closes", date: string, } | { "what": "award", game: string, winner: string | null, isDraw: boolean, isReport: boolean, why: string, } | { "what": "next", wishes: Wishes, list: Upload | null, scenario: ScenarioSource | null, } | { "what": "sign" };

type Drawing = { bounds: Bounds, font: string,
/**
 * The symbols, and then each map.
 */
ground: Array<string>, marks: Array<string>, pieces: Array<DrawnPiece>, signs: Array<string>, victory: Array<string>,
/**
 * If it has any, they have the bounds and the ground, and each piece says where it lies.
 */
windows: Array<TableWindow>, papers: Array<Paper>, };

type DrawnPiece = { unit: string, side: string, placing: Placing,
/**
 * That placing, as SVG has it.
 */
transform: string, stack: string | null, level: number, inTray: boolean,
/**
 * In hundredths.
 */
opacity: number,
/**
 * Those of its base, before it is placed.
 */
bounds: Bounds, isRound: boolean,
/**
 * The elements of its title and base, and those of the rest.
 */
base: string, face: string, lie?: Lie | null, };

type Edit<T> = T | [number, number];

type ExplainedRoll = {
/**
 * Its place in the event, from 0.
 */
place: number,
/**
 * What it was rolled for.
 */
for: string,
/**
 * The side whose luck it is.
 */
side: string,
/**
 * How many dice.
 */
count: number,
/**
 * How many sides each has.
 */
sides: number,
/**
 * Whether it is a draw from a cup, or picks a card.
 */
draw: boolean,
/**
 * `None` for a secret roll that is not yet revealed.
 */
faces: Array<number> | null,
/**
 * What hides it, if it is a secret roll.
 */
secret: Hidden | null,
/**
 * What it decided.
 */
lines: Array<Line>, };

type Explanation = {
/**
 * The `dice` event.
 */
seq: number,
/**
 * The seat that gave the proof.
 */
answerer: string,
/**
 * The first event signed since the dice before. From there to the ask, all was fixed before
 * these dice existed.
 */
committedFrom: number,
/**
 * The `seq` of the ask.
 */
ask: number,
/**
 * The ask's id, which the proof is about.
 */
askId: string,
/**
 * The seat that asked.
 */
asker: string,
/**
 * What the answerer's proof gives.
 */
beta: string,
/**
 * What the faces are hashed from.
 */
seed: string,
/**
 * Whether a takeback has since made the dice void.
 */
takenBack: boolean,
/**
 * In the order of the event.
 */
rolls: Array<ExplainedRoll>, };

type Frame = {
/**
 * What the page's next request says that it `has`.
 */
id: string | null, edits: Array<Edit<Part>>, };

type Guide = {
/**
 * What he is trying to do in the game.
 */
aim: string, step: string, text: string,
/**
 * The pieces to pick up for this step.
 */
units: Array<string>,
/**
 * An order that takes this step, for a button beside it.
 */
choice: Choice | null,
/**
 * How to read the result of a fight.
 */
reading: string, };

type Handover = Packet | { mailed: Array<Address>, } | { trouble: Trouble, };

type Headway = { what: string, done: number, parts: number, };

type Hidden = {
/**
 * The `seq` of the seal.
 */
seal: number,
/**
 * The `seq` of its reveal.
 */
revealed: number | null,
/**
 * The seal's salt.
 */
salt: string | null,
/**
 * The seed that takes the place of the event's own.
 */
seed: string | null, };

type Holds = "map" | "hand" | "piles";

type HouseRule = { name: string, ours: string, printed: string, isPrinted: boolean, };

type ImportedModule = { scenarios: Array<ImportedScenario>, secrets: Array<string>, leftOut: Array<string>, commands: Array<string>, pictures: number, };

type ImportedScenario = { title: string, pieces: number, file: Upload, };

type Inspected = Inspection | { finding: Array<string>, };

type Inspection = { title: string, result: string, credits: string, hasTable: boolean, finding: Array<string>, luck: Array<string>, views: Array<Standpoint>, files: Array<ShownFile>,
/**
 * Those of the files that are here, by their hashes.
 */
copies: { [key in string]: Upload }, log: string, };

type KeyCard = { sign: string, dice: string, seal: string, };

type KeyRequest = { "what": "make", name: string, } | { "what": "words-kept" } | { "what": "restore", backup: string, name: string, passphrase: string | null, } | { "what": "passphrase", passphrase: string, };

type Lack = { "consent": { canDoWithout: boolean, } } | { "answer": Question };

type Leave = "asked" | "usual" | "refused";

type Length = number;

type Level = "idle" | "easy" | "strong";

type Lie = {
/**
 * A window's name, or the unit of the pile that it is in.
 */
window: string, sort: Sort,
/**
 * It covers anything of its level that is lower.
 */
height: number, title: string,
/**
 * What a card says, or what else there is to know of it.
 */
text: string,
/**
 * The name of its place.
 */
place: string,
/**
 * The way that it came, as an SVG element.
 */
trail: string | null, };

type Line = {
/**
 * A plain sentence, as a player would tell it.
 */
text: string,
/**
 * The rest, for whoever asks: each piece by name, and for a roll its factors and dice.
 */
detail?: string | null,
/**
 * A player's own words, which may run over several lines.
 */
quote?: string | null,
/**
 * The pieces concerned.
 */
units?: Array<string>,
/**
 * How dice decided it, if they did.
 */
working?: Working | null,
/**
 * The heading that a player gives to all that follows, such as "Turn 3, Moslem".
 */
mark?: string | null,
/**
 * Whether it tells only of the sealing or unsealing of what another line tells plainly.
 */
routine?: boolean, };

type Listed = { name: string, title: string, scenario: string, seats: Array<ShownSeat>, seat: string, isJoining: boolean, isSolo: boolean, standing: Banner, } | { name: string, trouble: Trouble, };

type Lobby = { me: Person | null, hasPassphrase: boolean,
/**
 * Whether there is no `pbem` program behind the page.
 */
standsAlone: boolean, needsWords: boolean, backupFolder: string | null, friends: Array<Person>, mail: Account | null,
/**
 * The address of the club that new games go to.
 */
club: string | null, usesAClub: boolean,
/**
 * The title and link of each game at a club that has a seat kept for the player.
 */
invitations: Array<[string, string]>, tournaments: Array<string>, games: Array<Listed>,
/**
 * The names of those that have been put away.
 */
putAway: Array<string>, scenarios: Array<Shipped>, };

type Losses = {
/**
 * The side's name.
 */
side: string,
/**
 * The mean over every throw.
 */
expected: number,
/**
 * What this throw cost.
 */
actual: number, };

type Manner = {
/**
 * Its hot key: any of `Ctrl+`, `Alt+` and `Shift+` in that order, and then a capital, a digit,
 * a sign, or a browser's name for a key, such as `Delete`, `F5` or `ArrowUp`.
 */
key: string | null,
/**
 * Why it cannot be given now. It is then greyed.
 */
barred: string | null,
/**
 * What the player must agree to first.
 */
consent: string | null,
/**
 * What he is asked first.
 */
questions: Array<Question>, };

type Menu = { title: string, choices: Array<Choice>,
/**
 * Where they are the settings of one thing, the place of the one in force.
 */
chosen: number | null, isStanding: boolean,
/**
 * Its sub-menus, which follow its choices. An untitled one is just more of its own entries.
 */
menus: Array<Menu>, };

type Mood = "mine" | "unsent" | "waiting" | "over";

type NamedRoll = {
/**
 * As it is typed.
 */
roll: string, about: string, canRefill: boolean,
/**
 * A table's name and columns, if one of them must be chosen.
 */
columns: [string, Array<string>] | null, };

type NextStep = "send" | "sendAgain" | "undo" | "offer" | "compare" | "leaveClub" | "callTheClub" | "chooseFile" | "start" | "restoreKey" | "setUpMail";

type Opening = { title: string, scenario: ScenarioSource, system: 'swiss' | 'round-robin' | 'knockout' | 'double-elimination', rounds: number | null, days: number | null, bothSides: boolean, bids: Bids | null, drawsTo: string | null, asPrinted: Array<[string, boolean]>, players: Array<string>,
/**
 * A spreadsheet of their ratings and addresses.
 */
sheet: Upload | null, assistant: string | null, signsUp: boolean, };

type Packet = { name: string, text: string, } | { text: string, } | { link: string, };

type Paper = { title: string, paragraphs: Array<string>,
/**
 * The cells of a table, of which the first row is its heading.
 */
rows: Array<Array<string>>, };

type Part = { "drawing": Drawing } | { "ground": string } | { "window": TableWindow } | { "paper": Paper } | { "mark": string } | { "piece": DrawnPiece } | { "sign": string } | { "clock": Clock } | { "cards": CardTable } | { "pile": PileView } | { "card": CardView } | { "section": string } | { "line": string } | { "secret": SecretView };

type Parting = {
/**
 * Their places among the exhibits.
 */
exhibits: [number, number], at: number,
/**
 * For each, the first dice there that its forker could have seen.
 */
dice: [number | null, number | null],
/**
 * What `pbem compare` says.
 */
lines: Array<string>,
/**
 * Of a fork. A race has none.
 */
proof: string | null, };

type Past = { position: Position, };

type Person = { name: string, typedName: string, card: KeyCard, words: string, };

type Pieces = {
/**
 * The formation that they are part of, where the title counts on that being shown too.
 */
owner: string | null, title: string, units: Array<string>, };

type PileView = { name: string,
/**
 * The seat whose hand it is.
 */
owner: string | null, isDeck: boolean, isShuffling: boolean,
/**
 * From the top.
 */
cards: Array<CardView>, };

type Placed = { place: number, name: string, typedName: string, points: number, buchholz: number, sonnebornBerger: number, headToHead: number, withdrawn: boolean, knockedOut: boolean, rating: number | null, };

type Placing = { x: Length, y: Length,
/**
 * In degrees, clockwise from up.
 */
facing: number, percent: number, };

type Pointer = { to: [number, number],
/**
 * Where he took hold, if he is dragging.
 */
from: [number, number] | null,
/**
 * The grip that he drags by.
 */
grip: string | null,
/**
 * The piece that he points at.
 */
over: string | null,
/**
 * How many degrees to the right he has turned what he holds.
 */
twist: number,
/**
 * The window that he points into, if the table has several. `to` and `from` are then its own.
 */
window: string | null,
/**
 * Whether he points just at that window's tab, and so at any free place in it.
 */
anywhere: boolean, };

type Progress = { game: string, round: number, players: [string, string],
/**
 * Such as `1-0`.
 */
result: string | null, state: string,
/**
 * Why it has no result, though play has ended.
 */
unscored: string | null,
/**
 * The players whom it waits for, and those of them who are past their time by the log's own dates.
 */
awaited: Array<string>, late: Array<string>,
/**
 * Who has signed two versions of a turn.
 */
forkedBy: string | null,
/**
 * Whether the director has something to sign or send.
 */
isOwed: boolean,
/**
 * Whether its log is here.
 */
isHere: boolean,
/**
 * Whether its result is the director's word.
 */
isAwarded: boolean,
/**
 * Whether it is still open after its round's closing date.
 */
needsAdjudication: boolean, faster: string | null,
/**
 * Its sides and bids, any award, and the time used, as sentences.
 */
notes: Array<string>, };

type Question = {
/**
 * The word of the order whose place the answer takes, such as `TEXT`.
 */
word: string, prompt: string,
/**
 * The answer that is filled in.
 */
usual: string,
/**
 * Answers to choose from, though he may type another.
 */
options: Array<string>, mayBeEmpty: boolean, };

type Rejection = {
/**
 * Whether the player may choose to play on from the file all the same.
 */
canSettle: boolean,
/**
 * Whether it is a card that could take the place of another.
 */
canReplace: boolean,
/**
 * Whether it is a game of other people's, which he can only look at.
 */
canInspect: boolean,
/**
 * Whether it is only that a club or the home could not be reached just now.
 */
isPassing: boolean,
/**
 * Whether he can take another seat, since a rival has his.
 */
canChangeSeat: boolean, reason: string, hints: Array<string>,
/**
 * What is folded away.
 */
details?: Array<string>, next?: NextStep | null, lack?: Lack | null, };

type ScenarioSource = string | { file: Upload, pictures: Array<Upload>, };

type Search = {
/**
 * A counter must have them all.
 */
words: string, compartment: string | null,
/**
 * How many of those found have been shown already.
 */
skip: number, };

type Seating = { title: string, about: string, credits: string,
/**
 * The usual side of each player. The open table has none.
 */
sides: Array<string>, rules: Array<HouseRule>,
/**
 * Whether the computer can play it.
 */
hasBots: boolean, };

type SecretView = {
/**
 * The event from which its holders could read it.
 */
seal: number,
/**
 * What everyone sees it called.
 */
label: string,
/**
 * The seat that sealed it.
 */
by: string,
/**
 * The seats that it was sealed for.
 */
holders: Array<string>,
/**
 * The `dice` events of the rolls hidden behind it.
 */
rolled: Array<number>,
/**
 * The event from which everyone could read it.
 */
revealed: number | null,
/**
 * Each substitute that it was boxed for later: the seat, and the event.
 */
shared: Array<[string, number]>,
/**
 * The ruling that excused its reveal.
 */
waived: number | null,
/**
 * Whether no key that is still in the game can open it.
 */
lost: boolean,
/**
 * What it is, in words.
 */
text: string | null,
/**
 * Whether the viewer's own box fails to hold what was sealed.
 */
spoilt: boolean, };

type Seen = { game: string, stamp: string, };

type Selected = { units: Array<string>,
/**
 * Whether a piece brings its stack or group with it.
 */
withCompany: boolean,
/**
 * An order that takes several gestures to build up, unless the turn has kept one. It starts as
 * a secret random word, for whatever is drawn by lot.
 */
sketch: string, };

type SendRequest = { on: Seen, by: Carrier,
/**
 * Without it, the log goes again as it is.
 */
signs: boolean,
/**
 * At the open table, who has the move next.
 */
to: string | null, addresses: { [key in string]: string }, };

type Sent = { parcel: Handover | null, signed: number,
/**
 * Where the player's own run of events starts.
 */
first: number, notes: Array<string>, game: ShownGame, };

type Shipped = { name: string, title: string, };

type ShownBerth = { link: string | null,
/**
 * Whether the club has all that the player has signed.
 */
isPosted: boolean,
/**
 * The seats that do not look there for their turns.
 */
absent: Array<string>,
/**
 * Whether it would answer for the player's dice, if he chose it.
 */
canChoose: boolean, lines: Array<string>, };

type ShownChart = { title: string, parts: Array<ChartPart>,
/**
 * A PDF has no parts, and is handed over whole.
 */
file: Upload | null, };

type ShownExplanation = Explanation;

type ShownFile = { name: string, sha256: string, seq: number, by: string,
/**
 * Whether a copy with that hash is to hand.
 */
isHere: boolean, };

type ShownGame = { name: string, title: string, heading: Array<string>, credits: string, seat: string, seats: Array<ShownSeat>, hasTable: boolean, can: Abilities,
/**
 * Which of its art is not here, and how to get it.
 */
missingArt: string | null,
/**
 * Whether it was made from a VASSAL module, and what is yet to come over from there.
 */
hasModule: boolean, secretsDue: string | null, isSolo: boolean, isReferee: boolean,
/**
 * Whether the others' orders or answers all come to the player.
 */
isGathering: boolean, needsWords: boolean,
/**
 * Where the page is published.
 */
page: string | null,
/**
 * Whether a turn can go as a link. An invitation holds its scenario, which may be too long.
 */
hasLink: boolean, club: ShownBerth | null,
/**
 * Whether he owes dice that his club may have given already.
 */
awaitsClub: boolean,
/**
 * What he had typed for a turn that another overtook.
 */
setAside: Array<string>, files: Array<ShownFile>,
/**
 * Whether another version of it is kept.
 */
hasEvidence: boolean,
/**
 * Each other seat's address, or an empty one. `None` until mail is set up.
 */
mail: { [key in string]: string } | null, stamp: string, head: string, events: number, since: number, standing: Banner, views: Array<Standpoint> | null, isJoining: boolean, steps: number, redoable: number, standingOrders: Array<Choice>, position: Position, turn?: ShownTurn | null, trouble: Trouble | null,
/**
 * What to mail back, if this copy is older than one that has been sent.
 */
request: string | null,
/**
 * What the game waits for besides the move, and the slips that the player holds.
 */
waits: Array<string>,
/**
 * What he is asked to unlock, and may refuse.
 */
asked: Array<string>,
/**
 * The round for which he can give or revise his orders out of turn.
 */
roundAside: number | null, };

type ShownInvitation = { file: Upload, introduction: Array<string>, cautions: Array<string>, heading: Array<string>, seats: Array<ShownSeat>,
/**
 * The seats that the player could take.
 */
open: Array<string>,
/**
 * The seat that he had chosen, if another got it first.
 */
lost: string | null,
/**
 * The module that it needs, if its art is not here.
 */
missingArt: string | null,
/**
 * For the meaning of its terms.
 */
manual: string | null, };

type ShownLog = { summary: string,
/**
 * Each heading, with what is under it.
 */
notes: Array<[string, Array<string>]>, };

type ShownSeat = { name: string, typedName: string, side: string, title: string, words: string | null, isPlaying: boolean, hasDeputy: boolean, };

type ShownSelection = {
/**
 * Just the table, as a sketch would leave it.
 */
position: Position | null,
/**
 * The pieces selected, which may be more or fewer than he pointed at.
 */
units: Array<string>,
/**
 * What they are. With none, what there is to decide.
 */
title: string, notes: Array<string>,
/**
 * What they are made of, which is read after the orders.
 */
descriptions: Array<string>,
/**
 * In a guided opening, unless what is in hand takes no orders.
 */
guide: Guide | null,
/**
 * Whether pointing at the picture gives them an order.
 */
isLive: boolean,
/**
 * Whether a pointer's `twist` turns them.
 */
canTurn: boolean,
/**
 * The pieces that can be given an order now.
 */
ready: Array<string>,
/**
 * Other pieces to pick up in one go.
 */
picks: Array<Pieces>,
/**
 * The pieces in the same stack, to take or leave one by one.
 */
company: Array<Pieces>,
/**
 * The outline of where they can go.
 */
reach: string,
/**
 * The outline of what they can attack.
 */
targets: string,
/**
 * Handles to drag by, such as the corners of a group that may wheel: a name and a spot.
 */
grips: Array<[string, [number, number]]>, menus: Array<Menu>,
/**
 * The order that a click on it gives, if it is a button.
 */
onClick: Choice | null,
/**
 * With nothing in hand, what is always to hand: a button for each order of an untitled menu,
 * and one that opens each titled menu.
 */
toolbar: Array<Menu>,
/**
 * Orders that a player would look for and cannot give now, each with the reason.
 */
barred: Array<[string, string]>,
/**
 * The order that goes on to the player's next phase.
 */
onward: Choice | null,
/**
 * What closing the turn now would do, or leave undone, in a few sentences.
 */
onClosing: string | null, };

type ShownTournament = { name: string, title: string, terms: string,
/**
 * Who has won, once it is over.
 */
ending: string | null,
/**
 * What to say of each round, and its byes.
 */
rounds: Array<[string, Array<string>]>, signUp: string | null, standings: Array<Placed>, games: Array<Progress>, addresses: { [key in string]: string }, notes: Array<string>, };

type ShownTurn = { stage: Stage, prompt: string, lines: Array<Line>, hasSketch: boolean, canSpeak: boolean, hasMove: boolean, rolls: Array<NamedRoll>, round: number | null,
/**
 * At a table with pieces, what can be done with nothing in hand. It saves asking.
 */
overview: ShownSelection | null, };

type Sort = "counter" | "furniture" | "card" | "back" | "pile";

type Stage = "orders" | "reply" | "complete";

type Stamp = { stamp: string, head: string, };

type Standpoint = { title: string, };

type Start = { title: string, scenario: ScenarioSource,
/**
 * The player's own comes first.
 */
seats: Array<Wanted>, againstBots: boolean, level: Level,
/**
 * For each house rule that is named, whether the printed one is played instead.
 */
asPrinted: { [key in string]: boolean }, refereeRolls: boolean, days: number | null, };

type StepRequest = { "do": "order", order: string, } | { "do": "one-order", order: string, } | { "do": "sketch", order: string, } | { "do": "suggest", level: Level, } | { "do": "say", text: string, files: Array<Upload>, } | { "do": "roll", roll: string, purpose: string, secret: boolean, refill: boolean, } | { "do": "seal", label: string, text: string, holders: Array<string> | null, } | { "do": "simultaneous", text: string, } | { "do": "reveal", seal: number, } | { "do": "rule", decision: Decision, text: string, } | { "do": "pass", seat: string, text: string, } | { "do": "close-round", text: string, } | { "do": "cards", order: CardOrder, } | { "do": "resign" } | { "do": "offer", terms: Terms, } | { "do": "offer-last-turn" } | { "do": "reply", accept: boolean, };

type Substitute = {
/**
 * The seat that changes hands.
 */
seat: string,
/**
 * The key that signs for it from then on.
 */
card: KeyCard,
/**
 * The newcomer's name.
 */
display: string | null, };

type TableWindow = {
/**
 * What pieces and pointers call it.
 */
name: string, title: string, holds: Holds,
/**
 * The seats whose own it is. With none, it is everyone's.
 */
seats: Array<string> | null, bounds: Bounds,
/**
 * The width of a usual counter.
 */
unit: number,
/**
 * An SVG element.
 */
ground: string, };

type Terms = { "what": "draw" } | { "what": "end", winner: string | null, } | { "what": "takeback", to: number, } | { "what": "substitute" } & Substitute;

type Told = { seq: number, by: string, kind: string, at: string, turn: number, lines: Array<Line>, isTakenBack: boolean,
/**
 * Whether it is of one step with the event before.
 */
isSequel: boolean,
/**
 * The sides and faces of each roll.
 */
throws: Array<[number, Array<number>]>, };

type Tray = { compartments: Array<string>, counters: Array<DrawnPiece>,
/**
 * How many more were found.
 */
more: number, };

type Trouble = { reason: string, hints: Array<string>,
/**
 * What is folded away.
 */
details?: Array<string>, next?: NextStep | null, lack?: Lack | null, };

type UnlockRequest = {
/**
 * Any of them names the request. There are none if it is for the deck key.
 */
cards: Array<number>,
/**
 * "2 cards from deck to bob's hand".
 */
what: string,
/**
 * A sentence on why it is not unlocked unasked.
 */
why: string | null, leave: Leave,
/**
 * The pile and the cards a turn that the player would have to allow, to make such a draw usual.
 */
always: [string, number] | null, };

type Upload = { name: string, base64: string, };

type Wanted = { name: string, side: string, commands: string, };

type WantedFile = { "what": "owed" } | { "what": "game", game: string, } | { "what": "results" } | { "what": "site", checker: string | null, hasArt: boolean, };

type Wishes = { pairs: Array<[string, string]>, byes: Array<string>,
/**
 * Its closing date.
 */
closes: string | null, };

type Working = {
/**
 * The rolls' places in their `dice` event: two for an opposed roll.
 */
rolls: Array<number>,
/**
 * The table and column consulted, such as "Melee, 3-1".
 */
table: string,
/**
 * Each factor and modifier, with its reason.
 */
modifiers: Array<[string, number]>,
/**
 * What the table gave.
 */
result: string,
/**
 * The chance of this result before the roll: so many throws out of so many.
 */
odds: [number, number] | null,
/**
 * For each side that could lose pieces by it.
 */
losses: Array<Losses>, };
