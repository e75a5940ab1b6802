// What is chosen, how the controls change it, and how it outlasts Back and a reload.
const CONTROLS = { search: "value", order: "value", reverse: "checked", x: "value", y: "value" };
const faceOf = (row) => ({ chosen: row, values: [...data.values[row]] });
// `values` are the chosen row's as the sliders have changed them. `like` is the face that the order by similarity
// starts from; it does not follow a choice, which would move the faces from under the pointer.
const state = { ...faceOf(0), like: faceOf(0) };

function choose(row) {
  Object.assign(state, faceOf(row));
  showPanel();
  ringChosen();
  setPanel(true);
}

// On a phone the panel takes its room from the list.
function setPanel(open) {
  document.body.classList.toggle("open", open);
  layOutList();
  revealChosen();
}

function relist() {
  main.scrollTop = 0;
  const inUse = $("order").value === "similar";
  $("similar").textContent = inUse ? `Most like: ${nameOf(state.like)}` : "Most like the chosen face";
  sortList();
  drawPlot();
}

function reorder() {
  state.like = { chosen: state.chosen, values: [...state.values] };
  relist();
}

// Enter chooses the face whose whole label was typed, or else the first match.
function chooseMatch({ key }) {
  if (key !== "Enter" || !listed.length) return;
  const wanted = $("search").value.trim().toLowerCase();
  choose(listed.find((row) => data.labels[row].toLowerCase() === wanted) ?? listed[0]);
}

function closePanel() {
  setPanel(false);
  $("faces").focus({ preventScroll: true });
}

// The tab's own storage holds the view. A browser may forbid it, and the page then starts afresh.
function remember() {
  const controls = Object.entries(CONTROLS).map(([id, property]) => [id, $(id)[property]]);
  const view = { digest: data.digest, state, controls, page: document.body.className, scrolled: -listTop() };
  try { sessionStorage.setItem(location.pathname, JSON.stringify(view)); } catch { /* forbidden */ }
}

function remembered() {
  if (performance.getEntriesByType("navigation")[0]?.type === "navigate") return null;
  try {
    const view = JSON.parse(sessionStorage.getItem(location.pathname));
    return view?.digest === data.digest ? view : null; // the file may have been written again
  } catch { return null; }
}

function start() {
  fillLegend($("legend"), data.columns);
  if (components.length) fillLegend($("components"), data.components);
  const first = components.length ? columns.length : 0;
  $("x").value = first;
  $("y").value = Math.min(first + 1, plotted.length - 1);
  const view = remembered();
  if (view) {
    Object.assign(state, view.state);
    for (const [id, value] of view.controls) $(id)[CONTROLS[id]] = value;
    document.body.className = view.page;
  }
  relist();
  showPanel();
  if (view?.scrolled > 0) main.scrollTop = listTop() + view.scrolled;
}

// On a phone little of the panel is in view, so the values come first.
const phone = matchMedia("(max-width: 720px), (max-height: 480px)");
phone.onchange = () => {
  $("sections").prepend($(phone.matches ? "values" : "plot"));
  $("sections").append($(phone.matches ? "plot" : "values"));
};
phone.onchange();

$("search").oninput = $("reverse").onchange = relist;
$("search").onkeydown = chooseMatch;
$("order").onchange = reorder;
$("faces").onkeydown = moveInList;
$("faces").addEventListener("focus", () => $("faces").matches(":focus-visible") && revealChosen());
$("x").onchange = $("y").onchange = drawPlot;
$("scatter").onclick = pickInPlot;
$("scatter").onkeydown = moveInPlot;
$("reset").onclick = () => choose(state.chosen);
$("liken").onclick = () => {
  $("order").value = "similar";
  $("reverse").checked = false;
  reorder();
};
$("close").onclick = closePanel;
addEventListener("keydown", ({ key }) => key === "Escape" && phone.matches && closePanel());
main.onscroll = fillList;
onpagehide = remember;
start();
new ResizeObserver(layOutList).observe(main);
new ResizeObserver(drawPlot).observe($("scatter"));
for (const details of document.querySelectorAll("details")) details.ontoggle = fillList;
