// The band across the top: whose move it is, and what to do next.

import { arrivalButtons } from "./arrivals.js";
import { isClubDown, leaveClubButton } from "./club.js";
import { complain } from "./forms.js";
import { gapButtons } from "./gaps.js";
import { guideStep } from "./guide.js";
import { leaveButton } from "./leaving.js";
import { send, sendAgain } from "./sending.js";
import { box, button, element, fill, paragraph } from "./viewer/dom.js";

/** @import { GamePage } from "./game.js" */

/** @param {GamePage} page */
export function showBanner(page) {
  const mood = moodOf(page.game);
  const isLookingBack = !page.isPresent && mood !== "over";
  page.banner.className = `banner ${isLookingBack ? "past" : mood}`;
  fill(page.banner, isLookingBack ? pastBanner(page) : presentBanner(page));
}

/** A referee has a turn to send as soon as he drafts a ruling. @param {ShownGame} game */
function moodOf({ standing, steps, turn }) {
  return steps && turn ? "mine" : standing.mood;
}

/** @param {GamePage} page */
function pastBanner(page) {
  const { viewer } = page;
  const label = viewer.isPlaying ? "Skip to the present" : "Back to the present";
  return [
    element("strong", {}, viewer.isPlaying ? "What happened" : "Looking back"),
    paragraph(
      viewer.isPlaying
        ? "The turn is being played back, step by step."
        : "This is an earlier position.",
    ),
    button(label, () => viewer.goTo(Infinity), { className: "primary" }),
  ];
}

/** @param {GamePage} page */
function presentBanner(page) {
  const { game, viewer } = page;
  const [mood, { text, time }] = [moodOf(game), game.standing];
  const hasNews =
    game.hasTable && game.since > 0 && game.since < game.events && page.toldTo === game.head;
  const again = !game.isSolo && button("Send again", () => sendAgain(page));
  const early =
    game.isGathering &&
    !!game.turn?.lines.length &&
    button("Send", () => send(page), { title: "Passes on what has come so far" });
  const { title: prompt, onward } = page.selection.overview ?? {
    title: game.turn?.prompt,
    onward: null,
  };
  const step = mood === "mine" ? guideStep(page) : null;
  const isBarred = page.selection.overview?.barred.some(([order]) => order === "Send");
  const buttons = {
    mine: () => [
      step ? step.button : hasNews && button("Replay their turn", () => viewer.play(game.since)),
      onward &&
        !step?.button &&
        button(
          onward.about,
          () => page.step({ do: "order", order: onward.order }).catch(complain),
          { className: "primary onward once" },
        ),
      button("Undo", () => page.undo(1), { disabled: !game.steps, title: "Ctrl+Z" }),
      button("Redo", () => page.redo(), { disabled: !game.redoable, title: "Ctrl+Y" }),
      button("Send", () => send(page), {
        className: onward || step?.button ? "send" : "primary send",
        disabled: isBarred || !game.turn || game.turn.stage === "reply",
      }),
    ],
    unsent: () => [button("Send", () => send(page), { className: "primary" })],
    waiting: () => [
      ...(gapButtons(game, () => page.reload(false)) ?? [early || again]),
      ...arrivalButtons(game.mail !== null),
    ],
    over: () => [again, button("Save the game as a file", () => sendAgain(page, "file"))],
  };
  const withdraw = game.isJoining && leaveButton(game, () => (location.hash = ""));
  const unsent =
    game.events === 1
      ? "The game begins once the others have joined."
      : "You have nothing to decide, but the others cannot go on until you press Send.";
  const opening =
    game.isJoining && page.handling && "If your side sets up or moves first, do that now.";
  const advice = {
    mine: step?.words ?? (opening ? `${opening} Then press Send.` : prompt),
    unsent,
    waiting:
      game.club?.absent.length === 0
        ? "The reply will appear here by itself."
        : "When the reply comes, open its link, or bring its file or text here.",
    over: "",
  };
  const isDown = game.club && isClubDown && mood !== "over";
  if (game.awaitsClub)
    advice.waiting = `It may have rolled them already. ${game.club ? "They will appear when it answers." : "Open the game's link at that club."}`;
  else if (isDown)
    advice.waiting = "The others can mail you their turns: bring each file or text here.";
  const note = isDown ? "The club is down." : time;
  const leave =
    (game.awaitsClub || (isDown && mood === "waiting")) &&
    leaveClubButton(game.name, () => page.reload(false));
  return [
    element("strong", { role: "status" }, text),
    element("p", {}, advice[mood], note && element("span", { className: "time" }, note)),
    box("actions", withdraw, leave, buttons[mood]()),
  ];
}
