import { find } from "./common.js";

/** The message over the player. Resolves to whether the visitor accepted what it `asks`. */
export function showNotice(text, { asks = false, progress = false, dismiss }) {
  const notice = find("#notice");
  notice.hidden = false;
  find("p", notice).textContent = text;
  find("progress", notice).hidden = !progress;
  find("#accept").hidden = !asks;
  find("#decline").textContent = dismiss;
  if (asks) find("#accept").focus({ preventScroll: true });
  return new Promise((resolve) => {
    find("#accept").onclick = () => resolve(true);
    find("#decline").onclick = () => {
      hideNotice();
      resolve(false);
    };
  });
}

export function hideNotice() {
  if (find("#notice :focus")) find("#timeline").focus({ preventScroll: true });
  find("#notice").hidden = true;
}
