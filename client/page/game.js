// One game's page: whose move it is, the viewer, and the turn being made.

import { Refusal, ask, fileOf } from "./api.js";
import { missingArt } from "./arrivals.js";
import { showBanner } from "./banner.js";
import { offerCharts } from "./charts.js";
import { clubPanel } from "./club.js";
import { handleCard } from "./dealing.js";
import { deputyPanel } from "./deputy.js";
import { fileList } from "./files.js";
import { choice, complain, keepingFocus, showPage, troubleBox } from "./forms.js";
import { Handling } from "./handling.js";
import { showHelp } from "./help.js";
import { evidencePanel } from "./inspection.js";
import { particulars } from "./joining.js";
import { learnTerms } from "./manual.js";
import { comment, offerOrResign } from "./offers.js";
import { openTableTools } from "./open-table.js";
import { keepingPlace, ordersPanel, standingPanel } from "./orders.js";
import { refereeTools } from "./referee.js";
import { Review } from "./review.js";
import { Selection } from "./selection.js";
import { tablePanel } from "./table-panel.js";
import { TrayPanel } from "./tray.js";
import { vassalButton } from "./vassal.js";
import { box, button, details, element, fill, paragraph, scrollTo } from "./viewer/dom.js";
import { learnNames, nameOf } from "./viewer/names.js";
import { lineButton, markName } from "./viewer/story.js";
import { Viewer, isTyping } from "./viewer/viewer.js";
import { waitingPanel } from "./waiting.js";

/** There the story is out of sight while the table is played on. */
const SMALL_SCREEN = "(max-width: 900px), (max-height: 500px)";

/** What the player had typed for a turn that another overtook. @param {ShownGame} game */
function setAside({ setAside: words }) {
  return (
    words.length > 0 &&
    box(
      "orders set-aside",
      element("h3", {}, "Not sent, since the game moved on"),
      words.map((line) => paragraph(line)),
    )
  );
}

export class GamePage {
  banner = box("banner");
  me = element("span", { className: "clock me" });
  /** What each row of the unsent turn was written from. @type {string[]} */
  draftLines = [];
  standingOrders = box("text standing");
  players = box("text");
  files = box("text");
  level = Object.assign(
    choice([
      ["strong", "Suggest like an expert"],
      ["easy", "Suggest like a beginner"],
    ]),
    {
      ariaLabel: "How well Suggest plays",
      title: "How well Suggest plays",
    },
  );
  /** The head of the log whose story the viewer has. */
  toldTo = "";
  /** Whether a change is on its way, so that no other may start. */
  isBusy = false;
  /** How many steps each Undo took back, so that one Redo mends an "Undo all". @type {number[]} */
  undone = [];

  /** @param {ShownGame} game */
  constructor(game) {
    this.game = game;
    this.viewer = new Viewer(new Review(() => this.game), game.hasTable);
    this.viewer.onError = complain;
    this.viewer.onShow = () => this.refresh();
    this.handling = game.can.moveAnything ? new Handling(this) : null;
    this.selection = this.handling ?? new Selection(this);
    this.tray = this.handling && new TrayPanel(this, this.handling);
    if (this.tray) this.viewer.tabs.children[0].after(this.viewer.addTab("Tray", this.tray.root));
    if (game.can.setStandingOrders) this.viewer.addTab("Standing orders", this.standingOrders);
    this.viewer.addTab("Players", this.players);
    this.filesTab = this.viewer.addTab("Files", this.files);
  }

  /** @param {boolean} playsBack */
  async open(playsBack) {
    const { title } = this.game;
    const help = this.viewer.hasTable && button("Help", () => showHelp(this.game.can.moveAnything));
    const bar = element(
      "header",
      { className: "bar" },
      element("a", { href: "#" }, "\u2039 My games"),
      element("h1", {}, title),
      this.viewer.clock,
      box("gap"),
      this.me,
      vassalButton(this),
      help,
    );
    showPage(bar, this.banner, this.viewer.root);
    learnTerms(await ask("manual", { game: this.game.name }), this.banner);
    await this.show(this.game, playsBack ? this.game.since : null);
    await this.findCharts();
  }

  /** @param {boolean} playsBack */
  async reload(playsBack) {
    const [game, seen] = [await ask("game", { game: this.game.name }), this.game.events];
    await this.show(game, playsBack ? Math.min(seen, game.since) : null);
    await this.findCharts();
  }

  async findCharts() {
    if (this.handling) await offerCharts(this.game.name, this.viewer.table.windows);
  }

