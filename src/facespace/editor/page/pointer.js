// Mouse, pen and fingers on the canvas: one drags a point or pans, and two pinch.

import { byId } from "./dom.js";
import { toPhoto } from "./draw.js";
import { Move } from "./move.js";

const REACH = { mouse: 14, pen: 14, touch: 26 }; // screen pixels within which a point is taken
const TAP = { mouse: 2, pen: 4, touch: 6 }; // a press that strays no further only selects
const WHEEL_ZOOM = 0.002; // for each pixel of scrolling

// `inTurn` runs a job after the commands that are still under way.
export function listenToPointers(editor, inTurn) {
  const { viewport } = editor;
  const { canvas } = viewport;
  const fingers = new Map();
  let press = null;
  let lastDrag = null; // resolves once it has become a change

  function spotOf({ clientX, clientY }) {
    const { left, top } = canvas.getBoundingClientRect();
    return [clientX - left, clientY - top];
  }

  function grab({ index, point }, event) {
    if (index !== editor.index) editor.choose(index);
    const part = editor.partsOf(point)[0]?.[1] ?? [...editor.face.points.keys()];
    if (event.shiftKey) editor.select(point, part);
    else editor.select(point, editor.selection.includes(point) ? editor.selection : [point]);
    editor.dragging = new Move(editor, editor.carry !== event.altKey, lastDrag);
  }

  function hover(spot) {
    const hit = editor.placing ? null : editor.nearest(spot, REACH.mouse);
    const tip = byId("tip");
    tip.hidden = !hit;
    canvas.style.cursor = hit || editor.placing ? "crosshair" : "grab";
    if (!hit) return;
    tip.textContent = editor.describe(editor.photo.faces[hit.index], hit.point);
    tip.style.left = `${Math.min(spot[0] + 16, canvas.clientWidth - tip.offsetWidth)}px`;
    tip.style.top = `${Math.max(0, spot[1] - 36)}px`;
  }

  function pinch(from, to, other) {
    const gap = (spot) => Math.max(1, Math.hypot(spot[0] - other[0], spot[1] - other[1]));
    viewport.pan((to[0] - from[0]) / 2, (to[1] - from[1]) / 2);
    viewport.zoom(gap(to) / gap(from), [(to[0] + other[0]) / 2, (to[1] + other[1]) / 2]);
  }

  function aim(spot) {
    editor.placing.cursor = toPhoto(viewport.view, spot);
    editor.redraw();
  }

  function abandon() {
    press = editor.dragging = null;
    editor.redraw();
  }

  canvas.addEventListener("pointerdown", (event) => {
    if (!editor.photo || editor.photo.error || event.button === 2) return;
    const spot = spotOf(event);
    canvas.setPointerCapture(event.pointerId);
    fingers.set(event.pointerId, spot);
    if (fingers.size > 1) return abandon();
    const isMain = event.button === 0;
    press = { start: spot, moved: false, places: isMain && editor.placing !== null };
    const hit = isMain && !editor.placing && editor.nearest(spot, REACH[event.pointerType]);
    if (press.places) aim(spot);
    else if (hit) grab(hit, event);
  });

  canvas.addEventListener("pointermove", (event) => {
    if (!editor.photo) return;
    const spot = spotOf(event);
    const last = fingers.get(event.pointerId);
    if (editor.placing && fingers.size < 2) aim(spot);
    if (!last) return hover(spot);
    const shift = [spot[0] - last[0], spot[1] - last[1]];
    if (press && !press.moved) {
      if (Math.hypot(...shift) <= TAP[event.pointerType]) return;
      press.moved = true;
      press.boxes = press.places && editor.placing?.how === "box";
      if (press.boxes) editor.placing.clicks = [toPhoto(viewport.view, press.start)];
    }
    fingers.set(event.pointerId, spot);
    const other = [...fingers].find(([id]) => id !== event.pointerId)?.[1];
    if (other) pinch(last, spot, other);
    else if (editor.dragging) editor.dragging.by(...shift.map((length) => length / viewport.view.scale));
    else if (!press?.boxes) viewport.pan(...shift);
  });

  canvas.addEventListener("pointerup", (event) => {
    fingers.delete(event.pointerId);
    if (!press) return;
    const { dragging, placing } = editor;
    const { moved, places, boxes } = press;
    press = null;
    if (dragging && moved) {
      lastDrag = inTurn(async () => {
        await dragging.commit();
        if (editor.dragging === dragging) editor.dragging = null;
      });
      return;
    }
    abandon();
    const place = toPhoto(viewport.view, spotOf(event));
    if (places && (boxes || !moved)) inTurn(() => placing === editor.placing && placing?.click(place));
    else if (!moved) editor.select(dragging ? editor.point : null);
  });

  canvas.addEventListener("pointercancel", (event) => {
    fingers.delete(event.pointerId);
    abandon();
  });

  canvas.addEventListener("pointerleave", () => (byId("tip").hidden = true));

  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    const speed = event.ctrlKey ? 5 : 1; // a touchpad's pinch comes as small steps with Ctrl
    if (editor.photo?.size) viewport.zoom(Math.exp(-event.deltaY * WHEEL_ZOOM * speed), spotOf(event));
  });
}
