// A position comes as a list of parts, and each list as the changes to the one before.

/** @template Item @param {Item[]} before @param {Edit<Item>[]} edits @returns {Item[]} */
export function edited(before, edits) {
  // Over thousands of items, `flatMap` is many times slower.
  const after = [];
  for (const edit of edits) {
    if (!Array.isArray(edit)) after.push(edit);
    else for (let at = edit[0]; at < edit[0] + edit[1]; at += 1) after.push(before[at]);
  }
  return after;
}

/** Other positions share the parts, so it changes none of them. @param {Part[]} parts */
export function positionOf(parts) {
  /** @type {Position} */
  const position = { drawing: null, clock: null, sections: [], secrets: [], cards: null };
  for (const part of parts) {
    const { drawing, cards, sections, secrets } = position;
    if ("piece" in part) drawing?.pieces.push(part.piece);
    else if ("drawing" in part) position.drawing = structuredClone(part.drawing);
    else if ("ground" in part) drawing?.ground.push(part.ground);
    else if ("window" in part) drawing?.windows.push(part.window);
    else if ("paper" in part) drawing?.papers.push(part.paper);
    else if ("mark" in part) drawing?.marks.push(part.mark);
    else if ("sign" in part) drawing?.signs.push(part.sign);
    else if ("clock" in part) position.clock = part.clock;
    else if ("cards" in part) position.cards = structuredClone(part.cards);
    else if ("pile" in part) cards?.piles.push(structuredClone(part.pile));
    else if ("card" in part) cards?.piles.at(-1)?.cards.push(part.card);
    else if ("section" in part) sections.push({ title: part.section, lines: [] });
    else if ("line" in part) sections.at(-1)?.lines.push(part.line);
    else secrets.push(part.secret);
  }
  return position;
}
