// One dialog: the belief over time beside the labels, and the chosen turn explained.

async function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream).json();
}

/** `at` is the chosen turn and row; `go(turn, row)` chooses others. */
function storyView(dialog, story, at, go) {
  const title = el("h2", dialog.id);
  if (!story.turns.length) return [title, el("p.note", "This dialog has no turns.")];
  const step = (label, text, turn) =>
    el("button.step", { "aria-label": label, disabled: !story.turns[turn] && "", onclick: () => go(turn, at.row) }, text);
  const labelled = story.rows.some((row) => row.labelled.includes(1));
  return [
    el(
      "div.heading",
      title,
      el("span.legend.note", el("i.swatch"), "belief", labelled && [el("i.swatch.labelled"), "label"]),
      step("Previous turn", "←", at.turn - 1),
      step("Next turn", "→", at.turn + 1),
    ),
    timeline(story, at, go),
    el("div.turn", said(story.turns[at.turn], at.turn), why(story, at, go)),
  ];
}

function timeline({ turns, rows }, at, go) {
  const heads = turns.map(({ scored }, turn) => {
    const rights = Object.values(scored);
    const outcome = rights.length > 0 && (rights.every(Boolean) ? "right" : "wrong");
    const mark = outcome && el(`span.${outcome}`, outcome === "right" ? "✓" : "✗");
    const attributes = { "aria-label": `Turn ${turn} ${outcome || ""}`, onclick: () => go(turn, null) };
    return el("th", { "aria-current": turn === at.turn && "true" }, el("button", attributes, turn, mark));
  });
  const body = rows.map((row, number) => {
    const above = rows[number - 1];
    const first = above?.track !== row.track || above?.slot !== row.slot;
    const cells = row.p.map((p, turn) => {
      const classes = (row.labelled[turn] ? ".labelled" : "") + (p > 0.62 ? ".strong" : "");
      const attributes = {
        "--p": p,
        tabindex: turn !== at.turn && "-1",
        "aria-label": `${nameOf(row)}, turn ${turn}: ${fixed(p)}${row.labelled[turn] ? ", labelled" : ""}`,
        "aria-pressed": String(turn === at.turn && number === at.row),
        onclick: () => go(turn, number),
      };
      const text = p >= 0.005 ? fixed(p, 2) : row.labelled[turn] ? "0" : "";
      const cell = el(`button.cell${classes}`, attributes, text);
      return el("td", { "aria-current": turn === at.turn && "true" }, cell);
    });
    const name = el("span.name", el("span.slot", first && slotOf(row)), el("span", { title: row.value }, row.value));
    return el(first ? "tr.first" : "tr", el("th", { scope: "row" }, name), cells);
  });
  const head = el("thead", el("tr", el("th.note", "turn"), heads));
  return el("div.scroll", el("table.timeline", head, el("tbody", body)));
}

const slotOf = ({ track, slot }) => (track === "goal" || track === slot ? slot : `${track}: ${slot}`);
const nameOf = (row) => `${slotOf(row)} = ${row.value}`;

function said(turn, number) {
  const entry = (name, ...content) => [el("dt", name), el("dd", content)];
  const scoredLines = (items, tag) =>
    items.map(([text, score]) => el("div.guess", el("span.figure", fixed(score, 2)), el(tag, text)));
  const context = Object.entries(turn.context).map(([key, value]) => `${key} = ${value}`);
  const more = (count) => count > 0 && el("span.note", `and ${whole(count)} more`);
  const mistakes = turn.mistakes.map(({ slot, kind, expected, believed }) =>
    el(
      "p.mistake",
      el("b", slot), ": labelled ", el("b", expected ?? "none"), ", believed ", el("b", believed ?? "none"),
      `. ${report.kinds[kind]}.`,
    ),
  );
  return el(
    "div",
    el("h3", `Turn ${number}`),
    el(
      "dl",
      entry("system", turn.systemWords && el("q", turn.systemWords), el("code", turn.system)),
      context.length > 0 && entry("context", el("code", context.join(", "))),
      turn.facts.length > 0 && entry("facts", el("code", turn.facts.join(", ")), more(turn.moreFacts)),
      (turn.transcript || turn.acts) &&
        entry("label", turn.transcript && el("q", turn.transcript), turn.acts && el("code", turn.acts)),
      turn.words.length > 0 && entry("words", turn.read?.map(readView) ?? scoredLines(turn.words, "q")),
      turn.guesses.length > 0 && entry("heard", scoredLines(turn.guesses, "code"), more(turn.moreGuesses)),
      turn.fired.length > 0 && entry("fired", turn.fired.join(", ")),
    ),
    mistakes,
    turn.notices.map((notice) => el("p.mistake.notice", notice)),
  );
}

