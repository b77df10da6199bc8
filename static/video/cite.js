import { fragmentOf } from "./address.js";
import { clock, find, findAll, isModified, onClick, timeFragment } from "./common.js";

const COPIED_MS = 2000;

async function copyText(text, button, words) {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    return prompt(button.textContent, text); // Plain HTTP has no clipboard.
  }
  button.label ??= button.textContent;
  // As wide as before, so that its neighbours stay where they are.
  button.style.minWidth = `${button.offsetWidth}px`;
  button.textContent = words.copied;
  setTimeout(() => (button.textContent = button.label), COPIED_MS);
}

/**
 * "Copy link", and the marks that give a passage's link, citation and markup for embedding.
 * @param {import("./store.js").Store} store
 * @param {import("./player.js").Player} player
 */
export function createCiting(store, player) {
  const { state } = store;
  const { words, duration } = state.film;
  const ownAddress = location.href.split(/[?#]/)[0];
  const publicAddress = find("link[rel=canonical]")?.href ?? ownAddress;
  const panel = find("#cite");

  onClick("#copy-link", ({ currentTarget }) => {
    const runsOn = state.part && state.part.end === undefined;
    const part = runsOn ? { start: player.here() } : state.part;
    copyText(ownAddress + fragmentOf({ ...state, part }), currentTarget, words);
  });
  if (!panel) return;

  /** A mark that would cross the other one replaces both. */
  function mark(side) {
    const now = state.part ? player.here() : 0;
    const time = side === "end" && state.atEnd ? Math.min(state.part.end ?? now, duration) : now;
    const marks = { ...state.marks, [side]: time };
    if (side === "end" && !time) return;
    store.update({ marks: marks.end <= marks.start ? { [side]: time } : marks });
  }

  function setOpen(open) {
    panel.hidden = !open;
    find("#show-cite")?.setAttribute("aria-expanded", open);
  }

  store.watch(["marks"], ({ marks: { start, end } }) => {
    const isMarked = (start ?? end) !== undefined;
    if (isMarked) setOpen(true);
    const fragment = isMarked ? `#${timeFragment(start ?? 0, end)}` : "";
    const [from, to] = [start ?? 0, end ?? duration].map(clock);
    const link = publicAddress + fragment;
    const embedded = publicAddress.replace(/[^/]*$/, "embed.html") + fragment;
    find("#mark-in span").textContent = from;
    find("#mark-out span").textContent = to;
    find("#cite-link").value = link;
    const passage = isMarked ? `${from}–${to}. ` : "";
    find("#citation").value = `${panel.dataset.work} ${passage}${link}`;
    find("#embed-markup").value = `<iframe src="${embedded}" ${panel.dataset.frame}></iframe>`;
  });

  onClick("#show-cite", () => setOpen(panel.hidden));
  onClick("#mark-in", () => mark("start"));
  onClick("#mark-out", () => mark("end"));
  onClick("#clear-marks", () => store.update({ marks: {} }));
  for (const button of findAll("[data-copies]", panel)) {
    button.onclick = () => copyText(find(button.dataset.copies).value, button, words);
  }
  addEventListener("keydown", (event) => {
    const side = { i: "start", o: "end" }[event.key];
    // Letters act only on the player's own controls, so that dictation cannot set them off.
    if (side && !isModified(event) && find(":is(#player, #cite) :focus:not(select)")) mark(side);
  });
}
