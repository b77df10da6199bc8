// Only in the file that `sitegen share` writes. Browsers seek well in a blob, but not in the
// data: address that lets the video play without scripts.

addEventListener("DOMContentLoaded", () => {
  const video = document.querySelector("video");
  const [header, encoded] = (video.getAttribute("src") ?? "").split(",");
  if (!header.startsWith("data:")) return;
  const text = atob(encoded);
  const bytes = new Uint8Array(text.length);
  for (let place = 0; place < text.length; place++) bytes[place] = text.charCodeAt(place);
  video.src = URL.createObjectURL(new Blob([bytes], { type: "video/mp4" }));
});
