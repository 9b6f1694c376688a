// How often each phrase, rewrite and rule fired, helped and hurt.

function showRules() {
  const scored = report.tracks.length > 0;
  const most = (...keys) => Math.max(1, ...report.rules.flatMap((r) => keys.map((k) => r[k] ?? 0)));
  const scales = { fired: most("fired"), helped: most("helped", "hurt"), hurt: most("helped", "hurt") };
  const columns = scored ? ["fired", "helped", "hurt"] : ["fired"];

  function cells(rule, column) {
    const count = rule[column];
    let figure = el("span.note", rule.off ? "off" : "0");
    if (count == null) figure = el("span.note", { title: "The tracker fails without it" }, "–");
    if (count) figure = drill(`${column} ${rule.name}`, `${rule.name} ${column}`, whole(count));
    return [el("td.figure", figure), el(`td.gauge.${column}`, count > 0 && bar(count / scales[column]))];
  }

  const rows = report.rules.map((rule) =>
    el(
      "tr",
      el("td", el("details", el("summary", rule.name), el("pre", rule.text))),
      el("td.note", rule.scope),
      el("td.note", rule.place),
      columns.map((column) => cells(rule, column)),
    ),
  );
  put(
    byId("rules"),
    el("h2", "Rules"),
    el(
      "p.note",
      "Counts of turns. Choose one to see its dialogs. ",
      scored && "A rule helped a turn that goes wrong when the rule is off, and hurt one that then goes right.",
    ),
    table(["name", "track", "line", ...columns.flatMap((column) => [` ${column}`, ""])], rows),
  );
}
