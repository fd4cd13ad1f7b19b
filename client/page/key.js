// The player's key. A page that `pbem` serves sees only its fingerprint.

import { Refusal, ask, fileOf } from "./api.js";
import { checkbox, complain, field, formDialog, input } from "./forms.js";
import { box, button, dialog, download, element, paragraph } from "./viewer/dom.js";

/** @param {Lobby} home @param {() => unknown} refresh */
export function keyCard(home, refresh) {
  const restore = button("Restore a key", () => restoreKey(refresh, home.standsAlone));
  if (!home.me) {
    const about = paragraph("A key signs your turns. Yours is made with your first game.", "quiet");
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
  const friends = home.friends.map(({ name, words }) =>
    element("p", {}, element("strong", {}, `${name}: `), words),
  );
  return box(
    "card",
    element("h2", {}, "My key"),
    paragraph(`The fingerprint of ${home.me.name}'s key, to read over the phone:`, "quiet"),
    paragraph(home.me.words, "words"),
    home.needsWords &&
      paragraph("Back it up now: it is all that can bring your seats back.", "warning"),
    box(
      "actions",
      button("Back up my key", () =>
        home.standsAlone ? keepWords(refresh).catch(complain) : backUp(home),
      ),
      button("Download my card", () => downloadCard().catch(complain), {
        title: "Your public keys, for a friend or a tournament",
      }),
      button(home.hasPassphrase ? "Change the passphrase" : "Set a passphrase", () =>
        setPassphrase(refresh),
      ),
      restore,
    ),
    friends.length
      ? [element("h3", {}, "Friends' cards"), ...friends]
      : paragraph(
          "Drop a friend's card here, and games that you start keep his seat for his key.",
          "quiet",
        ),
  );
}

async function downloadCard() {
  const card = fileOf(await ask("key-card"));
  download(card.name, card);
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
    "These are your key. A browser may clear its storage at any time, and then only they bring your seats back. Anyone who has them can play as you and read your secrets.";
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

/** @param {() => unknown} refresh */
export function restoreKey(refresh, standsAlone = false) {
  const [name, backup] = [
    input(),
    element("textarea", { rows: 4, required: true, spellcheck: false, autocapitalize: "none" }),
  ];
  const help = "Afterwards, drop each game's latest log on this page. It may be one that you sent.";
  formDialog(
    "Restore a key",
    [
      field("Your name", name),
      field(standsAlone ? "The 24 words" : "The 24 words, or the path of their file", backup, help),
    ],
    {
      Restore: () =>
        ask("key", { what: "restore", backup: backup.value, name: name.value }).then(refresh),
    },
  );
}

/** @param {() => unknown} refresh */
function setPassphrase(refresh) {
  const save = (/** @type {string} */ passphrase) =>
    ask("key", { what: "passphrase", passphrase }).then(refresh);
  choosePassphrase(
    "Passphrase",
    "Leave both empty to have none, if the key is safe here without one.",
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
    field("New passphrase", first, "Your 24 words restore the key without it."),
    field("The same again", second),
  ];
  return formDialog(title, fields, {
    Save: () => {
      if (first.value !== second.value)
        throw new Refusal({ reason: "the two are not the same", hints: [] });
      return save(first.value);
    },
  });
}
