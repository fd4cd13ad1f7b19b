// Generated from the Rust types of the same names, by client/src/api/types.rs.

type Account = { address: Address, needsPassword: boolean, };

type Address = string;

type Aim = { choice: Choice,
/**
 * Where the pieces would stand, or what they would attack.
 */
outline: string, is_attack: boolean,
/**
 * Whether the order is not to be given yet, but kept as the turn's sketch.
 */
is_sketch: boolean,
/**
 * What the player is likely to want in hand next.
 */
next: Array<string>, };

type Answer = { refused: Trouble, } | Record<symbol, never> | { isLocked: boolean, } | Lobby | { name: string, text: string, } | { words: Array<string>, } | Upload | Inspection | { finding: Array<string>, } | { path: string, } | Account | null | { advice: string, } | ShownTournament | Seating | ImportedModule | { art: { [key in string]: string }, } | { game: string, } | { kept: string | null, } | Arrivals | ShownGame | { stamp: string, head: string, } | ShownHand | Aim | { parcel: Handover | null, signed: number,
/**
 * Where the player's own run of events starts.
 */
first: number, notes: Array<string>, game: ShownGame, } | { events: Array<Told>, } | Position | Explanation;

type Arrivals = { arrivals: Array<Arrived>, invitations: Array<Invitation>,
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
askedFor: Array<string>, notes: Array<string>, failures: Array<Rejection>, };

type Arrived = { game: string, title: string, isFresh: boolean, };

type Banner = { mood: Mood, text: string,
/**
 * How this move stands against any time limit.
 */
time?: string | null, };

type Bounds = { x: Length, y: Length, width: Length, height: Length, };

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
name: string | null, text: string | null, is_up: boolean, };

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
spot: [number, number] | null, };

type Clock = {
/**
 * The game turn, or 0 during set-up.
 */
turn: number,
/**
 * The bound or phase, such as "Roman bound".
 */
phase: string, };

type Drawing = { bounds: Bounds, font: string,
/**
 * The symbols, and then each map.
 */
ground: Array<string>, marks: Array<string>, pieces: Array<DrawnPiece>, signs: Array<string>, victory: Array<string>, };

type DrawnPiece = { unit: string, side: string, placing: Placing,
/**
 * That placing, as SVG has it.
 */
transform: string, stack: string | null, level: number, inTray: boolean, opacity: number,
/**
 * Those of its base, before it is placed.
 */
bounds: Bounds, isRound: boolean,
/**
 * The elements of its title and base, and those of the rest.
 */
base: string, face: string, };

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
committed_from: number,
/**
 * The `seq` of the ask.
 */
ask: number,
/**
 * The ask's id, which the proof is about.
 */
ask_id: string,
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
taken_back: boolean,
/**
 * In the order of the event.
 */
rolls: Array<ExplainedRoll>, };

type Handover = Packet | { mailed: Array<Address>, } | { trouble: Trouble, };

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

type HouseRule = { name: string, ours: string, printed: string, is_printed: boolean, };

type ImportedModule = { scenarios: Array<ImportedScenario>, secrets: Array<string>, leftOut: Array<string>, pictures: number, };

type ImportedScenario = { title: string, pieces: number, file: Upload, };

type Inspection = { title: string, result: string, credits: string, isOpenTable: boolean, hasPieces: boolean, finding: Array<string>, luck: Array<string>, views: Array<Standpoint>, files: Array<ShownFile>,
/**
 * Those of the files that are here, by their hashes.
 */
copies: { [key in string]: Upload }, log: string, };

type Invitation = { file: Upload, heading: Array<string>, seats: Array<ShownSeat>,
/**
 * The seats that the player could take.
 */
open: Array<string>,
/**
 * The seat that he had chosen, if another got it first.
 */
lost: string | null, };

type KeyCard = { sign: string, dice: string, seal: string, };

type Leave = "asked" | "usual" | "refused";

type Length = number;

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
working?: Working | null, };

type Listed = { name: string, title: string, scenario: string, seats: Array<ShownSeat>, seat: string, isJoining: boolean, standing: Banner, } | { name: string, trouble: Trouble, };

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
invitations: Array<[string, string]>, tournaments: Array<string>, games: Array<Listed>, scenarios: Array<Shipped>, };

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

type Menu = { title: string, choices: Array<Choice>,
/**
 * Where they are the settings of one thing, the place of the one in force.
 */
chosen: number | null, is_standing: boolean, };

type Mood = "mine" | "unsent" | "waiting" | "over";

