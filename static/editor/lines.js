import { currentMarker, find, findAll, onClick, placeAt } from "../video/common.js";
import { refuse } from "./messages.js";

const spanOf = (field) => ({ start: Number(field.dataset.line), end: Number(field.dataset.end) });

/**
 * The lines of recognised speech follow the player. frame.js saves what is typed in them.
 * @param {import("../video/store.js").Store} store
 * @param {import("../video/player.js").Player} player
 */
export function createLines(store, player) {
  const markCurrent = currentMarker();
  const readLines = () => findAll("[data-line]").map((field) => ({ field, ...spanOf(field) }));
  let lines = readLines();

  function follow() {
    const { moment } = store.state;
    const line = lines[placeAt(lines, moment)];
    markCurrent(line?.start <= moment && moment < line.end ? line.field : undefined);
  }

  store.watch(["moment"], follow);
  addEventListener("redrawn", () => {
    lines = readLines();
    markCurrent(undefined); // Drawing may have taken the mark away.
    follow();
  });
  onClick("#lines", ({ target }) => {
    if (target.matches("[data-plays]")) player.play(spanOf(target.nextElementSibling));
  });
  find("#lines").addEventListener("keydown", (event) => {
    const field = event.target;
    if (!field.dataset.line || event.isComposing) return;
    if (!["Enter", "Escape"].includes(event.key)) return;
    event.preventDefault();
    if (event.key === "Escape") field.value = field.defaultValue;
    if (event.ctrlKey || event.metaKey) player.play(spanOf(field));
    // Leaving the field saves it, and lets the single keys act again.
    else field.previousElementSibling.focus();
  });

  return {
    /** Go to the line that is being said, or was said last. */
    correctCurrent() {
      if (!lines.length) return refuse("This video has no recognised speech.");
      player.pause();
      lines[placeAt(lines, store.state.moment ?? 0)].field.focus();
    },
  };
}
