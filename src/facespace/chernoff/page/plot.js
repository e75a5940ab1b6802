// The scatter plot: dots on a canvas, under a drawing of the ticks and of the ring around the chosen row.
const MARGINS = { right: 16, top: 8, bottom: 20, letter: 7 }; // pixels; the left one fits the ticks' letters
const INSET = 8; // pixels between the frame and the outermost dots
const TICKS = 4;
const CROWD = 2000; // more dots than this are small and have no outline
const plotted = [...columns, ...components];
const ring = shape("circle", { r: 7, fill: "none", stroke: "#1c2430", "stroke-width": 2 });
let placeOf = null, dots = [];

// Multiples of 1, 2 or 5 times a power of ten.
function evenTicks(low, high) {
  const rough = (high - low) / (TICKS + 2), power = 10 ** Math.floor(Math.log10(rough));
  const gap = power * [1, 2, 5, 10].find((times) => times * power >= rough), first = Math.ceil(low / gap);
  return Array.from({ length: Math.floor(high / gap) - first + 1 }, (_, i) => (first + i) * gap);
}

// The number from `low` to `high` that has the fewest digits.
function roundest(low, high) {
  if (low <= 0 && high >= 0) return 0;
  let power = 10 ** Math.ceil(Math.log10(Math.max(-low, high)));
  while (Math.ceil(low / power) * power > high) power /= 10;
  return Math.ceil(low / power) * power;
}

function tickText(value) {
  const plain = Number(value.toPrecision(12)); // not 0.30000000000000004
  return Math.abs(plain) >= 1e6 ? plain.toExponential().replace("+", "") : String(plain);
}

// The range of scores along one axis, and its ticks. Values beyond a column's cap lie at the cap.
function axisOf({ cell, scoreOf, valueAt, logarithmic, cap }) {
  const scores = rows.map(cell).filter((value) => value !== null).map(scoreOf);
  let [low, high] = scores.length ? [lowest(scores), highest(scores)] : [0, 0];
  if (low === high) [low, high] = [low - 1, high + 1];
  const slot = (high - low) / TICKS;
  const inSlot = (_, i) => roundest(valueAt(low + (i + 0.2) * slot), valueAt(low + (i + 0.8) * slot));
  const values = logarithmic ? Array.from({ length: TICKS }, inSlot) : evenTicks(valueAt(low), valueAt(high));
  let ticks = values.map((value) => ({ score: scoreOf(value), text: tickText(value) }));
  for (const [end, sign] of [[low, "≤"], [high, "≥"]].filter(([score]) => Math.abs(score) === cap)) {
    ticks = ticks.filter(({ score }) => Math.abs(score - end) > 0.7 * slot);
    ticks.push({ score: end, text: sign + tickText(Number(valueAt(end).toPrecision(3))) });
  }
  return { ticks, share: (score) => (score - low) / (high - low) };
}

// The ticks whose texts do not run into each other along x. The last, which may mark a cap, always stays.
function apart(ticks, xOf) {
  const clear = (a, b) => 2 * Math.abs(xOf(a.score) - xOf(b.score)) > MARGINS.letter * `${a.text} ${b.text}`.length;
  return ticks.reduceRight((kept, tick) => (kept.every((other) => clear(tick, other)) ? [tick, ...kept] : kept), []);
}

function drawPlot() {
  const { clientWidth: width, clientHeight: height } = $("scatter");
  if (!width) return; // the panel is closed
  const [xColumn, yColumn] = ["x", "y"].map((axis) => plotted[$(axis).value]);
  const [xAxis, yAxis] = [xColumn, yColumn].map(axisOf);
  const left = 6 + MARGINS.letter * highest([2, ...yAxis.ticks.map(({ text }) => text.length)]);
  const right = width - MARGINS.right, top = MARGINS.top, bottom = height - MARGINS.bottom;
  const xOf = (score) => left + INSET + (right - left - 2 * INSET) * xAxis.share(score);
  const yOf = (score) => bottom - INSET - (bottom - top - 2 * INSET) * yAxis.share(score);
  placeOf = (row) => {
    const x = xColumn.cell(row), y = yColumn.cell(row);
    return x === null || y === null ? null : { row, x: xOf(xColumn.scoreOf(x)), y: yOf(yColumn.scoreOf(y)) };
  };
  dots = listed.map(placeOf).filter(Boolean);

  const line = (d) => shape("path", { d, fill: "none", stroke: "#98a2b3" });
  const xTicks = apart(xAxis.ticks, xOf).flatMap(({ score, text }) => [
    line(`M${xOf(score)} ${bottom}v4`),
    shape("text", { class: "x", x: xOf(score), y: bottom + 15, "text-anchor": "middle" }, text),
  ]);
  const yTicks = yAxis.ticks.flatMap(({ score, text }) => [
    line(`M${left} ${yOf(score)}h-4`),
    shape("text", { class: "y", x: left - 6, y: yOf(score) + 4, "text-anchor": "end" }, text),
  ]);
  const frame = line(`M${left} ${top}H${right}V${bottom}H${left}z`);
  $("scatter").replaceChildren(paintedDots(width, height), shape("svg", {}, frame, ...xTicks, ...yTicks, ring));
  ringChosen();
}

function paintedDots(width, height) {
  const canvas = element("canvas", { width: width * devicePixelRatio, height: height * devicePixelRatio });
  const context = canvas.getContext("2d");
  context.scale(devicePixelRatio, devicePixelRatio);
  Object.assign(context, { strokeStyle: data.ink, lineWidth: 0.6, globalAlpha: 0.8 });
  for (const { row, x, y } of dots) {
    context.fillStyle = data.colours[data.groups[row]];
    if (dots.length > CROWD) {
      context.fillRect(x - 1, y - 1, 2, 2);
    } else {
      context.beginPath();
      context.arc(x, y, 3, 0, 2 * Math.PI);
      context.fill();
      context.stroke();
    }
  }
  return canvas;
}

function ringChosen() {
  const place = placeOf?.(state.chosen);
  ring.setAttribute("visibility", place ? "visible" : "hidden");
  ring.setAttribute("cx", place?.x ?? 0);
  ring.setAttribute("cy", place?.y ?? 0);
}

function pickInPlot({ clientX, clientY }) {
  const { left, top } = $("scatter").getBoundingClientRect();
  const away = ({ x, y }) => Math.hypot(left + x - clientX, top + y - clientY);
  if (dots.length) choose(dots.reduce((best, dot) => (away(dot) < away(best) ? dot : best)).row);
}

// Each key steps through the dots in their order along one axis, so all can be reached.
function moveInPlot(event) {
  const [axis, move] = {
    ArrowLeft: ["x", -1], ArrowRight: ["x", 1], ArrowUp: ["y", -1], ArrowDown: ["y", 1],
    Home: ["x", -dots.length], End: ["x", dots.length],
  }[event.key] ?? [];
  if (!axis || event.altKey || event.metaKey || !dots.length) return;
  event.preventDefault();
  const along = [...dots].sort((a, b) => a[axis] - b[axis]);
  choose(along[within(along.findIndex(({ row }) => row === state.chosen) + move, 0, along.length - 1)].row);
}
