// The photo in hand: which face and points are selected, and what can be done to them.

import { ask } from "./api.js";
import { DOUBTFUL } from "./catalogue.js";
import { byId, changed, say } from "./dom.js";
import { circle, drawFace, outline, toScreen } from "./draw.js";
import { Move } from "./move.js";
import { known, load } from "./photos.js";
import { Placing } from "./placing.js";
import { Viewport } from "./viewport.js";

export class Editor {
  photo = null;
  index = 0; // of the face in hand
  point = null; // the point in hand
  selection = []; // that point, its part or the whole face
  carry = true;
  bare = false; // whether the points are out of the way
  dragging = null;
  placing = null;
  #nudging = null;
  #frame = null;
  viewport = new Viewport(byId("canvas"), () => this.redraw());

  get face() {
    return this.photo?.faces[this.index];
  }

  // Fetch what an entry opens with. The photo and its points then appear together.
  async prepare({ id, face }) {
    const photo = known(id) ?? (await load(id));
    return [photo, photo.error ? null : await this.viewport.opening(photo, photo.faces[face])];
  }

  async open(entry) {
    const [photo, layer] = await this.prepare(entry);
    Object.assign(this, { photo, placing: null, dragging: null, bare: false });
    this.choose(entry.face);
    this.viewport.show(photo, this.face, layer);
    this.draw();
    say(photo.notes.join(" "));
    load(photo.id).then(changed, (error) => say(error.message)); // its file may have changed since it was fetched
  }

  choose(index) {
    this.index = Math.max(0, Math.min(index, this.photo.faces.length - 1));
    this.select(null);
  }

  otherFace() {
    this.choose((this.index + 1) % this.photo.faces.length);
    this.viewport.frame(this.face);
  }

  select(point, selection = point === null ? [] : [point]) {
    Object.assign(this, { point, selection });
    const count = selection.length > 1 ? ` · ${selection.length} points selected` : "";
    say(point === null ? "" : this.describe(this.face, point) + count);
    byId("tip").hidden = true;
    changed();
  }

  // The parts that hold a point, smallest first, as [name, points].
  partsOf(point) {
    const parts = Object.entries(this.photo.scheme.parts).filter(([, points]) => points.includes(point));
    return parts.sort(([, a], [, b]) => a.length - b.length);
  }

  describe(face, point) {
    const [name, members] = this.partsOf(point)[0] ?? [];
    const words = [this.photo.names?.[point] ?? `point ${point}`];
    if (name) words.unshift(`${name.replaceAll("_", " ")} ${members.indexOf(point) + 1} of ${members.length}`);
    if (face.hidden.includes(point)) words.push("hidden");
    else if (face.doubts?.[point] >= DOUBTFUL && !face.checked) words.push("doubted");
    else if (face.pinned.includes(point)) words.push("pinned");
    return words.join(" · ");
  }

  // The point of any face that is nearest to a spot on the screen, if it is within `reach`.
  nearest([x, y], reach) {
    let best = null;
    this.photo.faces.forEach((face, index) => {
      face.points.forEach((place, point) => {
        const [px, py] = toScreen(this.viewport.view, place);
        const distance = Math.hypot(px - x, py - y);
        const isInHand = index === this.index && point === this.point;
        // Of points in one place, as on closed lips, the one in hand wins.
        if (distance - isInHand < (best?.distance ?? reach)) best = { index, point, distance: distance - isInHand };
      });
    });
    return this.bare ? null : best;
  }

