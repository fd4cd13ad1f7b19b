// The game in words: what happened, and how things stand.

import { box, button, element, fill, paragraph, scrollTo, withoutOverrides } from "./dom.js";
import { diceOf } from "./rolls.js";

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
   */
  tell(events, newFrom, opened) {
    this.events = events;
    this.rows.clear();
    const starts = turnStarts(events);
    const sections = starts.map((from, place) =>
      this.section(events.slice(from, starts[place + 1]), newFrom),
    );
    this.turns = sections.map(({ open }, place) => ({ from: starts[place], open }));
    fill(
      this.root,
      sections.map(({ node }) => node),
    );
    const withNews = this.turns.filter((_, place) => (starts[place + 1] ?? 0) > newFrom).length + 1;
    this.turns.slice(-Math.max(opened, Math.min(withNews, 3))).forEach((turn) => turn.open());
  }

  /** @param {Told[]} events @param {number} newFrom */
  section(events, newFrom) {
    const node = element("details", {}, element("summary", {}, turnName(events[0].turn)));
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
    if (!event.lines.length) return [];
    const sentence = (/** @type {Line} */ line) => {
      if (event.kind === "dice" && line.working) {
        return button([diceOf(line, event), ...wordsOf(line)], () => this.onRoll(event, line), {
          className: "line roll",
          title: "Explain this roll",
        });
      }
      const detail = line.detail
        ? element("small", { className: "detail", hidden: true }, line.detail)
        : null;
      const show = () => {
        detail?.toggleAttribute("hidden");
        this.onLine(event, line);
      };
      return button([...wordsOf(line), detail], show, { className: "line" });
    };
    const number = element(
      "span",
      { className: "number", title: `Signed by ${event.by}, dated ${event.at}` },
      String(event.seq),
    );
    const row = box(
      isNew ? "event new" : "event",
      number,
      box(
        "lines",
        event.isTakenBack && element("small", { className: "warning" }, "Taken back"),
        event.lines.map(sentence),
      ),
    );
    row.classList.toggle("void", event.isTakenBack);
    this.rows.set(event.seq, row);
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

/** The first event of each turn. @param {Told[]} events */
export function turnStarts(events) {
  return events
    .filter((event, seq) => event.turn !== events[seq - 1]?.turn)
    .map((event) => event.seq);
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
    ...shared.map(([seat, at]) => `by a substitute for ${seat} from event ${at}`),
    fateOf(secret),
  ].join("; ");
  return box(
    "secret",
    element("strong", {}, label),
    text !== null && element("q", {}, text),
    paragraph(
      `Sealed by ${by}. Readable by ${holders.join(", ")} from event ${seal}; ${others}.`,
      "quiet",
    ),
    spoilt &&
      paragraph(
        `Your box does not hold what was sealed. Its reveal will show a foul by ${by}.`,
        "warning",
      ),
  );
}
