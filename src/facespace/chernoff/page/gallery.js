const $ = (id) => document.getElementById(id);
const rows = data.labels.map((_, row) => row);
const groupNames = {{ drawing.group_colours | list | tojson }};
const PAGE = 120, PLOT = [320, 190];
let chosen = 0, listed = rows, places = [];

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const brief = (value) => String(Number(value.toPrecision(Math.abs(value) < 1 ? 2 : 4)));

function card(row, width) {
  const gaps = data.values[row].filter((value) => value === null).length;
  const made = element("button", { className: "face", title: data.labels[row], onclick: () => choose(row) },
    drawFace(element("canvas"), width, data.inputs[row], data.groups[row]), element("span", {}, data.labels[row]));
  if (gaps) made.append(element("em", { className: "missing" }, `? ${gaps} missing`));
  made.dataset.row = row;
  made.classList.toggle("chosen", row === chosen);
  return made;
}

// Faces are drawn a page at a time, as the end of the list scrolls into view.
const pager = new IntersectionObserver(([end]) => end.isIntersecting && addPage(), { root: document.querySelector("main") });

function addPage() {
  const shown = $("faces").childElementCount;
  $("faces").append(...listed.slice(shown, shown + PAGE).map((row) => card(row, 108)));
  pager.disconnect();
  if (shown + PAGE < listed.length) pager.observe($("more"));
}

function distancesFrom(inputs) {
  return data.inputs.map((other) => other.reduce((sum, value, k) => sum + (value - inputs[k]) ** 2, 0));
}

function list() {
  const wanted = $("search").value.trim().toLowerCase(), order = $("order").value, sign = $("reverse").checked ? -1 : 1;
  const keys = { table: () => rows, label: () => data.labels, group: () => data.groups,
    similar: () => distancesFrom(data.inputs[chosen]) }[order]?.() ?? data.values.map((values) => values[order]);
  const compare = order === "label" ? new Intl.Collator(undefined, { numeric: true }).compare : (a, b) => a - b;
  listed = rows.filter((row) => `${data.labels[row]}\n${groupNames[data.groups[row]]}`.toLowerCase().includes(wanted))
    .sort((a, b) => (keys[a] === null) - (keys[b] === null) || sign * compare(keys[a], keys[b]));
  $("count").textContent = `${listed.length.toLocaleString()} of ${rows.length.toLocaleString()} faces`;
  $("faces").replaceChildren();
  document.querySelector("main").scrollTop = 0;
  addPage();
  plot();
}

function plot() {
  const context = sized($("scatter"), ...PLOT), radius = rows.length > 2000 ? 1.2 : 2.5;
  const [xs, ys] = ["x", "y"].map((axis, side) => {
    const values = data.inputs.map((inputs) => inputs[$(axis).value] * (side ? -1 : 1));
    const low = values.reduce((a, b) => Math.min(a, b)), span = values.reduce((a, b) => Math.max(a, b)) - low || 1;
    return values.map((value) => 8 + (PLOT[side] - 16) * (value - low) / span);
  });
  places = rows.map((row) => [xs[row], ys[row]]);
  for (const row of listed) {
    context.fillStyle = `${data.colours[data.groups[row]]}a0`;
    context.fillRect(xs[row] - radius, ys[row] - radius, 2 * radius, 2 * radius);
  }
  context.arc(...places[chosen], 7, 0, 7);
  context.lineWidth = 2;
  context.stroke();
}

// A slider holds the mapping's input; beside it stands the same value in the column's own units.
const sliders = data.axes.map(({ name, feature, shown, inputs }) => {
  const reach = 0.4 * (inputs[2] - inputs[0]), output = element("output");
  const input = element("input", { type: "range", min: inputs[0] - reach, max: inputs[2] + reach, step: "any" });
  $("sliders").append(element("label", { title: feature }, element("span", {}, name), input, output));
  const show = (value) => brief(shown[1] + (value - inputs[1]) * (shown[2] - shown[0]) / (inputs[2] - inputs[0]));
  return { input, output, show };
});

function showLive(inputs) {
  sliders.forEach(({ input, output, show }, k) => {
    input.value = inputs[k];
    input.oninput = () => showLive(inputs.with(k, input.valueAsNumber));
    output.value = show(inputs[k]);
  });
  drawFace($("live"), 140, inputs, data.groups[chosen]);
  const distances = distancesFrom(inputs), nearest = [];
  for (const row of rows) {
    if (row === chosen || distances[row] >= distances[nearest[4]]) continue;
    nearest.push(row);
    nearest.sort((a, b) => distances[a] - distances[b]).splice(5);
  }
  $("neighbours").replaceChildren(...nearest.map((row) => card(row, 58)));
}

function choose(row) {
  chosen = row;
  $("name").textContent = [data.labels[row], groupNames[data.groups[row]]].filter(Boolean).join(" · ");
  $("values").replaceChildren(...data.columns.map((name, k) =>
    element("div", {}, element("span", {}, name), element("b", {}, String(data.values[row][k] ?? "missing")))));
  for (const face of $("faces").children) face.classList.toggle("chosen", Number(face.dataset.row) === row);
  showLive(data.inputs[row]);
  $("order").value === "similar" ? list() : plot();
}

const middle = data.axes.map(({ inputs }) => inputs[1]);
$("legend").append(...data.axes.map(({ name, feature, shown, inputs }, k) => element("div", {},
  element("div", {}, element("b", {}, name), element("br"), element("small", {}, feature)),
  ...inputs.map((input, level) => element("div", { className: "face" },
    drawFace(element("canvas"), 70, middle.with(k, input), data.colours.length - 1), brief(shown[level]))))));

$("scatter").onclick = ({ offsetX, offsetY }) => {
  const away = (row) => Math.hypot(places[row][0] - offsetX, places[row][1] - offsetY);
  if (listed.length) choose(listed.reduce((best, row) => (away(row) < away(best) ? row : best)));
};
$("search").oninput = $("order").onchange = $("reverse").onchange = list;
$("x").onchange = $("y").onchange = plot;
$("reset").onclick = () => showLive(data.inputs[chosen]);
$("y").selectedIndex = Math.min(1, data.axes.length - 1);
list();
choose(0);
