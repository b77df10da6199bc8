import { find } from "../video/common.js";
import { isTyping } from "./frame.js";

const TOOL_KEYS = { h: "hide", k: "keep", p: "poster", c: "caption" };
const BUTTON_KEYS = {
  a: "#add-frame", n: "#add-chapter", i: "#set-start", o: "#set-end", w: "#withhold",
  m: "#programme", ",": "#frame-back", ".": "#frame-on",
};

/**
 * @param {import("../video/player.js").Player} player
 * @param {{correctCurrent: () => void}} lines
 * @param {{useOnChosen: (tool: string) => void}} [tools] A whole tape's page has none.
 */
export function listenForKeys(player, lines, tools) {
  const wanted = find("#letter-keys");
  wanted.checked = localStorage.letterKeys !== "false";
  wanted.addEventListener("change", () => (localStorage.letterKeys = wanted.checked));

  function actionFor(key) {
    if (key === " ") return !find(":is(button, summary, input):focus") && player.toggle;
    if (key === "t") return lines.correctCurrent;
    if (key in TOOL_KEYS) return tools && (() => tools.useOnChosen(TOOL_KEYS[key]));
    const button = key in BUTTON_KEYS && find(BUTTON_KEYS[key]);
    return button && (() => button.click());
  }

  addEventListener("keydown", (event) => {
    const isMeant = wanted.checked && !event.ctrlKey && !event.metaKey && !event.altKey;
    if (!isMeant || isTyping() || find("dialog[open], select:focus")) return;
    const action = actionFor(event.key.toLowerCase());
    if (!action) return;
    event.preventDefault();
    // A key that is held down steps through frames, but must not hide one picture after another.
    if (!event.repeat || ",.".includes(event.key)) action();
  });
}
