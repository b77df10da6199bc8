import { clamp, fill, find, placeOf } from "./common.js";

/**
 * The slider, which counts pictures. Its scale is logarithmic, so that 5 to 20 gets about as much
 * travel as 500 to 2,000, with enough steps that every count has one. Keys move by count instead.
 */
export function createSlider(data, total, { onSlide, onSettle }) {
  const input = find("#level");
  const SOFTENING = 4; // Keeps the first few counts from taking most of the travel.
  const scale = total + SOFTENING;
  const stepOf = (count) => Math.round(scale * Math.log((count + SOFTENING) / (1 + SOFTENING)));
  const steps = Array.from({ length: total }, (_, less) => stepOf(less + 1));
  const defaultCount = total - data.defaultLevel;
  const number = new Intl.NumberFormat(document.documentElement.lang).format;
  let shown;

  function countAt(step) {
    const below = placeOf(steps, Number, step);
    return below + (steps[below + 1] - step < step - steps[below] ? 2 : 1);
  }

  /** `count` is the level's. Opened groups can make the number on the page `listed` larger. */
  function show(count, listed) {
    shown = count;
    if (countAt(input.valueAsNumber) !== count) input.value = stepOf(count);
    const text = fill(data.words.shown, { count: number(listed), total: number(total) });
    find("#shown").textContent = input.ariaValueText = text;
  }

  input.max = stepOf(total);
  find("#levels").hidden = total === 1;
  find("#levels").style.setProperty("--default", stepOf(defaultCount) / stepOf(total) || 0);
  input.addEventListener("input", () => {
    const count = countAt(input.valueAsNumber);
    if (count !== shown) onSlide(count);
  });
  input.addEventListener("keydown", (event) => {
    const leap = Math.ceil(shown / 4);
    const change = {
      ArrowLeft: -1, ArrowDown: -1, PageDown: -leap, ArrowRight: 1, ArrowUp: 1, PageUp: leap,
    }[event.key];
    if (!change || event.altKey || event.metaKey) return;
    event.preventDefault();
    onSlide(clamp(shown + change, 1, total));
  });
  input.addEventListener("change", onSettle);
  input.addEventListener("keyup", onSettle);
  return { show };
}
