// The table: its columns' scales, and the mapping's inputs for a row. This mirrors scales.py and columns.py.
const rows = data.labels.map((_, row) => row);
const lowest = (numbers) => numbers.reduce((a, b) => Math.min(a, b), Infinity);
const highest = (numbers) => numbers.reduce((a, b) => Math.max(a, b), -Infinity);
const within = (number, low, high) => Math.min(Math.max(number, low), high);
const written = (value, digits = 7) => (value === null ? "missing"
  : String(Number.isInteger(value) ? value : Number(value.toPrecision(digits))));

const columns = data.columns.map(({ name }, k) => {
  const [centre, scale, origin, unit] = ["centre", "scale", "origin", "unit"].map((field) => data.scales[field][k]);
  const cap = data.scales.cap[k] ?? Infinity;
  const bent = (value) => (unit ? Math.asinh((value - origin) / unit) : value);
  const unbent = (value) => (unit ? origin + unit * Math.sinh(value) : value);
  return {
    name,
    logarithmic: unit > 0,
    cap,
    extent: data.scales.extent.map((ends) => ends[k]),
    cell: (row) => data.values[row][k],
    scoreOf: (value) => (value === null ? 0 : within((bent(value) - centre) / scale, -cap, cap)),
    valueAt: (score) => unbent(centre + score * scale),
  };
});

function inputsOf(values) {
  const amounts = columns.map(({ scoreOf, valueAt }, k) => (data.raw ? values[k] ?? valueAt(0) : scoreOf(values[k])));
  if (!data.components.length) return amounts.map((amount, k) => amount * data.mix[k][k]);
  return data.mix.map((mix) => mix.reduce((sum, share, k) => sum + share * amounts[k], 0));
}

const inputs = data.values.map(inputsOf);

// The plot takes a principal component as it takes a column.
const components = data.components.map(({ name }, k) => (
  { name, cap: Infinity, cell: (row) => inputs[row][k], scoreOf: Number, valueAt: Number }
));

function distancesFrom(place) {
  return inputs.map((other) => Math.sqrt(other.reduce((sum, value, k) => sum + (value - place[k]) ** 2, 0)));
}
