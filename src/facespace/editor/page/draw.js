// Drawing a photo's layers and points on a canvas.
// A view { scale, x, y } puts the photo's point (px, py) at (scale * px + x, scale * py + y).

import { DOUBTFUL } from "./catalogue.js";

// A doubted point also has a ring, and a hidden one is a cross, so that colour is never the only sign.
const COLOURS = { plain: "#4fdc7c", doubted: "#ffab2e", pinned: "#6cb8ff", hidden: "#ff7a90", other: "#c9ced6" };
const PIXELS_SHOW = 12; // from this zoom on, pixels are drawn as squares

export const toScreen = ({ scale, x, y }, [px, py]) => [scale * px + x, scale * py + y];
export const toPhoto = ({ scale, x, y }, [sx, sy]) => [(sx - x) / scale, (sy - y) / scale];

export function boundsOf(points) {
  const xs = points.map(([x]) => x);
  const ys = points.map(([, y]) => y);
  return [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
}

// The view that centres a box on a canvas, with `margin` times its size in sight.
export function fitting([left, top, right, bottom], [width, height], margin = 1) {
  const scale = Math.min(width / Math.max(right - left, 8), height / Math.max(bottom - top, 8)) / margin;
  return { scale, x: (width - scale * (left + right)) / 2, y: (height - scale * (top + bottom)) / 2 };
}

// Point (0, 0) is the centre of the first pixel, so a box of pixels starts half a pixel before its first number.
export const edgesOf = (box) => box.map((value) => value - 0.5);

export function drawLayer(context, view, { box, bitmap }) {
  const [left, top, right, bottom] = edgesOf(box);
  context.imageSmoothingEnabled = view.scale < PIXELS_SHOW;
  context.drawImage(bitmap, ...toScreen(view, [left, top]), view.scale * (right - left), view.scale * (bottom - top));
}

function kindOf(face, index) {
  if (face.hidden.includes(index)) return "hidden";
  if (face.doubts?.[index] >= DOUBTFUL && !face.checked) return "doubted";
  return face.pinned.includes(index) ? "pinned" : "plain";
}

// A light stroke on a dark one shows on any photo.
export function outline(context, colour, width = 1) {
  for (const [style, extra] of [["#0007", 1.5], [colour, 0]]) {
    Object.assign(context, { strokeStyle: style, lineWidth: width + extra });
    context.stroke();
  }
}

export function circle(context, [x, y], radius) {
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
}

export function cross(context, [x, y], radius) {
  context.beginPath();
  for (const sign of [-1, 1]) {
    context.moveTo(x - radius, y - sign * radius);
    context.lineTo(x + radius, y + sign * radius);
  }
}

export function drawFace(context, view, face, { lines, radius, active = true }) {
  const spots = face.points.map((point) => toScreen(view, point));
  context.beginPath();
  for (const line of lines) {
    line.forEach((index, step) => {
      const joined = step > 0 && !face.hidden.includes(index) && !face.hidden.includes(line[step - 1]);
      context[joined ? "lineTo" : "moveTo"](...spots[index]);
    });
  }
  outline(context, active ? "#fffb" : "#fff6", radius / 3);
  spots.forEach((spot, index) => {
    const kind = kindOf(face, index);
    const colour = COLOURS[active ? kind : "other"];
    if (kind === "hidden") {
      cross(context, spot, radius + 1);
      return outline(context, colour, 1.5);
    }
    circle(context, spot, radius);
    outline(context, colour, 0.1);
    context.fillStyle = colour;
    context.fill();
    if (kind === "doubted" && active) {
      circle(context, spot, 2.2 * radius);
      outline(context, colour, radius / 3);
    }
  });
}
