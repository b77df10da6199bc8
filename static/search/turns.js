// One order for words and pictures, whose scores cannot be compared.

/**
 * Lines that surely answer take turns with the pictures, so that neither crowds the other out.
 * The doubtful lines follow. If the pictures answer only some of the words, they wait for every
 * line that has them all.
 * @param {import("./search.js").Group[]} groups Best first.
 * @param {(groups: import("./search.js").Group[]) => Generator<import("./listing.js").Entry>} entriesOf
 */
export function* amongPictures(groups, entriesOf) {
  const pictures = groups.filter(({ kind }) => kind === "seen");
  if (!pictures.length) return yield* entriesOf(groups);
  const lines = groups.filter(({ kind }) => kind !== "seen");
  const leads = (group) => (pictures[0].whole ? group.sure : group.whole);
  const waiting = entriesOf(pictures);
  for (const entry of entriesOf(lines.filter(leads))) {
    yield entry;
    const picture = pictures[0].whole && waiting.next().value;
    if (picture) yield picture;
  }
  yield* waiting;
  yield* entriesOf(lines.filter((group) => !leads(group)));
}
