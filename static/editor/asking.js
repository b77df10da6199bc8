import { find } from "../video/common.js";
import { save } from "./server.js";

/**
 * Ask in a dialog for what an edit needs. It stays open, with its text, until that is saved.
 * @param {HTMLDialogElement} dialog
 * @param {Record<string, string>} values For its fields.
 * @param {(values: Record<string, any>) => object} editFrom
 */
export function ask(dialog, heading, values, editFrom, onSaved = () => {}) {
  const form = find("form", dialog);
  form.reset();
  find("h2", form).textContent = heading;
  find(".refused", form).textContent = "";
  for (const [name, value] of Object.entries(values)) form.elements[name].value = value;
  find("[data-cancels]", form).onclick = () => dialog.close();
  let isSent = false;
  form.onsubmit = async () => {
    if (isSent) return;
    isSent = true;
    // Closing gives the focus back, which must happen before the pictures are drawn again.
    await save(editFrom(Object.fromEntries(new FormData(form))), () => {
      dialog.close();
      onSaved();
    });
    isSent = false;
  };
  dialog.showModal();
  find("input", form).select();
}

/** Ask for a line of text, under a picture if there is one. */
export function askText({ heading, label, text = "", picture = "" }, editFrom) {
  const dialog = find("#asking-text");
  find("label span", dialog).textContent = label;
  Object.assign(find("img", dialog), { hidden: !picture }, picture && { src: picture });
  ask(dialog, heading, { text }, (values) => editFrom(values.text));
}