  /** Notices a turn that `pbem watch` took in, or a change made in another window. */
  async watch() {
    if (this.isBusy) return;
    const { name, stamp, head } = this.game;
    const present = await ask("stamp", { game: name }).catch(() => null);
    if (present && present.stamp !== stamp && !this.isBusy && stamp === this.game.stamp) {
      await this.reload(present.head !== head).catch(complain);
    }
  }

  /** @param {ShownGame} game @param {number | null} [playFrom] The event to play back from. */
  async show(game, playFrom = null) {
    const { viewer } = this;
    this.game = game;
    learnNames(game.seats);
    const side = game.seats.find(({ name }) => name === game.seat)?.side;
    this.me.textContent = `You are ${nameOf(game.seat)}${side === game.seat ? "" : ` (${side})`}`;
    viewer.onlooker = { seat: game.seat, onCard: (card, pile) => handleCard(this, card, pile) };
    if (!game.redoable) this.undone = [];
    document.title = `${game.standing.mood === "mine" ? "Your move: " : ""}${game.title}`;
    fill(
      this.players,
      game.seats.map(({ title }) => element("p", {}, element("strong", {}, title))),
      details(particulars(game.heading, game.seats)),
      clubPanel(game, () => this.reload(false)),
      deputyPanel(this),
      game.hasEvidence && !game.isReferee && evidencePanel(game.name),
      paragraph(game.credits, "quiet"),
    );
    fill(
      this.files,
      fileList(game.files, (file) => this.copyOf(file)),
    );
    this.filesTab.hidden = !game.files.length;
    const { tray } = this;
    if (tray) viewer.undrawn.set(tray.root, () => tray.show());
    this.showDraft();
    viewer.last = game.events - 1;
    const isNewLog = this.toldTo !== game.head;
    if (isNewLog) viewer.offerViews(game.views ?? []);
    const playsBack = playFrom !== null && playFrom < game.events && viewer.hasTable;
    await this.selection.reset();
    if (!playsBack) await viewer.goTo(viewer.last);
    if (isNewLog) await this.fetchStory();
    if (playsBack) viewer.play(playFrom);
  }

  async fetchStory() {
    const { name, head, since, events: count } = this.game;
    const events = await ask("story", { game: name });
    this.toldTo = head;
    this.viewer.tell(events.slice(0, count), since);
    this.refresh();
  }

  /** @param {ShownFile} file */
  async copyOf({ sha256 }) {
    return fileOf(await ask("enclosure", { game: this.game.name, sha256 }));
  }

  get seen() {
    return { game: this.game.name, stamp: this.game.stamp };
  }

  /** Whether the table shows the present, so that orders can be given on it. */
  get isPresent() {
    return this.viewer.at === this.viewer.last && !this.viewer.isPlaying;
  }

  /**
   * Makes one change at a time. After a refusal the page catches up, in case it was behind.
   * @template {Change} What
   * @template Result
   * @param {What} what
   * @param {Without<Details<What>, "on">} details
   * @param {(answer: Answers[What]) => Promise<Result>} then
   */
  async change(what, details, then) {
    if (this.isBusy)
      throw new Refusal({
        reason: "your last change was still on its way, so this one was not made",
        hints: ["Try again."],
      });
    this.isBusy = true;
    document.body.ariaBusy = "true";
    try {
      return await then(await this.askOnSeen(what, details));
    } catch (error) {
      this.isBusy = false;
      await this.watch();
      throw error;
    } finally {
      this.isBusy = false;
      document.body.ariaBusy = "false";
    }
  }

  /**
   * While everyone is joining, the others' joins change nothing that the player has decided.
   * @template {Change} What
   * @param {What} what
   * @param {Without<Details<What>, "on">} details
   * @returns {Promise<Answers[What]>}
   */
  async askOnSeen(what, details, seen = this.game) {
    try {
      const on = { game: seen.name, stamp: seen.stamp };
      // The type checker cannot see that this puts back just what `Without` took out.
      return await ask(what, .../** @type {any} */ ([{ on, ...details }]));
    } catch (error) {
      const present = seen.isJoining && (await ask("game", { game: seen.name }));
      const isSameJoin =
        present && present.isJoining && present.seat === seen.seat && present.steps === seen.steps;
      if (!isSameJoin || present.stamp === seen.stamp) throw error;
      return this.askOnSeen(what, details, present);
    }
  }

  /** Adds to the unsent turn. @param {StepRequest} step */
  step(step) {
    return this.change("step", { step }, async (game) => {
      const before = this.game.turn?.lines.length ?? 0;
      await this.show(game);
      const added = game.turn?.lines.slice(before).filter(({ routine }) => !routine) ?? [];
      // He knows what he has played, and a card's picture would hide the map.
      if (this.handling && matchMedia(SMALL_SCREEN).matches)
        this.viewer.announce(added.map((line) => ({ ...line, units: [] })));
    });
  }

