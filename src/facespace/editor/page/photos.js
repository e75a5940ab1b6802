// A photo's faces as the page holds them: their history, and saving each change.
// A face is { points, hidden, pinned, doubts, checked, start }: see `Draft` in drafts.py.

import { ask } from "./api.js";
import { note } from "./catalogue.js";
import { changed } from "./dom.js";

const opened = new Map();

class Photo {
  past = [];
  future = [];
  unsaved = false;
  saving = false;
  problem = null; // why the last save failed
  edits = 0;
  #gesture = null;

  // Take the server's version. What the page showed before can be had back by undo.
  adopt({ summary, faces, faceless, ...facts }) {
    if (this.faces && this.stamp !== facts.stamp) this.past.push(this.#snapshot());
    Object.assign(this, facts, { id: summary.id, name: summary.name, error: summary.error, faces, faceless });
    note(summary);
  }

  #snapshot() {
    return structuredClone({ faces: this.faces, faceless: this.faceless });
  }

  // Run `edit` as one step of the history, and save. Edits in a row with the same `gesture` make one step.
  change(edit, gesture = null) {
    if (gesture === null || gesture !== this.#gesture) this.past.push(this.#snapshot());
    this.#gesture = gesture;
    this.future = [];
    edit();
    this.save();
  }

  undo() {
    this.#travel(this.past, this.future);
  }

  redo() {
    this.#travel(this.future, this.past);
  }

  #travel(from, to) {
    if (!from.length) return;
    to.push(this.#snapshot());
    Object.assign(this, from.pop());
    this.#gesture = null;
    this.save();
  }

  check(index, checked) {
    const face = this.faces[index];
    if (this.error || checked === (face?.checked ?? this.faceless)) return;
    this.change(() => (face ? (face.checked = checked) : (this.faceless = checked)));
  }

  // One request runs at a time, and changes made meanwhile go together in the next.
  async save(overwrite = false) {
    this.edits += 1;
    this.unsaved = true;
    if (!this.saving) {
      this.saving = true;
      changed();
      while (this.unsaved && (await this.#send(overwrite))) overwrite = false;
      this.saving = false;
    }
    changed();
  }

  async #send(overwrite) {
    const { edits, stamp, faces, faceless } = this;
    try {
      const saved = await ask(`photos/${this.id}`, "PUT", { stamp, faces, faceless, overwrite });
      Object.assign(this, { stamp: saved.stamp, file: saved.file, frames: saved.frames, problem: null });
      this.unsaved = this.edits !== edits;
      note(saved.summary);
    } catch (error) {
      this.problem = error;
      return this.edits !== edits; // the server keeps a copy of what it cannot save, so it should have the latest
    }
    return true;
  }

  // Give up the unsaved changes for what is on disk.
  async revert() {
    this.adopt(await ask(`photos/${this.id}/revert`, "POST"));
    Object.assign(this, { unsaved: false, problem: null });
    changed();
  }
}

export const known = (id) => opened.get(id);
export const unsavedPhotos = () => [...opened.values()].filter((photo) => photo.unsaved);

// The photo as it is on disk now, unless the page has changes of its own.
export async function load(id) {
  const before = opened.get(id)?.edits ?? 0;
  const wasUnsaved = opened.get(id)?.unsaved;
  const answer = await ask(`photos/${id}`);
  const photo = opened.get(id) ?? new Photo();
  const isNews = !photo.faces || photo.stamp !== answer.stamp || photo.error !== answer.summary.error;
  if (isNews && !wasUnsaved && photo.edits === before) photo.adopt(answer);
  opened.set(id, photo);
  return photo;
}
