// Handing a signed turn to the player, for him to pass on.

import { toast, troubleBox } from "./forms.js";
import { box, button, dialog, download, element, paragraph } from "./viewer/dom.js";

/**
 * @typedef {object} Errand
 * @property {string} others Whom it is for.
 * @property {string[]} notes What the sender should know.
 * @property {File[] | null} shared If it is for the share sheet, the files that go with it.
 * @property {boolean} [isReadyMail]
 */

/** @param {Handover} parcel @param {Errand} errand */
export function handOver(parcel, errand) {
  if ("trouble" in parcel)
    dialog(
      "Your turn is ready, but has not gone",
      paragraph("Send lets you try again, or download it instead."),
      troubleBox({ ...parcel.trouble, next: "send" }),
    );
  else if ("name" in parcel && errand.shared) share(parcel, errand.shared, errand);
  else if ("name" in parcel) save(parcel, errand);
  else if ("text" in parcel) showText("Your turn as text", parcel.text, errand);
  else if ("link" in parcel) showText("Your turn as a link", parcel.link, errand);
  else tell(`Mailed to ${parcel.mailed.join(", ")}.`, errand);
}

/** @param {string} news @param {Errand} errand */
function tell(news, errand) {
  if (errand.notes.length) dialog("One thing more", paragraph(news), warnings(errand));
  else toast(news);
}

/** @param {Errand} errand */
function warnings({ notes }) {
  return notes.map((note) => paragraph(note, "warning"));
}

/** @param {{ name: string, text: string }} parcel @param {Errand} errand */
function save({ name, text }, errand) {
  download(name, text);
  tell(
    `${name} is in your downloads. ${errand.isReadyMail ? "Open it in your mail program, and send it" : "Attach it to a mail"} to ${errand.others}.`,
    errand,
  );
}

/**
 * @param {{ name: string, text: string }} parcel
 * @param {File[]} attached
 * @param {Errand} errand
 */
async function share(parcel, attached, errand) {
  // Share sheets take only a few kinds of file.
  const turn = new File([parcel.text], `${parcel.name}.txt`, { type: "text/plain" });
  const takesAll =
    attached.length === errand.notes.length && navigator.canShare({ files: [turn, ...attached] });
  try {
    await navigator.share({
      title: `[pbem] ${parcel.name}`,
      files: takesAll ? [turn, ...attached] : [turn],
    });
    tell(`Shared, for ${errand.others}.`, takesAll ? { ...errand, notes: [] } : errand);
  } catch {
    // He closed the sheet, or the browser wants a fresh tap.
    const again = (/** @type {() => unknown} */ way) => () => {
      shown.close();
      way();
    };
    const ways = [
      button(
        "Share",
        again(() => share(parcel, attached, errand)),
        { className: "primary" },
      ),
      button(
        "Download the file",
        again(() => save(parcel, errand)),
      ),
    ];
    const shown = dialog(
      "Your turn is ready, but has not gone",
      paragraph("You can also do this later, with Send again."),
      box("actions", ways),
    );
  }
}

/** @param {string} title @param {string} text @param {Errand} errand */
export function showText(title, text, errand) {
  const block = element("textarea", {
    rows: 8,
    readOnly: true,
    value: text,
    ariaLabel: title,
    className: "block",
  });
  const write = async () =>
    navigator.clipboard.writeText(text).then(() => (copy.textContent = "Copied"));
  const byHand = () => {
    block.select();
    copy.textContent = "Copy the selected text";
  };
  const copy = button("Copy", () => write().catch(byHand), { className: "primary" });
  dialog(
    title,
    paragraph(`Copy this, and paste all of it into a mail or a message to ${errand.others}.`),
    warnings(errand),
    block,
    box("actions", copy),
  ).classList.add("outgoing");
  write().catch(() => {});
}