  /** @param {number} steps */
  async undo(steps) {
    if (this.isBusy || !this.game.steps) return;
    await this.change("undo", { steps }, (game) => {
      this.undone.push(steps);
      return this.show(game);
    }).catch(complain);
  }

  async redo() {
    if (this.isBusy || !this.game.redoable) return;
    await this.change("redo", { steps: this.undone.pop() ?? 1 }, (game) => this.show(game)).catch(
      complain,
    );
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    if (isTyping(event)) return;
    const [key, isCommand] = [event.key.toLowerCase(), event.ctrlKey || event.metaKey];
    const isUndoing = isCommand && (key === "z" || key === "y");
    if (!isUndoing && this.handling?.takesKey(event)) return;
    if (key === "escape") this.selection.cancel();
    if (key === "r" && !isCommand) this.selection.turn(event.shiftKey ? -15 : 15);
    if (key === "z" && isCommand && !event.shiftKey) this.undo(1);
    else if ((key === "z" || key === "y") && isCommand) this.redo();
    this.viewer.press(event);
  }

  /** Redraws all that depends on the turn, the selection, or the event shown. */
  refresh() {
    keepingFocus(() => this.redraw());
  }

  redraw() {
    const { game, viewer, isPresent } = this;
    keepingPlace(viewer.controls, () =>
      fill(
        viewer.controls,
        game.trouble && troubleBox(game.trouble),
        game.hasEvidence && game.isReferee && evidencePanel(game.name),
        setAside(game),
        game.missingArt && missingArt(game.missingArt),
        game.secretsDue && box("missing-art", paragraph(game.secretsDue)),
        isPresent && waitingPanel(this),
        isPresent && this.turnPanel(),
      ),
    );
    showBanner(this);
    fill(this.standingOrders, standingPanel(this));
    if (isPresent && !this.selection.held)
      scrollTo(this.viewer.draft.lastElementChild ?? viewer.story.root.querySelector(".shown"));
    this.selection.draw();
  }

  showDraft() {
    const lines = this.game.turn?.lines.filter(({ routine }) => !routine) ?? [];
    const { table } = this.viewer;
    const told = (/** @type {Line} */ line) => {
      const show = () => {
        table.bring(line.units ?? []);
        table.ring("told", line.units ?? []);
      };
      return element("p", { className: line.mark ? "turn-mark" : "" }, lineButton(line, show));
    };
    this.viewer.draftedMark = markName(lines.findLast(({ mark }) => mark)?.mark ?? "");
    // A long turn is not written out again for each order.
    const before = this.draftLines;
    this.draftLines = lines.map((line) => JSON.stringify(line));
    const kept = before.every((line, at) => line === this.draftLines[at]) ? before.length : 0;
    if (!kept)
      fill(this.viewer.draft, lines.length > 0 && element("h3", {}, "Your turn, not yet sent"));
    this.viewer.draft.append(...lines.slice(kept).map(told));
  }

  ordersOrTools() {
    if (this.handling) return tablePanel(this, this.handling);
    return this.game.hasTable ? ordersPanel(this) : openTableTools(this);
  }

  /** The tools come first and are greyed, not dropped, so that no order moves them. */
  turnPanel() {
    const { turn, steps, can, isReferee } = this.game;
    if (!turn) return [];
    if (isReferee && turn.stage === "complete") return refereeTools(this);
    const step = (/** @type {StepRequest} */ taken) => this.step(taken).catch(complain);
    const isDeciding = turn.stage === "orders";
    const reply = turn.stage === "reply" && [
      button("Accept", () => step({ do: "reply", accept: true }), { className: "primary" }),
      button("Decline", () => step({ do: "reply", accept: false })),
    ];
    const tools = box(
      "actions tools",
      button("Comment", () => comment(this), { disabled: !turn.canSpeak }),
      can.suggest &&
        button(
          "Suggest",
          () => step({ do: "suggest", level: /** @type {Level} */ (this.level.value) }),
          {
            disabled: !isDeciding,
            title: "The computer proposes the rest of your turn. Undo takes it back.",
          },
        ),
      can.suggest && this.level,
      button("Undo all", () => this.undo(steps), { disabled: !steps }),
      button("Offer or resign", () => offerOrResign(this).catch(complain), {
        disabled: !turn.hasMove || turn.stage === "reply",
      }),
    );
    return [
      tools,
      isReferee && refereeTools(this),
      reply && box("orders", box("chips", reply)),
      isDeciding && this.ordersOrTools(),
    ];
  }
}
