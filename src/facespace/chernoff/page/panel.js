// The panel: the chosen face as the sliders have changed it, its values and its neighbours.
const STEPS = 100; // of a slider
const LEVELS = 12; // a column that repeats at most this many values, such as 4, 6 and 8 cylinders, takes no others
const NEIGHBOURS = 5;

// The values that a slider stops at: inside the column's range, and no finer than its own values.
function stopsOf({ cell, extent, scoreOf, valueAt }) {
  const known = rows.map(cell).filter((value) => value !== null), distinct = [...new Set([...known, ...extent])];
  const sorted = (values) => [...new Set(values)].sort((a, b) => a - b);
  const yesOrNo = distinct.every((value) => value === 0 || value === 1);
  if (yesOrNo || (distinct.length <= LEVELS && known.length >= 2 * distinct.length)) return sorted(distinct);
  const low = lowest(distinct), high = highest(distinct);
  const at = (i) => valueAt(scoreOf(low) + (scoreOf(high) - scoreOf(low)) * i / STEPS);
  const decimals = [0, 1, 2, 3, 4, 5, 6].find((count) => distinct.every((value) => +value.toFixed(count) === value));
  const between = Array.from({ length: STEPS - 1 }, (_, i) => {
    const needed = Math.ceil(-Math.log10(at(i + 1) - at(i)));
    return Number(at(i + 1).toFixed(within(needed, 0, decimals ?? 100)));
  });
  return sorted([low, ...between.filter((value) => value > low && value < high), high]);
}

const sliders = columns.map((column, k) => {
  const stops = stopsOf(column), output = element("output", { ariaHidden: true });
  const input = element("input", { type: "range", max: stops.length - 1, autocomplete: "off" });
  const title = data.components.length ? "" : data.columns[k].caption[0];
  $("sliders").append(element("label", { title }, element("span", {}, column.name), input, output));
  // The row's own value takes the place of the nearest stop, so that a slider can be put back.
  function stopOf(value) {
    const away = stops.map((stop) => Math.abs(stop - (value ?? column.valueAt(0))));
    return away.indexOf(lowest(away));
  }
  input.oninput = () => {
    const own = column.cell(state.chosen), stop = input.valueAsNumber, atEnd = stop === 0 || stop === stops.length - 1;
    state.values[k] = stop === stopOf(own) && !atEnd ? own : stops[stop];
    showPanel();
  };
  return (value) => {
    input.value = stopOf(value);
    output.value = input.ariaValueText = written(value);
    output.classList.toggle("changed", value !== column.cell(state.chosen));
  };
});

const changedIn = ({ chosen, values }) => columns.filter(({ cell }, k) => values[k] !== cell(chosen));
const nameOf = (face) => (changedIn(face).length ? "Edited from " : "") + data.labels[face.chosen];

// An edited face is no row of the table, so the row that it came from is a neighbour like any other.
function nearestRows(place, excluded) {
  const distances = distancesFrom(place), nearest = [];
  for (const row of rows) {
    if (row === excluded || distances[row] >= distances[nearest[NEIGHBOURS - 1]]) continue;
    nearest.push(row);
    nearest.sort((a, b) => distances[a] - distances[b]).splice(NEIGHBOURS);
  }
  return nearest;
}

function showPanel() {
  const { chosen, values } = state, place = inputsOf(values), changed = changedIn(state).map(({ name }) => name);
  const heading = [nameOf(state), data.groupNames[data.groups[chosen]]].filter(Boolean).join(" · ");
  if ($("name").textContent !== heading) $("name").textContent = heading; // a screen reader reads out every change
  $("changes").textContent = changed.length ? `Changed: ${changed.join(", ")}` : "";
  $("live").replaceChildren(drawFace(place, changed.length ? data.colours.length - 1 : data.groups[chosen]));
  sliders.forEach((show, k) => show(values[k]));

  $("near").textContent = `Nearest to ${changed.length ? "the edited face" : "this row"}`;
  const focused = [...$("neighbours").children].indexOf(document.activeElement);
  const nearest = nearestRows(place, changed.length ? null : chosen);
  $("neighbours").replaceChildren(...nearest.map((row) => card("button", row)));
  if (focused >= 0) ($("neighbours").children[focused] ?? $("neighbours").lastChild).focus({ preventScroll: true });
}
