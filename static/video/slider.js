import { clamp, fill, find, onClick, placeOf } from "./common.js";

const SOFTENING = 4; // Keeps the first few counts from taking most of the travel.

/**
 * The slider, which counts pictures. Its scale is logarithmic, so that 5 to 20 gets about as much
 * travel as 500 to 2,000, with enough steps that every count has one. Keys move by count instead.
 * @param {import("./store.js").Store} store
 */
export function createSlider(store) {
  const { state } = store;
  const input = find("#level");
  const number = new Intl.NumberFormat(document.documentElement.lang).format;
  const count = () => state.film.total - state.level;
  let steps; // Where on the slider each count lies, from one picture up.

  function countAt(step) {
    const below = placeOf(steps, Number, step);
    return below + (steps[below + 1] - step < step - steps[below] ? 2 : 1);
  }

  function showCount(wanted) {
    const { total } = state.film;
    store.update({ level: total - clamp(wanted, 1, total), opened: [], fitted: false });
  }

  store.watch(["film"], ({ film: { total, defaultLevel } }) => {
    steps = Array.from({ length: total }, (_, less) =>
      Math.round((total + SOFTENING) * Math.log(1 + less / (1 + SOFTENING))));
    input.max = steps.at(-1);
    find("#levels").hidden = total === 1;
    find("#levels").style.setProperty("--default", steps.at(-1 - defaultLevel) / input.max || 0);
  });
  store.watch(["film", "level", "opened"], ({ film }) => {
    if (countAt(input.valueAsNumber) !== count()) input.value = steps[count() - 1];
    const counts = { count: number(film.shown(state).length), total: number(film.total) };
    find("#shown").textContent = input.ariaValueText = fill(film.words.shown, counts);
    // A button that was really disabled would drop the focus.
    find("#fewer")?.setAttribute("aria-disabled", count() === 1);
    find("#more")?.setAttribute("aria-disabled", count() === film.total);
  });

  input.addEventListener("input", () => {
    const wanted = countAt(input.valueAsNumber);
    store.update({ sliding: true });
    if (wanted !== count()) showCount(wanted);
  });
  input.addEventListener("change", () => store.update({ sliding: false }));
  input.addEventListener("keydown", (event) => {
    const leap = Math.ceil(count() / 4);
    const change = {
      ArrowLeft: -1, ArrowDown: -1, PageDown: -leap, ArrowRight: 1, ArrowUp: 1, PageUp: leap,
    }[event.key];
    if (!change || event.altKey || event.metaKey) return;
    event.preventDefault();
    showCount(count() + change);
  });
  // One picture more among hundreds would not be seen.
  const stride = () => Math.max(Math.floor(count() / 10), 1);
  onClick("#fewer", () => showCount(count() - stride()));
  onClick("#more", () => showCount(count() + stride()));
  onClick("#default-level", () => showCount(state.film.total - state.film.defaultLevel));
}
