// The list of dialogs with its search and filter. The address keeps the dialog, turn and row.

const PAGE = 200;
const browser = { mark: null, title: null, shown: PAGE, open: null, story: null, at: null };

const marked = (dialog, mark) => dialog.marks[mark] ?? [];

function matching() {
  const query = byId("search").value.trim().toLowerCase();
  const has = (dialog) => [dialog.id, ...dialog.values].some((text) => text.toLowerCase().includes(query));
  return report.dialogs.filter((d) => (!browser.mark || marked(d, browser.mark).length) && has(d));
}

function showList() {
  const dialogs = matching();
  const chip = (mark, title) => {
    const attributes = { "aria-pressed": String(browser.mark === mark), onclick: () => filter(mark, title) };
    return el("button.chip", attributes, title);
  };
  put(
    byId("filters"),
    chip(null, "all"),
    report.tracks.length > 0 && chip("wrong", "with mistakes"),
    browser.mark && browser.mark !== "wrong" && chip(browser.mark, browser.title),
  );
  const listed = report.dialogs.length;
  const among = listed < report.size.dialogs ? `, among the first ${whole(listed)}` : "";
  put(byId("found"), counted(dialogs.length, "dialog") + among);
  const more = () => {
    browser.shown += PAGE;
    showList();
  };
  put(
    byId("list"),
    dialogs.slice(0, browser.shown).map(listEntry),
    dialogs.length > browser.shown && el("button.link", { onclick: more }, "Show more"),
  );
}

function listEntry(dialog) {
  const wrong = marked(dialog, "wrong").length;
  const attributes = {
    title: dialog.id,
    "data-number": dialog.number,
    "aria-current": dialog === browser.open && "true",
    onclick: () => visit(dialog),
  };
  return el(
    "button.entry",
    attributes,
    el("span.id", dialog.id),
    el("span.note", counted(dialog.turns, "turn"), wrong > 0 && [", ", el("span.wrong", `${wrong} wrong`)]),
  );
}

function filter(mark, title) {
  Object.assign(browser, { mark, title, shown: PAGE });
  showList();
  byId("list").scrollTop = 0;
  const [first] = matching();
  if (first && mark) visit(first);
}

function showMarked(mark, title) {
  byId("search").value = "";
  filter(mark, title);
  byId("browser").scrollIntoView();
}

/** Opens a dialog at the first turn that the filter is about. */
function visit(dialog) {
  location.hash = `${dialog.number}/${marked(dialog, browser.mark ?? "wrong")[0] ?? 0}`;
}

function go(turn, row) {
  if (!browser.story?.turns[turn]) return;
  location.replace(`#${browser.open.number}/${turn}${row === null ? "" : `/${row}`}`);
}

async function showAddress() {
  const address = location.hash;
  const [number, turn, row] = address.slice(1).split("/").map((text) => parseInt(text, 10));
  const dialog = report.dialogs[number] ?? report.dialogs[0];
  if (!dialog) return;
  const same = dialog === browser.open;
  const story = same ? browser.story : await unpack(dialog.story);
  if (address !== location.hash) return; // The reader has moved on meanwhile.
  const at = { turn: story.turns[turn] ? turn : 0, row: story.rows[row] ? row : null };
  Object.assign(browser, { open: dialog, story, at });
  for (const entry of document.querySelectorAll(".entry")) {
    entry.setAttribute("aria-current", String(Number(entry.dataset.number) === dialog.number));
  }

  const view = byId("story");
  const focused = view.contains(document.activeElement);
  const { scrollLeft = 0, scrollTop = 0 } = (same && view.querySelector(".scroll")) || {};
  put(view, storyView(dialog, story, at, go));
  const [frame, column] = [".scroll", "th[aria-current]"].map((s) => view.querySelector(s));
  if (!frame) return;
  const right = column.offsetLeft + column.offsetWidth - frame.clientWidth;
  const left = column.offsetLeft - frame.querySelector("th").offsetWidth;
  frame.scrollTo(Math.min(Math.max(scrollLeft, right), left), scrollTop);
  const chosen = view.querySelector(".cell[aria-pressed=true]") ?? column.firstChild;
  if (focused) chosen.focus({ preventScroll: true });
}

function startBrowser() {
  report.dialogs.forEach((dialog, number) => (dialog.number = number));
  byId("search").addEventListener("input", () => {
    browser.shown = PAGE;
    showList();
  });
  addEventListener("hashchange", showAddress);
  addEventListener("keydown", (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!step || !browser.at || event.altKey || event.metaKey || event.target.matches("input")) return;
    event.preventDefault();
    go(browser.at.turn + step, browser.at.row);
  });
  showList();
  showAddress();
}
