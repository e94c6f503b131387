// Numbers, names and legends as the reader sees them.

const WHOLE = new Intl.NumberFormat("en", {maximumFractionDigits: 0});
const SHORT = new Intl.NumberFormat("en", {maximumSignificantDigits: 4});
// A name that has no room keeps this many letters of its end.
const TAIL = 14;

function formatted(value) {
  if (typeof value !== "number") return visible(value ?? "");
  const size = Math.abs(value);
  if (size >= 1e10 || (size > 0 && size < 1e-4)) return value.toExponential(2);
  return (size >= 1000 ? WHOLE : SHORT).format(value);
}

const withUnit = (value, unit) => formatted(value) + (unit ? ` ${unit}` : "");
const counted = (count, noun, plural = `${noun}s`) => `${formatted(count)} ${count === 1 ? noun : plural}`;
const spoken = name => name.replaceAll("_", " ");
const isKnown = value => value != null && value !== "";

/** Text with its control characters spelled out, since they are unseen or turn other letters round. */
function visible(text) {
  const spelled = letter => `\\u${letter.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return String(text).replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, spelled);
}

/** A name on one line. */
function nameLine(name) {
  const letters = [...visible(name).normalize()];
  const cut = letters.length > 2 * TAIL ? letters.length - TAIL : letters.length;
  const halves = [letters.slice(0, cut), letters.slice(cut)].map(half => html("span", {}, half.join("")));
  return html("span", {class: "name", title: letters.join("")}, halves);
}

/** Figures, each of them a name, a value and a unit. */
function figureList(figures) {
  const entry = ({name, value, unit}) =>
    html("div", {title: index.meanings[name]}, html("dt", {}, spoken(name)), html("dd", {}, withUnit(value, unit)));
  return html("dl", {class: "figures"}, figures.filter(({value}) => isKnown(value)).map(entry));
}

const mark = (kind, colour) => html("span", {class: `mark ${kind}`, style: colour && `background: ${colour}`});

function legendOf(row, withRejected) {
  const key = ([kind, colours, text]) =>
    html(
      "li",
      {},
      colours.map(colour => mark(kind, colour)),
      " ",
      visible(text),
    );
  const keys = cardOf(row).legend.map(key);
  if (withRejected) keys.push(html("li", {}, mark("dashed"), " rejected"));
  return html("ul", {class: "legend"}, row.count || row.format === "csv" ? keys : []);
}

function messagesOf(row) {
  const message = (kind, text) => html("p", {class: kind.toLowerCase(), title: text}, `${kind}: ${visible(text)}`);
  const warnings = row.warnings.map(text => message("Warning", text));
  return row.failure ? [message("Failure", row.failure), ...warnings] : warnings;
}

/** How many parts a result has, and how many of them are rejected. */
function partsLine(row) {
  const rejected = reviewOf(row).parts.size;
  return counted(row.count, row.noun, row.plural) + (rejected ? `, ${formatted(rejected)} rejected` : "");
}
