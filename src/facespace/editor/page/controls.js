// Turning a list of commands into a toolbar, the help and key bindings.

import { byId, element } from "./dom.js";

const NAMES = { " ": "Space", Backspace: "Delete" };

const shownKey = (key) => key.replace(/\b[a-z]$/, (letter) => letter.toUpperCase());
const canRun = (command) => command.when?.() ?? true;

// A key as the commands name it. Shift is left out where it only chose the character.
function chordOf({ key, ctrlKey, metaKey, shiftKey, altKey }) {
  const name = NAMES[key] ?? (key.length === 1 ? key.toLowerCase() : key);
  const control = ctrlKey || metaKey;
  const modifiers = [control && "Ctrl", altKey && "Alt", shiftKey && (control || name.length > 1) && "Shift"];
  return [...modifiers.filter(Boolean), name].join("+");
}

export class Controls {
  #commands = [];
  #buttons = new Map();

  // `run` is given a command and the event that called for it.
  constructor(run) {
    this.run = (command, event) => run(() => this.#commands.includes(command) && canRun(command) && command.run(event));
    addEventListener("keydown", (event) => this.#press(event));
    // A click leaves the focus where it is, so that Enter and Space keep their meaning afterwards.
    byId("tools").addEventListener("mousedown", (event) => event.preventDefault());
  }

  use(commands) {
    this.#commands = commands;
    this.#buttons = new Map(commands.filter(({ label }) => label).map((command) => [command, this.#button(command)]));
    byId("tools").replaceChildren(...this.#buttons.values());
    const lines = commands.filter(({ keys }) => keys.length).flatMap(({ keys, shown, help, label }) => [
      element("dt", {}, shown ?? keys.map(shownKey).join("   ")),
      element("dd", {}, help ?? label),
    ]);
    byId("help").querySelector("dl").replaceChildren(...lines);
  }

  #button(command) {
    const { label, keys, help, main } = command;
    const properties = { title: help ?? label, className: main ? "main" : "", onclick: () => this.run(command, {}) };
    const hint = element("kbd", { ariaHidden: "true" }, shownKey(keys[0] ?? "").replace("Shift+", "⇧"));
    return element("button", properties, label, hint);
  }

  refresh() {
    for (const [command, button] of this.#buttons) {
      button.disabled = !canRun(command);
      if (command.on) button.ariaPressed = String(command.on());
    }
  }

  #press(event) {
    const chord = chordOf(event);
    const pressesButton = ["Enter", "Space"].includes(chord) && event.target.closest("nav, #problems");
    if (byId("help").open || pressesButton) return;
    const matches = ({ keys, anyModifier }) => keys.includes(anyModifier ? event.key : chord);
    const command = this.#commands.find(matches);
    if (!command) return;
    event.preventDefault();
    if (command.repeats || !event.repeat) this.run(command, event);
  }
}
