// The files that turns attach.

import { complain } from "./forms.js";
import { box, button, download, element, paragraph } from "./viewer/dom.js";

/** @param {ShownFile[]} files @param {(file: ShownFile) => Promise<File>} copyOf */
export function fileList(files, copyOf) {
  return files.map((file) => {
    const save = () => copyOf(file).then((copy) => download(copy.name, copy), complain);
    const state = file.isHere
      ? "This copy has the hash that was signed."
      : "No copy with the hash that was signed is here.";
    return box(
      "secret",
      element("strong", {}, file.name),
      paragraph(`Attached by ${file.by} in event ${file.seq}. ${state}`, "quiet"),
      file.isHere && button("Download", save),
    );
  });
}
