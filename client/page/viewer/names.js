// The names of the players in the game or tournament that is open, as they typed them.

/** @type {Map<string, string>} */
let typedNames = new Map();

/** @param {{ name: string, typedName: string }[]} seats */
export function learnNames(seats) {
  typedNames = new Map(seats.map(({ name, typedName }) => [name, typedName]));
}

/** @param {string} seat */
export function nameOf(seat) {
  return typedNames.get(seat) ?? seat;
}

/** "Ann, Ben and Cy". @param {string[]} seats */
export function namesOf(seats) {
  return new Intl.ListFormat("en-GB").format(seats.map(nameOf));
}
