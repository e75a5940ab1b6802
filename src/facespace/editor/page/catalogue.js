// What the server knows of every photo, and the order in which their faces are shown.
// An entry is one face of a photo, or a photo that has none (yet).

import { ask } from "./api.js";
import { changed } from "./dom.js";

export const DOUBTFUL = 7; // percent of the distance between the eyes: see docs/editor.md

export const catalogue = { photos: [], entries: [], waiting: 0, version: 0 };

export const keyOf = ({ id, face }) => `${id}/${face}`;
export const summaryOf = ({ id, face }) => catalogue.photos[id].faces[face];

export function isChecked(entry) {
  const photo = catalogue.photos[entry.id];
  return summaryOf(entry)?.checked ?? photo.faceless;
}

export function nameOf({ id, face }) {
  const { name, faces } = catalogue.photos[id];
  return faces.length > 1 ? `${name} · face ${face + 1} of ${faces.length}` : name;
}

export function badgeOf(entry) {
  const photo = catalogue.photos[entry.id];
  const face = summaryOf(entry);
  if (photo.waiting) return { text: "looking…", kind: "" };
  if (photo.error) return { text: "cannot be read", kind: "doubtful" };
  if (isChecked(entry)) return { text: face ? "✓ checked" : "✓ no face", kind: "checked" };
  if (!face) return { text: "no points", kind: "doubtful" };
  return face.doubt >= DOUBTFUL ? { text: "doubtful", kind: "doubtful" } : { text: "", kind: "" };
}

// Photos with no points come first, then faces by their doubt, then photos still waiting, and checked faces last.
function urgency(entry) {
  if (catalogue.photos[entry.id].waiting) return -1;
  if (isChecked(entry)) return -2;
  return summaryOf(entry)?.doubt ?? Number.MAX_VALUE;
}

// Sort the entries, but for the first `settled`, which a person has seen and which stay where they are.
export function sortEntries(settled) {
  const count = (photo) => Math.max(1, photo.faces.length);
  const kept = catalogue.entries.slice(0, settled).filter(({ id, face }) => face < count(catalogue.photos[id]));
  const keys = new Set(kept.map(keyOf));
  const rest = catalogue.photos
    .flatMap((photo) => Array.from({ length: count(photo) }, (_, face) => ({ id: photo.id, face })))
    .filter((entry) => !keys.has(keyOf(entry)))
    .map((entry) => ({ entry, urgency: urgency(entry) }))
    .sort((a, b) => b.urgency - a.urgency);
  catalogue.entries = [...kept, ...rest.map(({ entry }) => entry)];
}

// Whether some entry past the first `settled` needs a look more than an unchecked one among them does.
export function isOutOfOrder(settled) {
  const next = catalogue.entries[settled];
  const passed = (entry) => !isChecked(entry) && urgency(entry) < urgency(next);
  return next !== undefined && badgeOf(next).kind === "doubtful" && catalogue.entries.slice(0, settled).some(passed);
}

export function note(summary) {
  if (summary.version >= (catalogue.photos[summary.id]?.version ?? 0)) catalogue.photos[summary.id] = summary;
}

// Fetch what has changed, and say whether anything has.
export async function update() {
  const news = await ask(`photos?since=${catalogue.version}`);
  news.photos.forEach(note);
  Object.assign(catalogue, { version: news.version, waiting: news.waiting });
  changed();
  return news.photos.length > 0;
}

export function progress() {
  const { entries, waiting } = catalogue;
  const checked = `${entries.filter(isChecked).length.toLocaleString()} of ${entries.length.toLocaleString()} checked`;
  return waiting ? `${checked} · looking at ${waiting.toLocaleString()} more` : checked;
}
