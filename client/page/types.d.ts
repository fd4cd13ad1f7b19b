// The page's own types. Those of what it asks the program, and is told, are in requests.d.ts.

type Ask = keyof Answers;

/** `Omit`, for each member of a union. */
type Without<Each, Name extends PropertyKey> = Each extends unknown ? Omit<Each, Name> : never;

/** What a request has besides its name. */
type Details<What extends Ask> = Without<Extract<Asked, { ask: What }>, "ask">;

/** The requests that change the game that the page shows. */
type Change = "step" | "undo" | "redo" | "deputy" | "send" | "vlog" | "vassal-file";

/** What `viewer/parts.js` makes of a list of parts. */
interface Position {
  /** The open table has none. */
  drawing: Drawing | null;
  clock: Clock | null;
  sections: Section[];
  secrets: SecretView[];
  cards: CardTable | null;
}

interface Section {
  title: string;
  lines: string[];
}

type Spot = [number, number];

/** Where a viewer gets what it shows: the board's server, or the data in an archived page. */
interface Source {
  position(at: number, view: number | null): Promise<Position>;
  explain(at: number): Promise<Explanation>;
}

/** What is done with the pointer on the table, other than looking round. */
interface Gestures {
  /** Whether a drag that starts here moves pieces and not the table. */
  grabs(touch: Touched): boolean;
  click(touch: Touched, adding: boolean): void;
  hover(touch: Touched | null): void;
  lift(from: Touched): void;
  drag(from: Touched, to: Touched): void;
  drop(from: Touched, to: Touched): void;
  lasso(units: string[]): void;
  cancel(): void;
  /** A right click or a long press, where those open a menu. */
  menu?(touch: Touched): void;
  /** The end of any press, even one that is broken off. */
  letGo?(): void;
}
interface Touched {
  spot: Spot;
  unit: string | null;
  /** What is fixed to the map there. */
  furniture: string | null;
  /** At a table of windows: a map, its tab, a hand or the piles. */
  window: string | null;
  isOnMap: boolean;
  isOnTab: boolean;
  isInSpread: boolean;
  grip: string | null;
  client: Spot;
  isFinger: boolean;
}