/** A text with its phrases' words marked, and then what each phrase made of them. */
function readView({ score, pieces, stretches, unexplained }) {
  const marked = pieces.map(([text, kind]) => (kind ? el(`span.${kind}`, text) : text));
  const meanings = stretches.map(([words, acts, phrase]) =>
    el("div.stretch", el("q", words), " → ", el("code", acts), el("span.note", ` by ${phrase}`)),
  );
  const left = unexplained.map((words, at) => [at > 0 && ", ", el("q", words)]);
  return el(
    "div.guess",
    el("span.figure", fixed(score, 2)),
    el("div", el("q", marked), meanings, left.length > 0 && el("div.stretch.note", "Nothing explains ", left)),
  );
}

function why({ rows }, at, go) {
  if (at.row !== null) return account(rows[at.row], at.turn, () => go(at.turn, null));
  const change = (row) => row.p[at.turn] - (row.p[at.turn - 1] ?? 0);
  const moved = rows.filter((row) => row.parts[at.turn].some((part) => part.headline));
  moved.sort((a, b) => (b.track === "goal") - (a.track === "goal") || Math.abs(change(b)) - Math.abs(change(a)));
  const blocks = moved.map((row) =>
    el(
      "div.account",
      el(
        "h4",
        el("button.link", { onclick: () => go(at.turn, rows.indexOf(row)) }, nameOf(row)),
        el("span.note", `${fixed(row.p[at.turn - 1] ?? 0)} → ${fixed(row.p[at.turn])}`),
      ),
      row.parts[at.turn].map((part) => partView(part)),
    ),
  );
  const hint = `${blocks.length ? "" : "Little or nothing. "}Choose a cell for the whole history of its value.`;
  return el("div", el("h3", "What moved"), blocks, el("p.note", hint));
}

/** A value's parts, from the turn where it last came in. */
function account(row, last, back) {
  const end = row.p.findLastIndex((p, turn) => turn <= last && p > 0);
  const start = end < 0 ? 0 : row.p.findLastIndex((p, turn) => turn < end && p === 0) + 1;
  const parts = row.parts.slice(start, last + 1).flatMap((some, offset) =>
    some.map((part) => ({ ...part, turn: start + offset })),
  );
  const large = parts.filter((part) => part.headline).sort((a, b) => Math.abs(b.amount) - Math.abs(a.amount));
  const small = parts.filter((part) => part.folded);
  const sum = (key) => small.reduce((total, part) => total + part[key], 0);
  return el(
    "div",
    el("h3", `Why ${nameOf(row)} is at ${fixed(row.p[last])}`),
    el(
      "div.account",
      large.map((part) => partView(part, part.turn)),
      small.length > 0 && partView({ amount: sum("amount"), folded: sum("folded") }),
      parts.length === 0 && el("p.note", "Nothing has given it any probability so far."),
    ),
    el("button.link", { onclick: back }, "Show all that moved in this turn"),
  );
}

function partView({ amount, headline, folded, details = [], picks = [] }, turn = null) {
  return el(
    "div.part",
    el(folded ? "span.figure.note" : `span.figure.${amount < 0 ? "wrong" : "right"}`, signed(amount)),
    el(
      "div",
      turn !== null && el("b", `turn ${turn}: `),
      headline ?? el("span.note", counted(folded, "small part")),
      picks.map(({ text, words }) => [el("code", text), words.length > 0 && attention(words)]),
      details.map((line) => el("code", line)),
    ),
  );
}

function attention(words) {
  const most = Math.max(1e-9, ...words.map(([, weight]) => weight));
  const marks = words.map(([word, weight]) => el("mark", { "--p": weight / most, title: `attention ${weight}` }, word));
  return el("div.attention", marks);
}
