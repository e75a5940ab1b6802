// Which part of a photo the canvas shows, and fetching just those pixels, so that a photo's size hardly matters.

import { fetchLayer } from "./api.js";
import { say } from "./dom.js";
import { boundsOf, drawLayer, edgesOf, fitting, toPhoto, toScreen } from "./draw.js";

const FACE_MARGIN = 1.3;
const SMALL_PHOTO = 2048; // up to this many pixels a side, a photo is fetched whole and once
const LONGEST = 4096; // the server's limit for a layer
const OPENINGS = 12; // how many photos' first layers are kept
const REST_MS = 120; // the view must rest this long before sharper pixels are fetched
const MOST_ZOOM = 60;

const wholeOf = (photo) => [0, 0, ...photo.size];

export class Viewport {
  view = { scale: 1, x: 0, y: 0 };
  photo = null;
  #layers = {};
  #openings = new Map();
  #timer = null;

  constructor(canvas, redraw) {
    Object.assign(this, { canvas, redraw });
  }

  get size() {
    const { clientWidth, clientHeight } = this.canvas.closest("main");
    return [clientWidth, clientHeight];
  }

  #framing(photo, face) {
    if (!face) return fitting(edgesOf(wholeOf(photo)), this.size);
    return fitting(boundsOf(face.points), this.size, FACE_MARGIN);
  }

  // The box of pixels that a view shows, and its length on the screen; null if the photo is out of sight.
  #needed(photo, view) {
    if (Math.max(...photo.size) <= SMALL_PHOTO) return [wholeOf(photo), SMALL_PHOTO];
    const start = toPhoto(view, [0, 0]).map((value) => Math.max(0, Math.floor(value)));
    const end = toPhoto(view, this.size).map((value, axis) => Math.min(photo.size[axis], Math.ceil(value) + 1));
    if (end[0] <= start[0] || end[1] <= start[1]) return null;
    const side = Math.max(end[0] - start[0], end[1] - start[1]) * view.scale * devicePixelRatio;
    return [[...start, ...end], Math.min(LONGEST, Math.ceil(side))];
  }

  // The layer that a face opens with. Asking early has it ready.
  opening(photo, face) {
    const needed = this.#needed(photo, this.#framing(photo, face)) ?? [wholeOf(photo), SMALL_PHOTO];
    const key = `${photo.id} ${photo.picture} ${needed}`;
    const layer = this.#openings.get(key) ?? fetchLayer(photo.id, ...needed);
    layer.catch(() => this.#openings.delete(key));
    this.#openings.delete(key);
    this.#openings.set(key, layer);
    if (this.#openings.size > OPENINGS) this.#openings.delete(this.#openings.keys().next().value);
    return layer;
  }

  show(photo, face, opening) {
    clearTimeout(this.#timer);
    this.photo = photo;
    this.#layers = { opening };
    if (opening) this.view = this.#framing(photo, face);
  }

  frame(face) {
    this.#moveTo(this.#framing(this.photo, face));
  }

  pan(dx, dy) {
    this.#moveTo({ ...this.view, x: this.view.x + dx, y: this.view.y + dy });
  }

  zoom(factor, [x, y]) {
    const least = this.#framing(this.photo, null).scale / 4;
    const scale = Math.max(least, Math.min(MOST_ZOOM, this.view.scale * factor));
    const ratio = scale / this.view.scale;
    this.#moveTo({ scale, x: x + ratio * (this.view.x - x), y: y + ratio * (this.view.y - y) });
  }

  // Centre a point that is out of sight.
  reveal(point) {
    const spot = toScreen(this.view, point);
    const { size } = this;
    if (spot.some((value, axis) => value < 0 || value > size[axis])) {
      this.pan(size[0] / 2 - spot[0], size[1] / 2 - spot[1]);
    }
  }

  #moveTo(view) {
    this.view = view;
    this.redraw();
    clearTimeout(this.#timer);
    if (Math.max(...this.photo.size) <= SMALL_PHOTO) return;
    this.#timer = setTimeout(() => this.#sharpen().catch((error) => say(error.message)), REST_MS);
  }

  async #sharpen() {
    const { photo, view } = this;
    const layers = this.#layers;
    const needed = this.#needed(photo, view);
    const detail = needed && (await fetchLayer(photo.id, ...needed));
    if (view !== this.view) return;
    layers.detail = detail;
    this.redraw();
    layers.whole ??= await fetchLayer(photo.id, wholeOf(photo), SMALL_PHOTO / 2);
    this.redraw();
  }

  // Clear the canvas, draw the photo, and return the context for whatever goes on top.
  paint() {
    const [width, height] = this.size.map((length) => Math.round(length * devicePixelRatio));
    if (this.canvas.width !== width || this.canvas.height !== height) Object.assign(this.canvas, { width, height });
    const context = this.canvas.getContext("2d");
    context.reset();
    context.scale(devicePixelRatio, devicePixelRatio);
    const sharpness = ({ box, bitmap }) => bitmap.width / (box[2] - box[0]);
    const layers = Object.values(this.#layers).filter(Boolean);
    layers.sort((a, b) => sharpness(a) - sharpness(b)).forEach((layer) => drawLayer(context, this.view, layer));
    return context;
  }
}
