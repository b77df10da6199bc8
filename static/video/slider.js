import { clamp, fill, find, onClick, onSliderKeys } from "./common.js";

const SOFTENING = 5; // Keeps the first few counts from taking most of the travel.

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
  const scale = () => state.film.total + SOFTENING;
  const stepOf = (count) => Math.round(scale() * Math.log1p((count - 1) / SOFTENING));
  const countAt = (step) => Math.round(SOFTENING * Math.expm1(step / scale())) + 1;

  function showCount(wanted) {
    const { total } = state.film;
    store.update({ level: total - clamp(wanted, 1, total), opened: [], fitted: false });
  }

  store.watch(["film"], ({ film: { total, defaultLevel } }) => {
    input.max = stepOf(total);
    find("#levels").hidden = total === 1;
    find("#levels").style.setProperty("--default", stepOf(total - defaultLevel) / input.max || 0);
  });
  store.watch(["film", "level", "opened"], ({ film }) => {
    if (countAt(input.valueAsNumber) !== count()) input.value = stepOf(count());
    const counts = { count: number(film.shown(state).length), total: number(film.total) };
    find("#shown").textContent = input.ariaValueText = fill(film.words.shown, counts);
    // A button that was really disabled would drop the focus.
    find("#fewer")?.setAttribute("aria-disabled", count() === 1);
    find("#more")?.setAttribute("aria-disabled", count() === film.total);
  });

  input.addEventListener("input", () => {
    const wanted = countAt(input.valueAsNumber);
    if (wanted !== count()) showCount(wanted);
    store.update({ sliding: true });
  });
  // A drag that ends where it began is no change.
  input.onchange = input.onblur = () => store.update({ sliding: false });
  onSliderKeys(input, 1, () => Math.ceil(count() / 4), (change) => showCount(count() + change));
  // One picture more among hundreds would not be seen.
  const stride = () => Math.max(Math.floor(count() / 10), 1);
  onClick("#fewer", () => showCount(count() - stride()));
  onClick("#more", () => showCount(count() + stride()));
  onClick("#default-level", () => showCount(state.film.total - state.film.defaultLevel));
}
