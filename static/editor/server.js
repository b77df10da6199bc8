import { refuse, tell } from "./messages.js";
import { redraw } from "./redraw.js";

export const STOPPED =
  "The editor has stopped. All that you did before is saved. Start it again to go on.";
let lastPost = Promise.resolve();
let unanswered = 0;
let refusals = 0;

async function answerTo(address, body) {
  const response = await fetch(address, { method: "POST", body: JSON.stringify(body) })
    .catch(() => undefined);
  const answer = await response?.json().catch(() => undefined);
  if (!answer || answer.error) return refuse(answer?.error ?? `That was not saved. ${STOPPED}`);
  return answer;
}

/**
 * Post in turn, and give the answer to `use`. Resolves to false if the curator was told of a
 * refusal instead.
 * @param {(answer: any) => void} [use]
 */
export function post(address, body = {}, use = () => {}) {
  unanswered++;
  const posting = lastPost.then(async () => {
    const answer = await answerTo(address, body);
    unanswered--;
    if (answer) use(answer);
    else refusals++;
    if (answer?.go) {
      if (answer.told) sessionStorage.told = answer.told;
      location.assign(answer.go);
    }
    return Boolean(answer);
  });
  lastPost = posting.then(() => {}, () => {});
  return posting;
}

/** Save an edit of this page's video, as `Edit` in editor/edits.py has it, and show the result. */
export function save(edit, first = () => {}) {
  return post("edit", edit, (answer) => {
    first();
    if (answer.go) return;
    dispatchEvent(new CustomEvent("saved", { detail: answer }));
    redraw(answer.panels);
    tell(answer.told, answer.told.startsWith("Saved"));
  });
}

/** Go on once all that is on its way has been saved. If any is refused, stay to show why. */
export async function whenSaved(goOn) {
  const before = refusals;
  await lastPost;
  if (refusals === before) goOn();
}

export const isSaving = () => unanswered > 0;
