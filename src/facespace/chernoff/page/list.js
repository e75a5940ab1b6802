// The list of faces. It keeps the focus itself, and has the full height, but holds only the faces near the view.
const main = document.querySelector("main");
const CARD = { width: 112, drawing: 129, line: 15, letters: 13 }; // pixels, and the letters that surely fit a line
const SPARE = 200; // faces drawn before and after those in view
const labelLines = Math.min(3, Math.ceil(highest(data.labels.map(({ length }) => length)) / CARD.letters));
const anyGaps = data.values.some((values) => values.includes(null));
let listed = rows, captionOf = null, cards = new Map(), across = 1, step = 1;

// The keys to sort by, and what to show of them under each face.
function ordering() {
  const order = $("order").value;
  if (order === "table") return { keys: rows };
  if (order === "label") return { keys: data.labels, compare: new Intl.Collator(undefined, { numeric: true }).compare };
  if (order === "group") return { keys: data.groups, caption: (row) => data.groupNames[data.groups[row]] };
  if (order === "similar") {
    const keys = distancesFrom(inputsOf(state.like.values));
    return { keys, caption: (row) => `distance ${keys[row].toFixed(2)}` };
  }
  const keys = rows.map(columns[order].cell);
  return { keys, caption: (row) => written(keys[row]) };
}

function sortList() {
  const wanted = $("search").value.trim().toLowerCase(), sign = $("reverse").checked ? -1 : 1;
  const matches = (row) => `${data.labels[row]}\n${data.groupNames[data.groups[row]]}`.toLowerCase().includes(wanted);
  const { keys, caption, compare = (a, b) => a - b } = ordering();
  listed = rows.filter(matches);
  listed.sort((a, b) => (keys[a] === null) - (keys[b] === null) || sign * compare(keys[a], keys[b]));
  captionOf = caption;
  cards = new Map();
  $("count").textContent = `${listed.length.toLocaleString()} of ${rows.length.toLocaleString()} faces`;
  layOutList();
}

function layOutList() {
  across = Math.max(1, Math.floor($("faces").clientWidth / CARD.width));
  step = CARD.drawing + CARD.line * (labelLines + Boolean(captionOf) + anyGaps);
  Object.assign($("faces").style, {
    gridTemplateColumns: `repeat(${across}, minmax(0, 1fr))`,
    gridAutoRows: `${step}px`,
    height: `${step * Math.ceil(listed.length / across)}px`,
  });
  fillList();
}

// How far the list's top lies below the top of the view.
const listTop = () => $("faces").getBoundingClientRect().top - main.getBoundingClientRect().top;

function option(row, place) {
  const caption = captionOf ? [element("b", { className: "key" }, captionOf(row))] : [];
  const made = card("div", row, ...caption);
  return Object.assign(made, { id: `row${row}`, role: "option", ariaPosInSet: place + 1, ariaSetSize: listed.length });
}

function fillList() {
  const hidden = Math.max(0, -listTop()), spare = Math.ceil(SPARE / across);
  const firstLine = Math.max(0, Math.floor(hidden / step) - spare);
  const lastLine = Math.ceil((hidden + main.clientHeight) / step) + spare;
  const near = listed.slice(firstLine * across, lastLine * across);
  cards = new Map(near.map((row, i) => [row, cards.get(row) ?? option(row, firstLine * across + i)]));
  const wanted = [...cards.values()], kept = new Set(wanted);
  for (const gone of [...$("faces").children].filter((made) => !kept.has(made))) gone.remove();
  wanted.forEach((made, i) => made.isConnected || $("faces").insertBefore(made, $("faces").children[i] ?? null));
  $("faces").style.paddingTop = `${firstLine * step}px`;
  markChosen();
}

function markChosen() {
  for (const [row, made] of cards) made.ariaSelected = made.classList.toggle("chosen", row === state.chosen);
  $("faces").setAttribute("aria-activedescendant", cards.get(state.chosen)?.id ?? "");
}

// Scroll as little as brings the chosen face into view.
function revealChosen() {
  const place = listed.indexOf(state.chosen);
  if (place >= 0) {
    const top = listTop() + step * Math.floor(place / across);
    main.scrollTop += Math.min(top, Math.max(0, top + step - main.clientHeight));
  }
  fillList();
}

function moveInList(event) {
  const page = across * Math.max(1, Math.floor(main.clientHeight / step));
  const move = {
    ArrowLeft: -1, ArrowRight: 1, ArrowUp: -across, ArrowDown: across, PageUp: -page, PageDown: page,
    Home: -Infinity, End: Infinity, Enter: 0, " ": 0,
  }[event.key];
  if (move === undefined || event.altKey || event.metaKey || !listed.length) return;
  event.preventDefault();
  const place = listed.indexOf(state.chosen);
  choose(listed[within(place < 0 && Number.isFinite(move) ? 0 : place + move, 0, listed.length - 1)]);
}
