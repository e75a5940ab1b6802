// One movement of a point or a part, from where it started. A single point carries its free neighbours along.

import { ask } from "./api.js";

export class Move {
  #carry = null; // { gains, half, steepness }: see `Carry` in carrying.py
  #shift = [0, 0];

  // A quick hand can start a movement while an `earlier` one still waits for the server.
  constructor(editor, carry, earlier = null) {
    const { photo, face, selection } = editor;
    Object.assign(this, { editor, photo, face, selection, start: face.points });
    this.ready = this.#prepare(carry && selection.length === 1, earlier);
  }

  async #prepare(carry, earlier) {
    await earlier;
    const { points, pinned } = this.face;
    this.start = points;
    if (!carry) return;
    const question = { points, pinned, point: this.selection[0] };
    // Without an answer the point moves alone, and the failed save that follows says what is wrong.
    this.#carry = await ask(`photos/${this.photo.id}/carry`, "POST", question).catch(() => null);
    this.editor.redraw();
  }

  by(dx, dy) {
    this.#shift = [this.#shift[0] + dx, this.#shift[1] + dy];
    this.editor.redraw();
  }

  get points() {
    const [dx, dy] = this.#shift;
    const { gains, half = Infinity, steepness = 1 } = this.#carry ?? {};
    const odds = (Math.hypot(dx, dy) / half) ** steepness;
    const share = odds / (1 + odds);
    return this.start.map(([x, y], index) => {
      if (this.selection.includes(index)) return [x + dx, y + dy];
      if (!gains) return [x, y];
      const [[xx, xy], [yx, yy]] = gains[index];
      return [x + share * (xx * dx + xy * dy), y + share * (yx * dx + yy * dy)];
    });
  }

  // Make the movement so far a change of the photo. Calling it again adds to the same step of the history.
  async commit() {
    await this.ready;
    const { face, selection } = this;
    this.photo.change(() => {
      face.start ??= face.points;
      face.points = this.committed = this.points;
      if (selection.length > 1) return; // moving a part is rough work, and leaves its points free
      face.pinned = [...new Set([...face.pinned, ...selection])];
      if (face.doubts) face.doubts[selection[0]] = 0;
    }, this);
    this.editor.select(this.editor.point, this.editor.selection); // what is said of the point has changed
  }

  // Whether a further nudge belongs to this movement.
  continues({ face, selection }) {
    return face.points === this.committed && selection === this.selection;
  }
}
