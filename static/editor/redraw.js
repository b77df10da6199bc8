import { findAll } from "../video/common.js";

/** Whether a field holds something that the server has not been told. */
export const isUnsaved = (field) => "defaultValue" in field && field.value !== field.defaultValue;

/** Make `old` like `fresh` but keep its elements, so that focus, typing and clicks go on. */
function morph(old, fresh) {
  if (old.nodeName !== fresh.nodeName) return old.replaceWith(fresh);
  if (old.nodeType !== Node.ELEMENT_NODE) return void (old.data = fresh.data);
  const typing = isUnsaved(old) && old.sent !== old.value;
  if (old.nodeName === "DETAILS") fresh.open = old.open;
  if (!old.isEqualNode(fresh)) {
    for (const { name } of [...old.attributes]) {
      if (!fresh.hasAttribute(name) && name !== "tabindex") old.removeAttribute(name);
    }
    for (const { name, value } of fresh.attributes) {
      if (old.getAttribute(name) !== value) old.setAttribute(name, value);
    }
    const [olds, news] = [[...old.childNodes], [...fresh.childNodes]];
    news.forEach((child, place) => (olds[place] ? morph(olds[place], child) : old.append(child)));
    for (const child of olds.slice(news.length)) child.remove();
  }
  if (old.type === "radio") old.checked = old.defaultChecked;
  else if (isUnsaved(old) && !typing) old.value = old.defaultValue;
}

/** Bring each panel of the page up to date with its namesake in `html`. */
export function redraw(html) {
  const fresh = new DOMParser().parseFromString(html, "text/html");
  const section = document.activeElement.closest("section");
  for (const panel of findAll("[data-panel]", fresh)) {
    const old = document.getElementById(panel.id);
    if (old) morph(old, panel);
  }
  if (section && document.activeElement === document.body) {
    section.tabIndex = -1;
    section.focus({ preventScroll: true });
  }
  dispatchEvent(new Event("redrawn"));
}
