// Small helpers for the page. Text always enters it as text, never as markup.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

export function showBadge(node, { text, kind }) {
  node.textContent = text;
  node.className = `badge ${kind}`;
}

export function say(text) {
  byId("status").textContent = text;
}

// Whatever changes what the header, the toolbar or the list of problems shows announces it here.
export const changed = () => document.dispatchEvent(new Event("changed"));
export const onChange = (listener) => document.addEventListener("changed", listener);
