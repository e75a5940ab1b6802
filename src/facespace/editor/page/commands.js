// Every command, once: its keys, its button if it has a label, and its line of the help.
// `when` says whether it can run now, `on` whether its button shows as pressed, `repeats` whether a held key repeats.

import { catalogue, isOutOfOrder } from "./catalogue.js";
import { byId } from "./dom.js";
import { toScreen } from "./draw.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const PANS = { a: [1, 0], d: [-1, 0], w: [0, 1], s: [0, -1] };
const PAN_STEP = 80; // screen pixels
const AIM_STEP = 5; // screen pixels
const ZOOM_STEP = 1.4;

const HELP = { label: "Help", keys: ["?"], help: "Show these keys", run: () => byId("help").showModal() };

export function sheetCommands({ sheet, open }) {
  const turn = (pages) => () => sheet.moveBy(pages * sheet.length);
  return [
    { label: "Check page", keys: ["Shift+Enter"], main: true, run: () => sheet.checkPage(),
      help: "Mark every face on this page as checked, and turn the page" },
    { label: "Open", keys: ["Enter"], help: "Edit the face in hand", run: () => open(sheet.cursor) },
    { keys: ["Space"], help: "Mark the face in hand as checked, or as not", run: () => sheet.toggleChecked() },
    { keys: Object.keys(ARROWS), shown: "Arrows", repeats: true, help: "Take another face in hand",
      run: ({ key }) => sheet.moveBy(ARROWS[key][0] + ARROWS[key][1] * sheet.columns) },
    { label: "Previous page", keys: ["p", "PageUp"], when: () => sheet.start > 0, run: turn(-1) },
    { label: "Next page", keys: ["n", "PageDown"], run: turn(1),
      when: () => sheet.start + sheet.length < catalogue.entries.length },
    { label: "Sort again", keys: ["r"], on: () => isOutOfOrder(sheet.settled), run: () => sheet.sortAgain(),
      help: "Put the doubtful faces first again. It lights up when more have been found" },
    HELP,
  ];
}

export function editorCommands({ editor, advance, checkAndAdvance, close }) {
  const { viewport } = editor;
  const isReadable = () => !editor.photo.error;
  const hasFace = () => editor.face !== undefined && !editor.placing;
  const hasSelection = () => editor.selection.length > 0;
  const allOn = (list) => () =>
    hasSelection() && editor.selection.every((point) => editor.face?.[list].includes(point));

  function arrow({ key, shiftKey, altKey }) {
    const [dx, dy] = ARROWS[key].map((sign) => sign * (shiftKey ? 10 : altKey ? 0.25 : 1));
    const { placing } = editor;
    if (placing) {
      const step = AIM_STEP / viewport.view.scale;
      placing.cursor = [placing.cursor[0] + step * dx, placing.cursor[1] + step * dy];
      return viewport.reveal(placing.cursor);
    }
    return hasSelection() ? editor.nudge(dx, dy) : dx && advance(Math.sign(dx));
  }

  function escape() {
    if (editor.placing) editor.placing = null;
    else if (hasSelection()) editor.select(null);
    else close();
  }

  function zoom(factor) {
    const point = editor.placing?.cursor ?? editor.face?.points[editor.point];
    viewport.zoom(factor, point ? toScreen(viewport.view, point) : viewport.size.map((length) => length / 2));
  }

  const placeBy = (how) => ({
    when: isReadable,
    on: () => editor.placing?.how === how,
    run: () => editor.startPlacing(how),
  });

  return [
    { label: "Sheet", keys: [], run: close },
    { keys: ["Escape"], help: "Let go of the point; then back to the contact sheet", run: escape },
    { label: "Check", keys: ["Enter"], main: true, help: "Mark this face as checked, and open the next unchecked one",
      run: () => (editor.placing ? editor.placing.click() : checkAndAdvance()) },
    { label: "Uncheck", keys: ["Shift+Enter"], when: () => editor.face?.checked ?? editor.photo.faceless,
      help: "Take the check back", run: () => editor.photo.check(editor.index, false) },
    { label: "Previous", keys: ["p", "PageUp"], help: "The previous face", run: () => advance(-1) },
    { label: "Next", keys: ["n", "PageDown"], help: "The next face, leaving this one as it is", run: () => advance(1) },
    { keys: ["o"], when: hasFace, help: "Another face of this photo", run: () => editor.otherFace() },
    { label: "Undo", keys: ["Ctrl+z"], repeats: true, when: () => editor.photo.past.length > 0,
      run: () => editor.photo.undo() },
    { label: "Redo", keys: ["Ctrl+y", "Ctrl+Shift+z"], repeats: true, when: () => editor.photo.future.length > 0,
      run: () => editor.photo.redo() },
    { keys: Object.keys(ARROWS), shown: "Arrows", repeats: true, anyModifier: true, run: arrow,
      help: "Nudge by a pixel: ten with Shift, a quarter with Alt. With no point in hand, go to another face" },
    { keys: [",", "."], repeats: true, when: hasFace, help: "The previous or next point",
      run: ({ key }) => editor.step(key === "." ? 1 : -1) },
    { keys: ["<", ">"], repeats: true, when: hasFace, help: "The previous or next part",
      run: ({ key }) => editor.stepPart(key === ">" ? 1 : -1) },
    { keys: ["x"], when: hasFace, help: "The most doubted point, then the next", run: () => editor.nextDoubted() },
    { label: "Part", keys: ["g"], when: hasFace, on: () => editor.selection.length > 1, run: () => editor.widen(),
      help: "Select the point's part, then the whole face. Shift and a drag also moves a part" },
    { label: "Hide", keys: ["h"], when: hasSelection, on: allOn("hidden"), run: () => editor.toggleHidden(),
      help: "Mark the selection as hidden in the photo, or as seen" },
    { label: "Carry", keys: ["c"], on: () => editor.carry, run: () => editor.toggleCarry(),
      help: "Whether a point carries its free neighbours along. Alt reverses it for one drag" },
    { label: "Pin", keys: ["k"], when: hasSelection, on: allOn("pinned"), run: () => editor.togglePinned(),
      help: "Keep the selection from being carried, or free it. A point that you move is pinned" },
    { label: "Free all", keys: ["u"], when: () => editor.face?.pinned.length > 0, run: () => editor.freeAll(),
      help: "Unpin every point of this face" },
    { label: "Box", keys: ["b"], help: "Add a face by a box", ...placeBy("box") },
    { label: "3 clicks", keys: ["t"], help: "Add a face by three clicks", ...placeBy("clicks") },
    { label: "Remove", keys: ["Delete"], when: hasFace, help: "Remove this face", run: () => editor.removeFace() },
    { label: "Fit", keys: ["f"], when: isReadable, help: "Fill the window with the face",
      run: () => viewport.frame(editor.face) },
    { keys: ["0"], when: isReadable, help: "Show the whole photo", run: () => viewport.frame(null) },
    { keys: ["+", "=", "-"], shown: "+ -", repeats: true, when: isReadable, help: "Zoom; so do the wheel and a pinch",
      run: ({ key }) => zoom(key === "-" ? 1 / ZOOM_STEP : ZOOM_STEP) },
    { keys: Object.keys(PANS), repeats: true, when: isReadable, help: "Pan; so does a drag beside the points",
      run: ({ key }) => viewport.pan(...PANS[key.toLowerCase()].map((sign) => sign * PAN_STEP)) },
    { label: "Photo only", keys: ["v"], on: () => editor.bare, help: "Take the points out of the way, or show them",
      run: () => (editor.bare = !editor.bare) },
    HELP,
  ];
}
