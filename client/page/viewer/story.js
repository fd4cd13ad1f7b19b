// The game in words: what happened, and how things stand.

import { box, button, element, fill, paragraph, scrollTo, withoutOverrides } from "./dom.js";
import { nameOf, namesOf } from "./names.js";
import { diceOf } from "./rolls.js";

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "long", timeStyle: "short" });

export class Story {
  root = box("story");
  /** @type {Told[]} */
  events = [];
  /** @type {Map<number, HTMLElement>} */
  rows = new Map();
  /**
   * Each turn is written out only once it is opened.
   * @type {{ from: number, open: () => void }[]}
   */
  turns = [];
  /** @type {ReturnType<typeof headingsOf>} */
  headings = [];

  /**
   * @param {(event: Told, line: Line) => void} onLine
   * @param {(event: Told, line: Line) => void} onRoll
   */
  constructor(onLine, onRoll) {
    this.onLine = onLine;
    this.onRoll = onRoll;
  }

  /**
   * @param {Told[]} events
   * @param {number} newFrom The first event that is news to the reader.
   * @param {number} opened How many turns to open.
   * @param {boolean} hasOwnTurns Whether the players, and not the program, count the game's turns.
   */
  tell(events, newFrom, opened, hasOwnTurns) {
    this.events = events;
    this.rows.clear();
    this.headings = headingsOf(events, hasOwnTurns);
    const starts = this.headings.map(({ from }) => from);
    const sections = this.headings.map(({ from, title }, place) =>
      this.section(title, events.slice(from, starts[place + 1]), newFrom),
    );
    this.turns = sections.map(({ open }, place) => ({ from: starts[place], open }));
    fill(
      this.root,
      sections.map(({ node }) => node),
    );
    const withNews = this.turns.filter((_, place) => (starts[place + 1] ?? 0) > newFrom).length + 1;
    this.turns.slice(-Math.max(opened, Math.min(withNews, 3))).forEach((turn) => turn.open());
  }

  /** All the events of the order that this one is part of. @param {number} at */
  stepAround(at) {
    let [from, to] = [at, at + 1];
    while (this.events[from]?.isSequel) from -= 1;
    while (this.events[to]?.isSequel) to += 1;
    return { from, last: to - 1, events: this.events.slice(from, to) };
  }

  /** @param {string} title @param {Told[]} events @param {number} newFrom */
  section(title, events, newFrom) {
    const node = element("details", {}, element("summary", {}, title));
    const write = () => {
      if (node.childElementCount === 1)
        node.append(...events.flatMap((event) => this.row(event, event.seq >= newFrom)));
    };
    node.ontoggle = write;
    const open = () => {
      node.open = true;
      write();
    };
    return { node, open };
  }

  /** @param {Told} event @param {boolean} isNew */
  row(event, isNew) {
    if (event.isSequel) return [];
    const step = this.stepAround(event.seq).events;
    const lines = step.flatMap((it) => it.lines);
    if (!lines.length) return [];
    const sentence = (/** @type {Line} */ line) => {
      if (event.kind === "dice" && line.working) {
        return button([diceOf(line, event), ...wordsOf(line)], () => this.onRoll(event, line), {
          className: "line roll",
          title: "Explain this roll",
        });
      }
      return lineButton(line, () => this.onLine(event, line));
    };
    const number = element(
      "span",
      {
        className: "number",
        // A game that was played in VASSAL has no times.
        title: `Event ${event.seq}: ${nameOf(event.by)}${event.at && `, ${WHEN.format(new Date(event.at))}`}`,
      },
      String(event.seq),
    );
    const row = box(
      isNew ? "event new" : "event",
      number,
      box(
        "lines",
        event.isTakenBack && element("small", { className: "warning" }, "Taken back"),
        lines.filter(({ routine }) => !routine).map(sentence),
        routineOf(lines),
      ),
    );
    row.classList.toggle("void", event.isTakenBack);
    for (const { seq } of step) this.rows.set(seq, row);
    return [row];
  }

