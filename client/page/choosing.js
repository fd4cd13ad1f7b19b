// The program's menus as pop-ups and buttons, and what an entry asks before it is given.

import { troubleOf } from "./api.js";
import { complain, field, formDialog, input, sentence, toast } from "./forms.js";
import { button, capital, element, option, paragraph } from "./viewer/dom.js";
import { menuButton } from "./viewer/menu.js";

/** @import { GamePage } from "./game.js" */
/** @import { MenuLine } from "./viewer/menu.js" */

/** @typedef {(choice: Choice) => unknown} Give */

/** @param {Menu[]} menus @param {Give} give @returns {MenuLine[]} */
export function linesOf(menus, give) {
  return menus.flatMap(({ title, choices, chosen, menus: inner }, at) => {
    /** @type {MenuLine[]} */
    const own = choices.map((choice, place) => ({
      label: wordsOn(choice),
      key: choice.manner?.key,
      barred: choice.manner?.barred && sentence(choice.manner.barred),
      isChosen: chosen === null ? undefined : place === chosen,
      run: () => place === chosen || give(choice),
    }));
    const lines = [...own, ...linesOf(inner, give)];
    if (!lines.length) return [];
    if (title) return [{ label: title, entries: lines }];
    return at ? ["rule", ...lines] : lines;
  });
}

/** Dots say that it will ask something first. @param {Choice} choice */
function wordsOn({ about, manner }) {
  return capital(about) + (manner?.questions.length ? "\u2026" : "");
}

/** A button for each untitled menu's choices, and one for each titled menu. @param {Menu[]} menus @param {Give} give @returns {HTMLElement[]} */
export function buttonsOf(menus, give) {
  return menus.flatMap((menu) => {
    if (!menu.title)
      return [...menu.choices.map((it) => choiceButton(it, give)), ...buttonsOf(menu.menus, give)];
    const lines = linesOf([{ ...menu, title: "" }], give);
    return lines.length ? [menuButton(menu.title, () => lines)] : [];
  });
}

/** @param {Choice} choice @param {Give} give */
function choiceButton(choice, give) {
  const { key, barred } = choice.manner ?? {};
  return button(wordsOn(choice), () => give(choice), {
    className: "once",
    title: barred ? sentence(barred) : (key ?? ""),
    ariaDisabled: barred ? "true" : null,
  });
}

/**
 * Adds a choice to the turn, once the player has answered its questions and given his consent.
 * @param {GamePage} page
 * @param {Choice} choice
 * @param {() => unknown} [then]
 */
export function giveChoice(page, { order, about, manner }, then = () => {}) {
  const { barred, consent, questions = [] } = manner ?? {};
  if (barred) return toast(sentence(barred));
  if (!consent && !questions.length) return giveOrder(page, order).then(then, complain);
  const asked = questions.map(answerField);
  const add = async () => {
    const answered = order
      .split(" ")
      .map((word) => asked.find((it) => it.word === word)?.answer.value ?? word);
    await page.step({ do: "one-order", order: answered.join(" ") });
    then();
  };
  const fields = [consent && paragraph(consent, "warning report"), asked.map(({ node }) => node)];
  formDialog(capital(about), fields, { "Add to my turn": add });
  asked[0]?.answer.select();
}

/**
 * Adds orders to the turn. A module may first want an answer, or leave to tell a secret.
 * @param {GamePage} page
 * @param {string} typed With semicolons between the orders.
 * @param {string} [more] What the player has added to each.
 * @returns {Promise<unknown>}
 */
export async function giveOrder(page, typed, more = "") {
  const orders = typed.split(";").map((it) => it + more);
  try {
    return await page.step({
      do: orders.length > 1 ? "order" : "one-order",
      order: orders.join(";"),
    });
  } catch (error) {
    const { reason, lack } = troubleOf(error);
    if (!lack) throw error;
    const added = await askFor(lack, reason);
    return added && giveOrder(page, typed, more + added);
  }
}

/** Gives the words to add, or none if he thinks better of it. @param {Lack} lack @param {string} reason @returns {Promise<string>} */
function askFor(lack, reason) {
  return new Promise((resolve) => {
    const add = (/** @type {string} */ words) => () => resolve(words);
    const asked = "answer" in lack && answerField(lack.answer);
    const byHand = "consent" in lack && lack.consent.canDoWithout;
    const shown = asked
      ? formDialog("The module asks", [asked.node], {
          "Add to my turn": () => add(` = ${asked.answer.value}`)(),
        })
      : formDialog("This would tell a secret", [paragraph(sentence(reason), "report")], {
          "Let them see it": add(" --agree"),
          ...(byHand ? { "Just move it": add(" by hand") } : {}),
        });
    shown.addEventListener("close", () => resolve(""));
    if (asked) asked.answer.select();
  });
}

/** @param {Question} question */
function answerField({ word, prompt, usual, options, mayBeEmpty }) {
  const answer = input({ value: usual, required: !mayBeEmpty });
  const node = field(prompt, answer);
  const offered = options.map((it) => option(it));
  node.append(element("datalist", { id: `answers-${word}` }, offered));
  if (options.length) answer.setAttribute("list", `answers-${word}`);
  return { word, answer, node };
}
