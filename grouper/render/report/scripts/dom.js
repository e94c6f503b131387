// Making elements. Text goes in as text and never as markup, whatever a file or a node is called.

const byId = id => document.getElementById(id);

function withContent(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value != null) element.setAttribute(name, value);
  }
  element.append(...children.flat().filter(child => child != null && child !== false));
  return element;
}

function html(tag, attributes = {}, ...children) {
  return withContent(document.createElement(tag), attributes, children);
}

function svg(tag, attributes = {}, ...children) {
  return withContent(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function fill(element, ...children) {
  element.replaceChildren();
  withContent(element, {}, children);
}

/** Tell the reader of a mishap, at the top of the page. */
function notify(text) {
  byId("notice").textContent = text;
  byId("notice").hidden = false;
}

const clamp = (value, least, most) => Math.max(least, Math.min(most, value));

/** Whether a key is pressed with one that makes it the browser's. */
const isShortcut = event => event.ctrlKey || event.metaKey || event.altKey;