  #goTo(point) {
    this.select(point);
    this.viewport.reveal(this.face.points[point]);
  }

  step(by) {
    const count = this.face.points.length;
    this.#goTo(((this.point ?? (by > 0 ? -1 : 0)) + by + count) % count);
  }

  stepPart(by) {
    const firsts = [...new Set(Object.values(this.photo.scheme.parts).map((points) => points[0]))];
    const at = firsts.indexOf(this.point === null ? null : this.partsOf(this.point)[0]?.[1][0]);
    if (firsts.length) this.#goTo(firsts.at(at < 0 && by < 0 ? -1 : (at + by) % firsts.length));
  }

  nextDoubted() {
    const { points, doubts } = this.face;
    const order = [...points.keys()].sort((a, b) => (doubts?.[b] ?? 0) - (doubts?.[a] ?? 0));
    const wasCorrected = this.point === null || !doubts?.[this.point];
    this.#goTo(order[doubts && wasCorrected ? 0 : (order.indexOf(this.point) + 1) % order.length]);
  }

  // From the point to its part, to any larger part, to the whole face, and back to the point.
  widen() {
    const point = this.point ?? 0;
    const choices = [...this.partsOf(point).map(([, points]) => points), [...this.face.points.keys()]];
    this.select(point, choices.find((points) => points.length > this.selection.length));
  }

  // A step is a pixel of the photo, or of the screen where that is larger.
  async nudge(dx, dy) {
    const step = Math.max(1, 1 / this.viewport.view.scale);
    if (!this.#nudging?.continues(this)) this.#nudging = new Move(this, this.carry);
    this.#nudging.by(step * dx, step * dy);
    await this.#nudging.commit();
    this.viewport.reveal(this.face.points[this.point]);
  }

  toggleCarry() {
    this.carry = !this.carry;
    this.#nudging = null;
  }

  // Put the selection on one of the face's lists, or take it off if it is all there.
  #toggle(list, points) {
    const { face } = this;
    const others = face[list].filter((point) => !points.includes(point));
    const wereAllOn = face[list].length - others.length === points.length;
    this.photo.change(() => (face[list] = wereAllOn ? others : [...others, ...points]));
    this.select(this.point, this.selection);
  }

  toggleHidden() {
    const left = this.face.points.length - new Set([...this.face.hidden, ...this.selection]).size;
    if (!left && !this.selection.every((point) => this.face.hidden.includes(point))) {
      return say("A face needs a point that is not hidden. Remove the face instead.");
    }
    this.#toggle("hidden", this.selection);
  }

  togglePinned() {
    this.#toggle("pinned", this.selection);
  }

  freeAll() {
    this.photo.change(() => (this.face.pinned = []));
  }

  removeFace() {
    this.photo.change(() => this.photo.faces.splice(this.index, 1));
    this.choose(this.index);
  }

  async startPlacing(how) {
    if (this.placing?.how === how) return (this.placing = null);
    this.select(null);
    if (this.face) this.viewport.frame(null);
    const placing = (this.placing = new Placing(this, how));
    if (how === "clicks") placing.template = await ask(`photos/${this.photo.id}/template`);
  }

  get #prompt() {
    if (this.placing || this.photo.error) return this.placing?.prompt ?? this.photo.error;
    return this.face ? "" : "No points here. Place them by a box (B) or three clicks (T), or check it as faceless.";
  }

  redraw() {
    this.#frame ??= requestAnimationFrame(() => this.draw());
  }

  draw() {
    cancelAnimationFrame(this.#frame);
    this.#frame = null;
    if (!this.photo) return;
    if (!this.face && (this.index || this.point !== null)) this.choose(this.index); // undo can take a face away
    const context = this.viewport.paint();
    const { view } = this.viewport;
    const faces = this.photo.faces.map((face) => (face === this.dragging?.face ? this.#dragged(face) : face));
    (this.bare ? [] : faces).forEach((face, index) => {
      const active = index === this.index;
      drawFace(context, view, face, { lines: this.photo.scheme.lines, radius: active ? 3 : 1.5, active });
    });
    for (const point of this.bare ? [] : this.selection) {
      circle(context, toScreen(view, faces[this.index].points[point]), point === this.point ? 10 : 6);
      outline(context, "#fff", 1.5);
    }
    this.placing?.draw(context, view);
    byId("prompt").hidden = !this.#prompt;
    byId("prompt").lastElementChild.textContent = this.#prompt;
    byId("guide").hidden = !this.placing?.anchor;
  }

  #dragged(face) {
    return { ...face, points: this.dragging.points };
  }
}