  /** Marks the event that the table shows. @param {number} at */
  point(at) {
    this.turns.findLast((turn) => turn.from <= at)?.open();
    this.root.querySelector(".shown")?.classList.remove("shown");
    const told = this.events.findLast((event) => event.seq <= at && event.lines.length);
    const row = this.rows.get(told?.seq ?? 0);
    row?.classList.add("shown");
    scrollTo(row);
  }
}

/**
 * A player's own words are set off, so that they cannot pass for the engine's.
 * @param {Line} line
 */
export function wordsOf(line) {
  return [
    line.text,
    line.quote ? element("q", { dir: "auto" }, new Text(withoutOverrides(line.quote))) : null,
  ];
}

/** A click shows its detail. @param {Line} line @param {() => unknown} [onclick] */
export function lineButton(line, onclick) {
  const detail = line.detail
    ? element("small", { className: "detail", hidden: true }, line.detail)
    : null;
  const show = () => {
    if (detail) shown.ariaExpanded = String(!detail.toggleAttribute("hidden"));
    onclick?.();
  };
  const shown = button([...wordsOf(line), detail], show, {
    className: "line",
    ariaExpanded: detail && "false",
  });
  return shown;
}

/** The lines about blocks' seals and the like, folded away. @param {Line[]} lines */
function routineOf(lines) {
  const routine = lines.filter((line) => line.routine);
  if (!routine.length) return null;
  const unfold = () =>
    folded.replaceWith(box("routine", ...routine.map((it) => element("p", {}, wordsOf(it)))));
  const folded = button("Details", unfold, { className: "line routine", ariaExpanded: "false" });
  return folded;
}

/**
 * Where each turn starts: at the players' own marks, if they have made any.
 * @param {Told[]} events
 * @param {boolean} hasOwnTurns
 */
function headingsOf(events, hasOwnTurns) {
  const marks = events.flatMap(({ seq, lines, isTakenBack }) => {
    const mark = !isTakenBack && lines.findLast((line) => line.mark)?.mark;
    return mark ? [{ from: seq, title: markName(mark), isMark: true }] : [];
  });
  const turns = events
    .slice(0, marks[0]?.from)
    .filter((event, seq) => event.turn !== events[seq - 1]?.turn)
    .map(({ seq, turn }) => ({ from: seq, title: turnName(turn), isMark: false }));
  // Beside the game's own turns, a count of the players' would mislead.
  return marks.length || (hasOwnTurns && turns.length)
    ? [{ ...turns[0], title: "The start" }, ...marks]
    : turns;
}

/** A module's turn counter may give just a number. @param {string} mark */
export function markName(mark) {
  return /^\d+$/.test(mark) ? `Turn ${mark}` : mark;
}

/** @param {number} turn */
export function turnName(turn) {
  return turn ? `Turn ${turn}` : "Setting up";
}

/** @param {Section[]} sections */
export function sectionsOf(sections) {
  return sections.map(({ title, lines }) =>
    element(
      "section",
      {},
      element("h3", {}, title),
      lines.map((line) => paragraph(line)),
    ),
  );
}

/** @param {SecretView} secret */
function fateOf({ revealed, waived, lost }) {
  if (revealed !== null) return `by everyone from event ${revealed}`;
  if (waived !== null) return `waived in event ${waived}, and never revealed`;
  return lost ? "lost, since no key left in the game can open it" : "still sealed to all others";
}

/** @param {SecretView} secret */
export function secretOf(secret) {
  const { label, by, holders, seal, shared, text, spoilt } = secret;
  const others = [
    ...shared.map(([seat, at]) => `by a substitute for ${nameOf(seat)} from event ${at}`),
    fateOf(secret),
  ].join("; ");
  return box(
    "secret",
    // A piece that has changed in secret has a secret for each time.
    element("strong", {}, label.replace(/^(p\d+)\/(\d+)$/, "Secret $2 about the piece called $1")),
    text !== null && element("q", {}, text),
    paragraph(
      `Sealed by ${nameOf(by)}. Readable by ${namesOf(holders)} from event ${seal}; ${others}.`,
      "quiet",
    ),
    spoilt &&
      paragraph(
        `Your copy is not what was sealed. Revealing it will show a foul by ${nameOf(by)}.`,
        "warning",
      ),
  );
}
