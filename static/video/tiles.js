import { clock, element, fill, find, findAll } from "./common.js";
import { rangeText } from "./film.js";
import { groupName } from "./levels.js";

const sizeOf = ({ first, last }) => last - first + 1;

function groupButton(className, text, label, group) {
  const button = element("button", className, { title: label, tabIndex: -1, group });
  button.ariaLabel = `${text}: ${label}`;
  button.append(element("span", "", { textContent: text }));
  return button;
}

/**
 * A function from a span to its tile, copied from `model`. Each keyframe keeps its tile from
 * level to level, so that its picture does not blink. A tile's `span` says what it stands for.
 * @param {import("./film.js").Film} film
 */
export function createTiles(model, film) {
  const { words } = film;
  const tiles = [];

  function create(index) {
    const tile = model.cloneNode(true);
    tile.style.order = 2 * index; // grid.js puts headings at the odd numbers.
    find("img", tile).src = film.pictureOf(index);
    find("time", tile).textContent = clock(film.times[index]);
    find(".caption", tile).textContent = film.captions[index] ?? "";
    return tile;
  }

  function closeButton(group) {
    return groupButton("close", "×", `${words.close_group} (${rangeText(group)})`, group);
  }

  /** @param {import("./levels.js").Span} span */
  return (span) => {
    const tile = (tiles[span.index] ??= create(span.index));
    const { within = [] } = span;
    const name = [span, ...within].map(groupName).join();
    if (tile.drawnAs === name) return tile;
    Object.assign(tile, { span, drawnAs: name });

    const count = sizeOf(span);
    const part = film.partOf(span);
    tile.classList.toggle("group", count > 1);
    tile.classList.toggle("opened", within.length > 0);
    tile.classList.toggle("nested", within.length > 1);
    Object.assign(find("a", tile), {
      href: film.linkTo(part),
      title: fill(words.plays, { start: clock(part.start), end: clock(part.end) }),
    });
    for (const old of findAll(".open, .closers", tile)) old.remove();
    if (count > 1) {
      const more = fill(words.more_in_group, { count: count - 1 });
      tile.append(groupButton("open", more, fill(words.open_group, { count }), span));
    }
    const begun = within.filter((group) => group.first === span.first);
    if (begun.length) tile.appendChild(element("div", "closers")).append(...begun.map(closeButton));
    return tile;
  };
}
