// The contact sheet: as many faces as fit the window, a page at a time.

import { fetchLayer } from "./api.js";
import { badgeOf, catalogue, keyOf, nameOf, sortEntries } from "./catalogue.js";
import { byId, changed, element, say, showBadge } from "./dom.js";
import { boundsOf, drawFace, drawLayer, edgesOf, fitting } from "./draw.js";
import { known, load } from "./photos.js";

const TILE = [210, 225]; // the least width and height of a tile, at which a stray point still shows
const THUMBNAIL = 320; // pixels; the size that the server has ready
const GLANCE_MS = 400; // a face that has shown for less cannot have been looked at
const DWELL_MS = 150; // a tile that is pointed at for this long may be opened next

const grid = byId("sheet");

class Tile {
  shownAt = Infinity;
  #version = null;
  #canvas = element("canvas", { width: 2 * TILE[0], height: 2 * TILE[0] });
  #badge = element("span");
  #name = element("span", { className: "name" });

  constructor(entry, listeners) {
    this.entry = entry;
    this.node = element("button", listeners, this.#canvas, this.#badge, this.#name);
  }

  refresh() {
    const badge = badgeOf(this.entry);
    showBadge(this.#badge, badge);
    this.node.className = `tile ${badge.kind}`;
    const { version, waiting, error } = catalogue.photos[this.entry.id];
    this.#name.textContent = nameOf(this.entry);
    this.node.title = error ?? nameOf(this.entry);
    if (waiting || error || version === this.#version) return;
    this.#version = version;
    this.#draw().catch((failure) => say(failure.message));
  }

  async #draw() {
    const photo = await load(this.entry.id);
    const frame = photo.frames[this.entry.face];
    if (!frame || !this.node.isConnected) return;
    const layer = await fetchLayer(photo.id, frame, THUMBNAIL);
    const context = this.#canvas.getContext("2d");
    const face = photo.faces[this.entry.face];
    const scored = face?.points.filter((_, index) => !photo.scheme.unscored.includes(index)) ?? [];
    const inSight = boundsOf([edgesOf(frame).slice(0, 2), edgesOf(frame).slice(2), ...scored]);
    const view = fitting(inSight, [this.#canvas.width, this.#canvas.height]);
    context.reset();
    drawLayer(context, view, layer);
    if (face) drawFace(context, view, face, { lines: photo.scheme.lines, radius: face.points.length > 100 ? 2.5 : 3 });
    this.shownAt = Math.min(this.shownAt, performance.now());
    this.node.dataset.drawn = "";
  }
}

export class Sheet {
  cursor = 0; // the place, among all entries, of the one in hand
  settled = 0; // how many entries keep their places while more faces are found
  columns = 1;
  length = 1; // of a page
  #tiles = new Map();
  #dwell = null;

  // `open` is given an entry's place, and `expect` an entry that may be opened next.
  constructor({ open, expect }) {
    Object.assign(this, { open, expect });
  }

  get start() {
    return this.cursor - (this.cursor % this.length);
  }

  // From a person's first key or touch on, what they have been shown stays in its place.
  settle() {
    this.settled = Math.max(this.settled, this.start + this.length);
  }

  sortAgain() {
    this.cursor = this.settled = 0;
    sortEntries(0);
    this.settle();
    this.render();
  }

  moveBy(steps) {
    this.cursor += steps;
    this.render();
    this.settle();
  }

  render() {
    const { entries } = catalogue;
    const rows = Math.max(1, Math.floor(grid.clientHeight / TILE[1]));
    this.columns = Math.max(1, Math.floor(grid.clientWidth / TILE[0]));
    this.length = rows * this.columns;
    this.cursor = Math.max(0, Math.min(this.cursor, entries.length - 1));
    grid.style.gridTemplate = `repeat(${rows}, 1fr) / repeat(${this.columns}, 1fr)`;

    const page = entries.slice(this.start, this.start + this.length);
    this.#tiles = new Map(page.map((entry) => [keyOf(entry), this.#tiles.get(keyOf(entry)) ?? this.#tile(entry)]));
    const nodes = [...this.#tiles.values()].map((tile) => tile.node);
    const hasFocus = document.activeElement === document.body || grid.contains(document.activeElement);
    const inHand = nodes[this.cursor - this.start];
    const isSame = nodes.length === grid.children.length && nodes.every((node, at) => node === grid.children[at]);
    if (!isSame) grid.replaceChildren(...nodes);
    if (hasFocus) inHand?.focus();
    changed();
  }

  refresh() {
    this.#tiles.forEach((tile) => tile.refresh());
  }

  #tile(entry) {
    const take = () => (this.cursor = catalogue.entries.findIndex((other) => keyOf(other) === keyOf(entry)));
    const expect = () => {
      clearTimeout(this.#dwell);
      this.#dwell = setTimeout(() => this.expect(entry), DWELL_MS);
    };
    const onfocus = () => {
      take();
      expect();
    };
    return new Tile(entry, { onclick: () => this.open(take()), onfocus, onpointerenter: expect });
  }

  get caption() {
    return `Page ${this.start / this.length + 1} of ${Math.max(1, Math.ceil(catalogue.entries.length / this.length))}`;
  }

  toggleChecked() {
    const entry = catalogue.entries[this.cursor];
    const photo = known(entry.id);
    photo?.check(entry.face, !(photo.faces[entry.face]?.checked ?? photo.faceless));
  }

  // Check every face on the page that has been in sight, and turn the page if that was all of them.
  checkPage() {
    const tiles = [...this.#tiles.values()].filter(({ entry }) => !catalogue.photos[entry.id].error);
    const seen = tiles.filter((tile) => performance.now() - tile.shownAt > GLANCE_MS);
    for (const { entry } of seen) {
      if (known(entry.id).faces[entry.face]) known(entry.id).check(entry.face, true);
    }
    if (seen.length < tiles.length) say(`${tiles.length - seen.length} had not been shown yet, and stay unchecked.`);
    else this.moveBy(this.start + this.length - this.cursor);
  }
}
