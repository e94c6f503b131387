// The totals, and the commands, versions and models that made the results.

/** A path as one word for a shell. */
function shellWord(path) {
  const safe = path.startsWith("-") ? `./${path}` : path;
  return /^[\w@%+=:,./-]+$/.test(safe) ? safe : `'${safe.replaceAll("'", "'\\''")}'`;
}

const modelName = model => `${model.name} (${model.sha256.slice(0, 8)})`;

/** How some results were made. */
function recipeList({command, version, model}, made) {
  const input = made.length === 1 ? shellWord(made[0].name) : "INPUTS";
  const facts = {
    Command: command ? html("code", {}, visible(`${command} ${input}`)) : "none: it was saved from Python",
    Version: `grouper ${version}`,
    Model: model ? visible(modelName(model)) : "none",
    Result: made.length === 1 ? visible(made[0].result) : counted(made.length, "file"),
  };
  const entries = Object.entries(facts).flatMap(([name, value]) => [html("dt", {}, name), html("dd", {}, value)]);
  return html("dl", {class: "recipe"}, entries);
}

function setUpAbout() {
  const failed = new Set(rows.filter(SHOWS.failed).map(row => row.title)).size;
  const warned = rows.filter(SHOWS.warned).length;
  const totals = [counted(rows.filter(row => !row.failure).length, "result"), `${formatted(failed)} failed`];
  if (warned) totals.push(`${formatted(warned)} with ${warned === 1 ? "a warning" : "warnings"}`);
  fill(byId("totals"), totals.join(", "));

  const versions = new Set(index.recipes.map(recipe => recipe.version));
  const models = new Set(index.recipes.filter(recipe => recipe.model).map(recipe => visible(modelName(recipe.model))));
  const makers = [`grouper ${[...versions].join(" and ")}`, ...[...models].map(model => `model ${model}`)];
  fill(byId("about").firstElementChild, `How it was made: ${makers.join(", ")}`);
  const made = Map.groupBy(results, row => row.recipe);
  fill(
    byId("recipes"),
    [...made].map(([recipe, own]) => recipeList(index.recipes[recipe], own)),
  );
  byId("about").hidden = !results.length;

  let closed = [];
  addEventListener("beforeprint", () => {
    closed = document.querySelectorAll("details:not([open])");
    for (const details of closed) details.open = true;
  });
  addEventListener("afterprint", () => closed.forEach(details => (details.open = false)));
}
