// The settings of all controls. Controls and pictures are both drawn from here, so they cannot disagree.

const STATE = `grouper state ${index.id}`;
const NO_FILTER = {search: "", show: "all", least: null, most: null};

const state = {...NO_FILTER, sort: null, figure: null, outlines: true, salience: 0, open: null, ...storedState()};
const watchers = [];

/** The settings from before a reload, or from before the reader left and came back. */
function storedState() {
  try {
    return JSON.parse(sessionStorage.getItem(STATE));
  } catch {
    return null;
  }
}

function set(changes) {
  const names = Object.keys(changes).filter(name => changes[name] !== state[name]);
  Object.assign(state, changes);
  try {
    sessionStorage.setItem(STATE, JSON.stringify(state));
  } catch {
    // The page then starts afresh next time.
  }
  changed(...names);
}

/** Call `redraw` whenever one of these settings changes. The names "review" and "shown" count as settings too. */
function watch(names, redraw) {
  watchers.push({names, redraw});
}

function changed(...names) {
  for (const watcher of watchers) {
    if (watcher.names.some(name => names.includes(name))) watcher.redraw();
  }
}

/** Tie a control to a setting, both ways. */
function bind(control, name, property = "value", read = value => value) {
  control.addEventListener("input", () => set({[name]: read(control[property])}));
  watch([name], () => {
    // Writing to a box in which the reader types would spoil a number such as "1.".
    if (read(control[property]) !== state[name]) control[property] = state[name] ?? "";
  });
}
