// A row's inputs to its points and its drawing. Every number comes from Python, in `data`.
const $ = (id) => document.getElementById(id);

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

function pointsOf(place) {
  const points = Float64Array.from([...data.base, 1, 0]);
  place.forEach((input, k) => {
    const held = data.limit ? within(input, -data.limit, data.limit) : input;
    const amount = held + (data.eases ? Math.tanh(input - held) : 0);
    data.effects[k].forEach((effect, at) => { points[at] += amount * effect; });
  });
  for (const [upper, lower, gap, share] of data.stops) {
    upper.forEach((top, i) => {
      const above = 2 * top + 1, below = 2 * lower[i] + 1, short = Math.max(0, gap - points[below] + points[above]);
      points[above] -= share * short;
      points[below] += (1 - share) * short;
    });
  }
  return points;
}

const UNITS = 1000; // of a drawing's coordinates in a face's width

function drawFace(place, colour) {
  const points = pointsOf(place);
  const vertices = data.pen.map((mix) => {
    let x = 0, y = 0;
    for (const [at, real, imaginary] of mix) {
      x += real * points[2 * at] - imaginary * points[2 * at + 1];
      y += real * points[2 * at + 1] + imaginary * points[2 * at];
    }
    return `${Math.round(UNITS * x)} ${Math.round(UNITS * y)}`;
  });
  const paths = data.strokes.map(({ start, stop, fills, outlined }) => shape("path", {
    d: `M${vertices.slice(start, stop).join(" ")}${fills.length ? "z" : ""}`,
    fill: fills.length ? `rgb(${fills[colour]})` : "none",
    stroke: outlined ? data.ink : "none",
  }));
  const viewBox = data.view.map((length) => UNITS * length).join(" ");
  const lines = { "stroke-width": 13, "stroke-linejoin": "round" }; // as wide as in the SVG and PDF outputs
  return shape("svg", { class: "drawing", viewBox, "aria-hidden": true, ...lines }, ...paths);
}

const gapsOf = (row) => data.values[row].filter((value) => value === null).length;

// A row's face over its label and any further lines.
function card(tag, row, ...lines) {
  const label = data.labels[row], gaps = gapsOf(row);
  const made = element(tag, { className: "face", title: label },
    drawFace(inputs[row], data.groups[row]), element("span", {}, label), ...lines);
  if (gaps) made.append(element("em", { className: "missing" }, `? ${gaps} missing`));
  // The first click of a double click may have put another face under the pointer.
  made.onclick = ({ detail }) => detail > 1 || choose(row);
  return made;
}

// An entry is drawn when it comes into view, since a table may have thousands of columns.
function fillLegend(details, entries) {
  const plain = data.colours.length - 1, waiting = new Map();
  const watcher = new IntersectionObserver((changes) => {
    for (const { target } of changes.filter(({ isIntersecting }) => isIntersecting)) {
      const { shown, inputs: levels } = waiting.get(target);
      const faces = levels.map((place, level) => (
        element("div", { className: "face" }, drawFace(place, plain), shown[level])
      ));
      target.append(element("div", {}, ...faces));
      watcher.unobserve(target);
    }
  }, { root: document.querySelector("main"), rootMargin: "200%" });
  for (const entry of entries) {
    const caption = entry.caption.map((line) => element("small", {}, line));
    const made = element("div", { className: "entry" }, element("b", {}, entry.name), ...caption);
    waiting.set(made, entry);
    watcher.observe(details.lastElementChild.appendChild(made));
  }
}
