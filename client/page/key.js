// The player's key. A page that `pbem` serves sees only its fingerprint.

import { Refusal, ask, downloadFile } from "./api.js";
import { checkbox, complain, field, formDialog, input, toast } from "./forms.js";
import { box, button, details, dialog, download, element, paragraph } from "./viewer/dom.js";

const WHAT_A_KEY_IS = "Your key is a secret that proves that your turns are yours.";

/** @param {Lobby} home @param {() => unknown} refresh */
export function keyCard(home, refresh) {
  const restore = button("Use my 24 words", () => restoreKey(refresh));
  if (!home.me) {
    const about = paragraph(`${WHAT_A_KEY_IS} It is made when you first play a person.`, "quiet");
    return box(
      "card",
      element("h2", {}, "My key"),
      about,
      box(
        "actions",
        button("Make it now", () => makeKey(refresh)),
        restore,
      ),
    );
  }
  return box(
    "card",
    element("h2", {}, "My key"),
    paragraph(`${WHAT_A_KEY_IS} Its backup is 24 words.`, "quiet"),
    home.needsWords &&
      paragraph(
        "Back it up now: nothing else lets you play on if this browser forgets it.",
        "warning",
      ),
    box(
      "actions",
      button("Back up my key", () =>
        home.standsAlone ? keepWords(refresh).catch(complain) : backUp(home),
      ),
      button(home.hasPassphrase ? "Change the passphrase" : "Set a passphrase", () =>
        setPassphrase(refresh),
      ),
      restore,
    ),
  );
}

/** @param {Lobby} home */
export function friendsCard({ me, friends }) {
  if (!me && !friends.length) return null;
  const about =
    "A calling card is a small file with no secret in it. Send yours to a friend or a tournament's director, and drop a friend's on this page: games then keep each seat for its player.";
  const checkWords = (/** @type {Person} */ { typedName, words }) =>
    element(
      "p",
      {},
      element("strong", {}, `${typedName}: `),
      element("span", { className: "words" }, words),
    );
  return box(
    "card",
    element("h2", {}, "Friends"),
    paragraph(about, "quiet"),
    friends.length > 0 &&
      paragraph(`You have those of ${friends.map((it) => it.typedName).join(", ")}.`),
    me &&
      box(
        "actions",
        button("Save my calling card", () => ask("key-card").then(downloadFile).catch(complain)),
      ),
    details(
      paragraph("To be sure whose a card is, compare its check words by phone.", "quiet"),
      [...(me ? [me] : []), ...friends].map(checkWords),
    ),
  );
}

/** @param {() => unknown} refresh */
function makeKey(refresh) {
  const name = input({ required: true });
  formDialog("Make my key", [field("Your name", name)], {
    Make: () => ask("key", { what: "make", name: name.value }).then(refresh),
  });
}

/** @param {Lobby} home */
function backUp(home) {
  const folder = input({ required: true, value: home.backupFolder ?? "" });
  const about =
    "Lose your key, and you lose your seats. The backup is a small text file of 24 words, which is written straight to your disk and never passes through the browser.";
  formDialog(
    "Back up my key",
    [paragraph(about), field("Folder", folder, "A memory stick is a good place.")],
    {
      "Write the backup": async () => {
        const path = await ask("back-up", { folder: folder.value });
        const advice =
          "Print it or copy the words onto paper, and keep them away from this computer. Anyone who has them can play as you and read your secrets.";
        dialog("Your key is backed up", element("code", {}, path), paragraph(advice));
      },
    },
  );
}

/** Shows the key's words, on a page that stands alone. @param {() => unknown} then */
export async function keepWords(then) {
  const words = await ask("key-words");
  const about =
    "These words are your key: a secret that proves that your turns are yours. If this browser forgets your games, or you change phone or computer, only they let you play on. Write them down and show nobody, since whoever has them can play as you.";
  const save = button("Save them as a file", () =>
    download("pbem-key-words.txt", words.map((word, place) => `${place + 1}. ${word}\n`).join("")),
  );
  const kept = checkbox("I have them on paper, or somewhere else that is safe");
  kept.control.required = true;
  formDialog(
    "Keep your 24 words",
    [
      paragraph(about),
      element(
        "ol",
        { className: "key-words" },
        words.map((word) => element("li", {}, word)),
      ),
      save,
      kept.node,
    ],
    {
      "Go on": () => ask("key", { what: "words-kept" }).then(then),
    },
  );
}

/** @param {() => unknown} refresh @param {string} [saved] The text of a file of the words, or of a key. */
export function restoreKey(refresh, saved = "") {
  const [name, passphrase] = [input(), input({ type: "password", required: true })];
  const backup = element("textarea", {
    rows: 4,
    required: true,
    spellcheck: false,
    autocapitalize: "none",
    value: saved,
  });
  const about = saved
    ? "This file holds a key: the secret that proves that a player's turns are his. Use it only if it is your own."
    : "You were given 24 words to keep when you first played a person. They prove that your games are yours.";
  const fields = [
    paragraph(about),
    field("Your name", name),
    !saved && field("The 24 words", backup, "Type them in order, or drop their file on this page."),
    saved.startsWith("-----BEGIN AGE") && field("Its passphrase", passphrase),
  ];
  formDialog("Play on here", fields, {
    Restore: async () => {
      await ask("key", {
        what: "restore",
        backup: backup.value,
        name: name.value,
        passphrase: passphrase.value,
      });
      await refresh();
      toast("Now open each game's last mail here. It may be one that you sent.");
    },
  });
}

/** @param {() => unknown} refresh */
function setPassphrase(refresh) {
  const save = (/** @type {string} */ passphrase) =>
    ask("key", { what: "passphrase", passphrase }).then(refresh);
  choosePassphrase(
    "Passphrase",
    "A passphrase is a password of a few words, without which nobody at this computer can play as you. Leave both empty to have none. Your 24 words work without it.",
    save,
  );
}

/** @param {string} title @param {string} about @param {(passphrase: string) => unknown} save */
export function choosePassphrase(title, about, save, required = false) {
  const [first, second] = [0, 1].map(() =>
    input({ type: "password", autocomplete: "new-password", required }),
  );
  const fields = [
    paragraph(about),
    field("New passphrase", first),
    field("The same again", second),
  ];
  return formDialog(title, fields, {
    Save: () => {
      if (first.value !== second.value)
        throw new Refusal({ reason: "the two are not the same", hints: ["Type them again."] });
      return save(first.value);
    },
  });
}
