// What every page of the editor does: its buttons and fields, undoing, and waiting for slow work.

import { element, find, findAll, isModified, onClick } from "../video/common.js";
import { closeToast, refuse, tell } from "./messages.js";
import { isUnsaved, redraw } from "./redraw.js";
import { STOPPED, isSaving, post, save, whenSaved } from "./server.js";

const POLL_MS = 300;
const LIST_POLL_MS = 2000; // A long list is costly to draw.
const SAVED_FIELDS = "[data-saves] [name], [data-chapter], [data-line]";

export const isTyping = () =>
  Boolean(find(":is(input:not([type=radio], [type=checkbox], [type=range]), textarea):focus"));

/** A double click's second half would fall on whatever has taken the button's place. */
export const isSecondClick = (event) => event.detail > 1;

function pressButton(event) {
  const button = event.target.closest("button[data-edit], button[data-post]");
  if (!button || button.ariaDisabled === "true") return;
  const isUndoing = button.matches("#undo, #redo");
  if (isSecondClick(event) && !isUndoing) return;
  if (button.dataset.edit) return save(JSON.parse(button.dataset.edit));
  whenSaved(() => post(button.dataset.post, {}, ({ closed }) => closed && showClosed()));
}

function showClosed() {
  const main = element("main", "sheet narrow");
  main.append(element("h1", "", { textContent: "The editor is closed. Everything is saved." }));
  document.body.replaceChildren(main);
}

function editFrom({ name, value, dataset }) {
  if (dataset.chapter) return { action: "chapter", time: Number(dataset.chapter), text: value };
  if (dataset.line) return { action: "transcript", time: Number(dataset.line), text: value };
  return { action: "details", values: { [name]: value } };
}

async function saveField(field) {
  field.sent = field.value;
  const isSaved = await save(editFrom(field));
  field.sent = undefined;
  if (isSaved) return;
  // Typing is kept for another try, but a choice must not look as if it had been made.
  for (const radio of findAll("[data-saves] [type=radio]")) radio.checked = radio.defaultChecked;
}

const needsSaving = (field) =>
  field.matches?.(SAVED_FIELDS) && isUnsaved(field) && field.sent !== field.value;

function listenToFields() {
  addEventListener("change", ({ target }) => {
    if (/** @type {Element} */ (target).matches("[data-saves] [type=radio]")) saveField(target);
  });
  addEventListener("focusout", ({ target }) => needsSaving(target) && saveField(target));
  addEventListener("keydown", ({ key, target, isComposing }) => {
    const isDone = key === "Enter" && !isComposing && target instanceof HTMLInputElement;
    if (isDone && needsSaving(target)) saveField(target);
  });
  addEventListener("submit", (event) => {
    event.preventDefault();
    const form = /** @type {HTMLFormElement} */ (event.target);
    if (!form.dataset.post) return;
    const fields = new FormData(form);
    const accept = fields.getAll("accept").map(Number);
    post(form.dataset.post, { plan: fields.get("plan"), accept });
  });
}

/** Leaving must lose neither what is being typed nor what is on its way. */
function guardLeaving() {
  addEventListener("click", (event) => {
    const link = /** @type {Element} */ (event.target).closest("a");
    if (!link || link.target || !isSaving() || event.defaultPrevented || isModified(event)) return;
    event.preventDefault();
    whenSaved(() => location.assign(link.href));
  });
  addEventListener("beforeunload", (event) => {
    findAll(SAVED_FIELDS).filter(needsSaving).forEach(saveField);
    if (isSaving()) event.preventDefault();
  });
  // Back may bring a page from before the latest edits.
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
}

/** Ask for the page again until the server says that its work is over. */
async function followWork() {
  const { waiting } = find("main").dataset;
  if (waiting === undefined) return;
  const response = await fetch(location.href).catch(() => undefined);
  if (!response) return refuse(STOPPED);
  const isOver = response.status !== 202;
  if (isOver && waiting === "reload") {
    if (!isTyping() && !isSaving()) return location.reload();
  } else {
    const fresh = await response.text();
    // The other panels of a video's page are drawn by its edits, which may be newer.
    const progress = find("#progress", new DOMParser().parseFromString(fresh, "text/html"));
    redraw(progress?.outerHTML ?? fresh);
    if (isOver) return;
  }
  setTimeout(followWork, waiting === "reload" ? POLL_MS : LIST_POLL_MS);
}

export function startFrame() {
  addEventListener("click", pressButton);
  onClick("#toast-close", closeToast);
  listenToFields();
  guardLeaving();
  addEventListener("keydown", (event) => {
    const key = (event.ctrlKey || event.metaKey) && event.key.toLowerCase();
    if (!["z", "y"].includes(key) || !find("#undo") || isTyping() || find("dialog[open]")) return;
    event.preventDefault();
    save({ action: key === "y" || event.shiftKey ? "redo" : "undo" });
  });
  if (sessionStorage.told) tell(sessionStorage.told);
  sessionStorage.removeItem("told");
  setTimeout(followWork, POLL_MS);
}
