// Without Range requests a browser cannot seek, but it can in a copy that it holds itself.

import { fill, find } from "./common.js";
import { hideNotice, showNotice } from "./notice.js";

const LARGE_DOWNLOAD = 30e6; // Bytes.

/** Ask for one byte of the video, since a media error does not say what went wrong. */
export async function askServer(address) {
  if (!address.startsWith("http")) return {};
  try {
    // Through the cache, Chromium would wait 20 s for the player's own request to end.
    const answer = await fetch(address, { cache: "no-store", headers: { Range: "bytes=1-1" } });
    answer.body?.cancel();
    const size = Number(answer.headers.get("Content-Length"));
    return { ignoresRanges: answer.status === 200, size };
  } catch {
    // Another host may be well, and only refuse to answer scripts.
    return { unreachable: new URL(address).origin === location.origin };
  }
}

/** Resolves to the copy's address, or to null if the visitor declined or the download failed. */
export async function downloadVideo(address, size, words) {
  if (!size || size > LARGE_DOWNLOAD) {
    const text = size ? words.download_large : words.download_unknown;
    const question = fill(text, { size: Math.round(size / 1e6) });
    if (!(await showNotice(question, { asks: true, dismiss: words.cancel }))) return null;
  }
  const progress = find("#notice progress");
  const stopper = new AbortController();
  progress.removeAttribute("value");
  showNotice(words.downloading, { progress: true, dismiss: words.cancel })
    .then(() => stopper.abort());
  try {
    const response = await fetch(address, { cache: "no-store", signal: stopper.signal });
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
    hideNotice();
    return URL.createObjectURL(blob);
  } catch {
    if (!stopper.signal.aborted) showNotice(words.download_failed, { dismiss: words.close });
    return null;
  }
}
