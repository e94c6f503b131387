// The figures of the part under the pointer. They go as soon as anything might have moved from under it.

// A tooltip has no more letters than this.
const LONGEST_TIP = 220;

const tip = byId("tip");
let tipScene = null;
let tipsAskedFor = 0;

function hideTip() {
  tipsAskedFor++;
  tipScene?.point(undefined);
  tipScene = null;
  tip.togglePopover(false);
}

/** Mark and describe the part that the pointer is on. Returns that part, if there is one. */
function hover(scene, event) {
  const part = event.pointerType === "touch" ? undefined : scene.partAt(event);
  if (part === undefined || scene !== tipScene) hideTip();
  if (part !== undefined) {
    tipScene = scene;
    scene.point(part);
    showTip(scene, part, event);
  }
  return part;
}

async function showTip({row, card}, part, {clientX, clientY}) {
  const turn = ++tipsAskedFor;
  const columns = await partColumns(card);
  if (turn !== tipsAskedFor) return;

  const known = columns.filter(column => column.main && isKnown(column.value(part)));
  const figures = known.map(column => `${spoken(column.name)} ${withUnit(column.value(part), column.unit)}`);
  if (hasSalience(row)) figures.unshift(`salience ${shapesOf(card)[part].salience}`);
  const text = `${row.noun} ${part + 1}${reviewOf(row).parts.has(part) ? " (rejected)" : ""}: ${figures.join(", ")}`;
  tip.textContent = text.length > LONGEST_TIP ? `${text.slice(0, LONGEST_TIP)}…` : text;

  tip.style.left = "0";
  tip.togglePopover(true);
  const fitsBelow = clientY + 18 + tip.offsetHeight < innerHeight;
  tip.style.top = `${fitsBelow ? clientY + 18 : clientY - 12 - tip.offsetHeight}px`;
  tip.style.left = `${clamp(clientX + 12, 4, document.documentElement.clientWidth - tip.offsetWidth - 4)}px`;
}

function setUpTooltip() {
  for (const name of ["scroll", "wheel", "keydown", "pointerdown", "pointerout", "resize", "blur", "pagehide"]) {
    addEventListener(name, hideTip, {capture: true, passive: true});
  }
  watch(["shown", "review", "outlines", "salience", "open"], hideTip);
}
