// Placing the template by a box or by three clicks. The keyboard does the same with a crosshair.

import { ask } from "./api.js";
import { byId } from "./dom.js";
import { boundsOf, circle, cross, drawFace, fitting, outline, toPhoto, toScreen } from "./draw.js";

export class Placing {
  clicks = [];
  template = null; // for three clicks: its points, and the three anchors with their names

  // `how` is "box" or "clicks".
  constructor(editor, how) {
    Object.assign(this, { editor, how });
    this.cursor = toPhoto(editor.viewport.view, editor.viewport.size.map((length) => length / 2));
  }

  get anchor() {
    return this.template?.anchors[this.clicks.length];
  }

  get prompt() {
    const keys = "Arrows and Enter work too; Esc cancels.";
    if (this.how === "box") return `Drag a box around the subject, or click two of its corners. ${keys}`;
    return `Click ${this.clicks.length + 1} of 3: ${this.anchor?.name ?? "…"}. ${keys}`;
  }

  async click(place = this.cursor) {
    const { editor, how, clicks } = this;
    const { photo } = editor;
    clicks.push(place);
    if (clicks.length < (how === "box" ? 2 : 3)) return;
    editor.placing = null;
    const face = await ask(`photos/${photo.id}/template`, "POST", { [how]: how === "box" ? boundsOf(clicks) : clicks });
    photo.change(() => {
      photo.faces.push(face);
      photo.faceless = false;
    });
    editor.choose(photo.faces.length - 1);
    editor.viewport.frame(face);
  }

  draw(context, view) {
    const spots = [...this.clicks, this.cursor].map((point) => toScreen(view, point));
    for (const spot of spots) {
      cross(context, spot, 8);
      outline(context, "#fff", 1.5);
    }
    if (this.how === "clicks") return this.anchor && this.#drawGuide();
    const [left, top, right, bottom] = boundsOf(spots);
    context.beginPath();
    context.rect(left, top, right - left, bottom - top);
    outline(context, "#fff", 1.5);
  }

  // A small picture of the template, with a ring where the next click goes.
  #drawGuide() {
    const guide = byId("guide");
    const context = guide.getContext("2d");
    const { points } = this.template;
    const view = fitting(boundsOf(points), [guide.width, guide.height], 1.2);
    context.reset();
    drawFace(context, view, { points, hidden: [], pinned: [] }, { lines: this.editor.photo.scheme.lines, radius: 3 });
    circle(context, toScreen(view, this.anchor.point), 14);
    outline(context, "#ffab2e", 5);
  }
}
