// The banners for changes that are not saved, each with its ways out.

import { byId, element, say } from "./dom.js";
import { unsavedPhotos } from "./photos.js";

let shown = "";

function download(photo) {
  const faces = photo.faces.map(({ points, hidden }) => ({
    points: points.map((point, index) => (hidden.includes(index) ? [null, null] : point)),
  }));
  const href = URL.createObjectURL(new Blob([JSON.stringify({ version: 1, scheme: photo.scheme.name, faces })]));
  element("a", { href, download: `${photo.name.split("/").pop()}.json` }).click();
}

function banner(photo) {
  const button = (label, onclick) => element("button", { onclick }, label);
  const revert = () => photo.revert().catch((error) => say(error.message));
  const choices = photo.problem.conflict
    ? [button("Use mine", () => photo.save(true)), button("Use the file's", revert)]
    : [button("Try again", () => photo.save()), button("Download my points", () => download(photo))];
  return element("div", {}, element("span", {}, `${photo.name} is not saved. ${photo.problem.message}`), ...choices);
}

export function showProblems() {
  const failed = unsavedPhotos().filter((photo) => photo.problem);
  const signature = JSON.stringify(failed.map((photo) => [photo.id, photo.problem.message]));
  if (signature !== shown) byId("problems").replaceChildren(...failed.map(banner));
  shown = signature;
}

addEventListener("beforeunload", (event) => {
  if (unsavedPhotos().length) event.preventDefault();
});
