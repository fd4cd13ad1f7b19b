// Hides the games that lack any of the words searched for.

/** Case and accents make no difference. @param {string} text */
function plain(text) {
  return text
    .normalize("NFD")
    .replace(/\p{Diacritic}/gu, "")
    .toLowerCase();
}

const search = /** @type {HTMLInputElement} */ (document.querySelector("input"));
const tally = /** @type {HTMLElement} */ (document.querySelector("[role=status]"));
const games = [...document.querySelectorAll("tbody tr")].map((row) => ({
  row: /** @type {HTMLElement} */ (row),
  text: plain([...row.children].map((cell) => cell.textContent).join(" ")),
}));

search.oninput = () => {
  const words = plain(search.value).split(/\s+/);
  for (const { row, text } of games) row.hidden = !words.every((word) => text.includes(word));
  tally.textContent = `${games.filter(({ row }) => !row.hidden).length} of ${games.length}`;
};

export {};
