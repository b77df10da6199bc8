import { find } from "../video/common.js";

const TOLD_MS = 8000;
let toastTimer;

function showToast(told, refused, undoable) {
  clearTimeout(toastTimer);
  find("#told").textContent = told;
  find("#refused").textContent = refused;
  find("#toast-undo").hidden = !undoable;
  find("#toast-close").hidden = !refused;
  find("#toast").className = refused ? "refused" : told ? "told" : "";
}

export const closeToast = () => showToast("", "", false);

/** Say that something was done. */
export function tell(text, undoable = false) {
  showToast(text, "", undoable);
  toastTimer = setTimeout(closeToast, TOLD_MS);
}

/** Say that something was not done. This stays, since it must not be missed. */
export function refuse(text) {
  const inDialog = find("dialog[open] .refused");
  if (inDialog) inDialog.textContent = text;
  else showToast("", text, false);
}
