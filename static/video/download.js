import { fill, find } from "./common.js";

const LARGE_DOWNLOAD = 30e6; // Bytes.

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
      notice.hidden = true;
      resolve(false);
    };
  });
}

/**
 * Without Range requests a browser cannot seek, but it can in a copy that it holds itself.
 * Resolves to that copy's address, or to null if the visitor declined or the download failed.
 */
export async function downloadVideo({ video, words }) {
  const progress = find("#notice progress");
  const stopper = new AbortController();
  // Through the cache, Chromium would wait 20 s for the player's own request to end.
  /** @type {RequestInit} */
  const options = { cache: "no-store", signal: stopper.signal };
  try {
    const { headers } = await fetch(video, { ...options, method: "HEAD" });
    const size = Number(headers.get("Content-Length"));
    if (!size || size > LARGE_DOWNLOAD) {
      const text = size ? words.download_large : words.download_unknown;
      const question = fill(text, { size: Math.round(size / 1e6) });
      if (!(await showNotice(question, { asks: true, dismiss: words.cancel }))) return null;
    }
    progress.removeAttribute("value");
    showNotice(words.downloading, { progress: true, dismiss: words.cancel })
      .then(() => stopper.abort());
    const response = await fetch(video, options);
    if (!response.ok) throw new Error(response.statusText);
    let received = 0;
    const counter = new TransformStream({
      transform(chunk, output) {
        received += chunk.length;
        if (size) progress.value = received / size;
        output.enqueue(chunk);
      },
    });
    const blob = await new Response(response.body.pipeThrough(counter), response).blob();
    find("#notice").hidden = true;
    return URL.createObjectURL(blob);
  } catch {
    if (!stopper.signal.aborted) showNotice(words.download_failed, { dismiss: words.close });
    return null;
  }
}