type Packet = { name: string, text: string, } | { text: string, } | { link: string, };

type Person = { name: string, card: KeyCard, words: string, };

type Pieces = { title: string, units: Array<string>, };

type PileView = { name: string,
/**
 * The seat whose hand it is.
 */
owner: string | null, is_deck: boolean, is_shuffling: boolean,
/**
 * From the top.
 */
cards: Array<CardView>, };

type Placed = {
/**
 * Players who are level on everything share it.
 */
place: number, name: string, points: number,
/**
 * The sum of his opponents' points.
 */
buchholz: number,
/**
 * The points of those whom he beat, and half of those with whom he drew.
 */
sonneborn_berger: number,
/**
 * His points against those who are level with him on the three before.
 */
head_to_head: number, withdrawn: boolean, };

type Placing = { x: Length, y: Length,
/**
 * In degrees, clockwise from up.
 */
facing: number, percent: number, };

type Position = {
/**
 * The open table has none.
 */
drawing: Drawing | null, clock: Clock | null, sections: Array<Section>, secrets: Array<SecretView>, cards: CardTable | null, };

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
forked_by: string | null,
/**
 * Whether the director has something to sign or send.
 */
is_owed: boolean, };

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
canChangeSeat: boolean, reason: string, hints: Array<string>, };

type Seating = { title: string, about: string, credits: string,
/**
 * The usual side of each player. The open table has none.
 */
sides: Array<string>, rules: Array<HouseRule>,
/**
 * Whether the computer can play it.
 */
has_bots: boolean, };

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

type Section = {
/**
 * Its heading.
 */
title: string,
/**
 * Its text, in wording that may change.
 */
lines: Array<string>, };

type Shipped = { name: string, title: string, };

type ShownFile = { name: string, sha256: string, seq: number, by: string,
/**
 * Whether a copy with that hash is to hand.
 */
isHere: boolean, };

type ShownGame = { name: string, title: string, heading: Array<string>, credits: string, seat: string, seats: Array<ShownSeat>, isOpenTable: boolean,
/**
 * Whether, with no rules enforced, there is a board all the same.
 */
hasPieces: boolean,
/**
 * Which of its art is not here, and how to get it.
 */
missingArt: string | null, isSolo: boolean, isReferee: boolean, needsWords: boolean,
/**
 * Whether a turn can go as a link.
 */
hasLink: boolean, club: ShownPost | null,
/**
 * Whether he owes dice that his club may have given already.
 */
awaitsClub: boolean,
/**
 * What he had typed for a turn that another overtook.
 */
setAside: Array<string>, files: Array<ShownFile>,
/**
 * Each other seat's address, or an empty one. `None` until mail is set up.
 */
mail: { [key in string]: string } | null, stamp: string, head: string, events: number, since: number, standing: Banner, views: Array<Standpoint> | null, isJoining: boolean, steps: number, redoable: number, standingOrders: Array<Choice>, position: Position, turn?: ShownTurn | null, trouble: Trouble | null,
/**
 * What to mail back, if this copy is older than one that has been sent.
 */
request: string | null, format: number,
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

type ShownHand = { drawing: Drawing | null,
/**
 * The pieces in hand, which may be more or fewer than he pointed at.
 */
units: Array<string>,
/**
 * What they are. With an empty hand, what there is to decide.
 */
title: string, notes: Array<string>,
/**
 * Whether pointing at the picture gives them an order.
 */
is_live: boolean,
/**
 * Whether a pointer's `twist` turns them.
 */
can_turn: boolean,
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
on_closing: string | null, };

type ShownPost = { link: string | null,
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

type ShownSeat = { name: string, side: string, title: string, words: string | null, isPlaying: boolean, hasDeputy: boolean, };

type ShownTournament = { name: string, title: string, round: number, signUp: string | null, standings: Array<Placed>, games: Array<Progress>, byes: Array<string>, notes: Array<string>, };

type ShownTurn = { stage: Stage, prompt: string, lines: Array<Line>, hasSketch: boolean, canSpeak: boolean, hasMove: boolean, rolls: Array<Choice> | null, round: number | null, };

type Stage = "orders" | "reply" | "complete";

type Standpoint = { title: string, };

type Told = { seq: number, by: string, kind: string, at: string, turn: number, lines: Array<Line>, isTakenBack: boolean,
/**
 * The sides and faces of each roll.
 */
throws: Array<[number, Array<number>]>, };

type Trouble = { reason: string, hints: Array<string>, };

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
