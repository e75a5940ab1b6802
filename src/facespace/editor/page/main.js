// The page: a contact sheet and an editor over one order of faces.

import { badgeOf, catalogue, isChecked, keyOf, nameOf, progress, sortEntries, update } from "./catalogue.js";
import { editorCommands, sheetCommands } from "./commands.js";
import { Controls } from "./controls.js";
import { byId, changed, onChange, say, showBadge } from "./dom.js";
import { Editor } from "./editor.js";
import { unsavedPhotos } from "./photos.js";
import { listenToPointers } from "./pointer.js";
import { showProblems } from "./problems.js";
import { Sheet } from "./sheet.js";

const AHEAD = 3; // faces that are fetched before they are asked for
const POLL_MS = { finding: 150, idle: 1000 };

let queue = Promise.resolve();
let opening = false;

// Commands run one after another, since some wait for the server.
export function inTurn(job) {
  queue = queue.then(job).catch((error) => say(error.message)).then(changed);
  return queue;
}

export const editor = new Editor();
const sheet = new Sheet({
  open: (place) => inTurn(() => open(place)),
  expect: (entry) => editor.prepare(entry).catch(() => {}), // a failure is shown if that face is opened
});
// A key that is pressed while a face is still on its way was not meant for that face.
const controls = new Controls((job) => opening || inTurn(job));
const app = { editor, sheet, open, close, advance, checkAndAdvance };
const commands = { sheet: sheetCommands(app), editor: editorCommands(app) };

const isEditing = () => document.body.dataset.view === "editor";
const inHand = () => ({ id: editor.photo.id, face: editor.index });

function show(view) {
  document.body.dataset.view = view;
  controls.use(commands[view]);
}

function close() {
  show("sheet");
  say("");
  sheet.render();
}

async function open(place) {
  const entry = catalogue.entries[place];
  opening = true;
  try {
    if (!isEditing()) {
      await editor.prepare(entry);
      show("editor");
    }
    await editor.open(entry);
  } finally {
    opening = false;
  }
  sheet.cursor = place;
  sheet.settled = Math.max(sheet.settled, place + 1 + AHEAD);
  byId("canvas").focus();
  byId("canvas").dataset.shows = keyOf(entry);
  fetchAhead(place).catch(() => {}); // a failure is shown if that face is opened
}

async function fetchAhead(place) {
  const later = catalogue.entries.slice(place + 1);
  const unchecked = later.filter((entry) => !isChecked(entry)).slice(0, AHEAD);
  for (const entry of [...later.slice(0, 1), ...unchecked]) {
    if (sheet.cursor === place) await editor.prepare(entry);
  }
}

function advance(by) {
  if (catalogue.entries[sheet.cursor + by]) return open(sheet.cursor + by);
  say(by > 0 ? "This is the last face." : "This is the first face.");
}

// The next unchecked face, going round to those that were passed over; after the last, the sheet.
function checkAndAdvance() {
  editor.photo.check(editor.index, true);
  sortEntries(sheet.settled);
  const here = keyOf(inHand());
  const needsLook = (entry) => keyOf(entry) !== here && !isChecked(entry) && !catalogue.photos[entry.id].error;
  const next = catalogue.entries.findIndex((entry, place) => place >= sheet.cursor && needsLook(entry));
  const place = next >= 0 ? next : catalogue.entries.findIndex(needsLook);
  if (place >= 0) return open(place);
  close();
  say("Every face is checked.");
}

function savedState() {
  const unsaved = unsavedPhotos();
  if (unsaved.length) return unsaved.some((photo) => photo.problem) ? "Not saved" : "Saving…";
  if (!isEditing() || editor.photo.error) return "";
  return editor.photo.file ? `Saved in ${editor.photo.file}` : "No file yet";
}

onChange(() => {
  if (isEditing() && !editor.photo) return;
  byId("title").textContent = isEditing() ? nameOf(inHand()) : sheet.caption;
  showBadge(byId("badge"), isEditing() ? badgeOf(inHand()) : { text: "", kind: "" });
  byId("saved").textContent = savedState();
  byId("progress").textContent = progress();
  controls.refresh();
  showProblems();
  if (isEditing()) editor.redraw();
  else sheet.refresh();
});

async function poll() {
  try {
    if (await update()) {
      sortEntries(sheet.settled);
      if (!isEditing()) sheet.render();
    }
  } catch (error) {
    say(error.message);
  }
  setTimeout(poll, catalogue.waiting ? POLL_MS.finding : POLL_MS.idle);
}

for (const type of ["keydown", "pointerdown"]) addEventListener(type, () => isEditing() || sheet.settle(), true);
new ResizeObserver(() => (isEditing() ? editor.redraw() : sheet.render())).observe(document.querySelector("main"));
listenToPointers(editor, inTurn);
show("sheet");
poll();
