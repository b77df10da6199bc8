import { find, findAll } from "../video/common.js";

const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

/** Filtering the list of videos. The choice lasts while the tab does. */
export function startList() {
  const form = find("#filter");
  if (!form) return;
  const { words, only } = form.elements;

  function filter() {
    const wanted = folded(words.value).split(/\s+/);
    const rows = findAll("#videos > li");
    const found = new Set(rows.filter((row) => {
      const text = folded(find(".named", row).textContent);
      return wanted.every((word) => text.includes(word));
    }));
    const isOfKind = (row, kind) => found.has(row) && row.dataset.is.includes(kind);
    for (const row of rows) row.hidden = !isOfKind(row, only.value);
    const countOf = (kind) => rows.filter((row) => isOfKind(row, kind)).length;
    for (const radio of only) radio.nextElementSibling.textContent = countOf(radio.value);
    find("#none-found").textContent = countOf(only.value) ? "" : "No video is like that.";
    Object.assign(sessionStorage, { words: words.value, only: only.value });
  }

  words.value = sessionStorage.words ?? "";
  only.value = sessionStorage.only ?? "";
  form.addEventListener("input", filter);
  addEventListener("redrawn", filter);
  filter();
}
