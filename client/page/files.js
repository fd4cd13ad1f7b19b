// The files that turns attach.

import { complain } from "./forms.js";
import { box, button, details, download, element, paragraph } from "./viewer/dom.js";
import { nameOf } from "./viewer/names.js";

/** @param {ShownFile[]} files @param {(file: ShownFile) => Promise<File>} copyOf */
export function fileList(files, copyOf) {
  return files.map((file) => {
    const save = () => copyOf(file).then((copy) => download(copy.name, copy), complain);
    const state = file.isHere
      ? "This is the very file that was sent."
      : "The file that was sent is not here. Ask for it, and drop it on this page.";
    return box(
      "secret",
      element("strong", {}, file.name),
      paragraph(`Attached by ${nameOf(file.by)} in event ${file.seq}. ${state}`, "quiet"),
      file.isHere && button("Download", save),
      details(paragraph(`Its SHA-256 hash is ${file.sha256}.`, "quiet")),
    );
  });
}
