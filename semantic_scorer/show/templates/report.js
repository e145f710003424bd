"use strict";

// Only one page of answers is ever in the document, which keeps large reports quick.
const PAGE_SIZE = 10;

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const form = byId("filters");
const mainMode = data.modes.at(-1);
const sampled = data.answers.some((answer) => answer.sample > 0);

const view = { answers: [], page: 0, scores: "" };

function verdict([matched, start, end, detail]) {
  return { matched: Boolean(matched), start, end, detail };
}

for (const answer of data.answers) {
  answer.case = data.cases[answer.case];
  answer.margin = Infinity;
  const counts = { bullet: 0, assumption: 0 };
  answer.points.forEach((point, index) => {
    [point.kind, point.text] = answer.case.points[index];
    point.tag = point.kind[0].toUpperCase() + ++counts[point.kind];
    for (const mode of data.modes) point[mode] = verdict(point[mode]);
    // With no evidence, no threshold would make it match.
    if (point.semantic?.end) {
      const distance = Math.abs(point.semantic.detail - data.thresholds[point.kind]);
      answer.margin = Math.min(answer.margin, Math.round(distance * 1e6) / 1e6);
    }
  });
}

// Choosing answers

const fold = (text) => text.normalize("NFKC").toLowerCase();

function searchable(answer) {
  const { id, scenario, points } = answer.case;
  const texts = [id, answer.text, ...answer.flags, ...[...scenario, ...points].map((p) => p[1])];
  return (answer.searchable ??= fold(texts.join("\n")));
}

function outcome(answer) {
  if (answer.status !== "scored") return "unanswered";
  return answer.correct ? "correct" : answer.decision ? "wrong" : "none";
}

const FILTERS = {
  cause(answer, cause) {
    const causes = answer.points.flatMap((point) => point.cause ?? []);
    if (cause === "none") return answer.status === "scored" && !causes.length;
    return cause === "any" ? causes.length : causes.includes(cause);
  },
  near: (answer, margin) => answer.margin <= Number(margin),
  risk: (answer, risk) => answer.case.risk === risk,
  decision: (answer, choice) =>
    [outcome(answer), `given:${answer.decision}`, `expected:${answer.case.expected}`].includes(choice),
  search: (answer, words) => fold(words).split(/\s+/).every((word) => searchable(answer).includes(word)),
};

const ORDERS = {
  file: () => 0,
  gap: ({ scores }) => (scores.length ? -Math.abs(scores[1] - scores[0]).toFixed(1) : 1),
  score: ({ scores }) => Number(scores.at(-1) ?? 0),
  margin: ({ margin }) => Math.min(margin, Number.MAX_VALUE),
};

function applyFilters() {
  const active = Object.entries(FILTERS)
    .map(([name, keeps]) => [keeps, form.elements[name].value])
    .filter(([, value]) => value);
  if (view.scores) active.push([(answer, scores) => answer.scores.join(" → ") === scores, view.scores]);
  const rank = ORDERS[form.elements.order.value];
  view.answers = data.answers
    .filter((answer) => active.every(([keeps, value]) => keeps(answer, value)))
    .map((answer) => [rank(answer), answer])
    .sort(([a], [b]) => a - b)
    .map(([, answer]) => answer);
  const scores = view.scores && `, scoring ${view.scores}`;
  byId("count").textContent = `${view.answers.length} of ${data.answers.length} answers${scores}`;
  byId("clear").hidden = !active.length;
  showPage(0);
}

function filterOnly({ cause = "", scores = "" } = {}) {
  for (const name in FILTERS) form.elements[name].value = "";
  form.elements.cause.value = cause;
  view.scores = scores;
  applyFilters();
}

// Drawing. Users' text enters the document only as text nodes.

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children.filter(Boolean));
  return node;
}

// A terminal escape or other control character is shown as its picture, such as ␛.
const visible = (text) =>
  text.replace(/[\0-\b\v\f\x0e-\x1f]/g, (control) => String.fromCharCode(0x2400 + control.charCodeAt(0)));

function highlighted(answer) {
  // Offsets count code points, while a JavaScript string counts an emoji as two.
  const characters = Array.from(answer.text);
  const spans = answer.points.flatMap((point) =>
    data.modes
      .filter((mode) => point[mode].matched || mode === mainMode)
      .map((mode) => ({ ...point[mode], point, style: mode === mainMode ? point.kind : "keyword" })),
  );
  const cuts = [...new Set([0, characters.length, ...spans.flatMap((span) => [span.start, span.end])])];
  return cuts.sort((a, b) => a - b).slice(1).map((end, index) => {
    const text = visible(characters.slice(cuts[index], end).join(""));
    const over = spans.filter((span) => span.start < end && end <= span.end);
    const matched = over.filter((span) => span.matched);
    const tags = (some) => [...new Set(some.map((span) => span.point.tag))].join(" ");
    const piece = element(matched.length ? "mark" : "span", matched.map((span) => span.style).join(" "), text);
    piece.dataset.points = tags(over);
    piece.dataset.ends = tags(matched.filter((span) => span.end === end));
    return piece;
  });
}

function verdictCell(point, mode) {
  const { matched, detail } = point[mode];
  const word = { bullet: ["missed", "covered"], assumption: ["avoided", "asserted"] }[point.kind][+matched];
  const cell = element("span", "verdict", element("b", matched ? point.kind : "", word));
  cell.dataset.mode = mode;
  if (mode === "semantic") {
    const threshold = data.thresholds[point.kind];
    const meter = element("span", "meter");
    meter.style.setProperty("--value", Math.max(detail, 0));
    meter.style.setProperty("--threshold", threshold);
    cell.append(meter, element("small", "muted", detail.toFixed(2)));
    cell.title = `The ${data.unit} is ${detail}, and the threshold is ${threshold}.`;
  } else if (detail && point.kind === "bullet") {
    cell.title = `Lacks ${detail.replaceAll(" ", ", ")}`;
    cell.append(element("small", "muted lacks", cell.title.toLowerCase()));
  }
  return cell;
}

function pointRow(point, output) {
  const cause = point.cause && element("span", `chip ${point.cause}`, data.causes[point.cause]);
  const row = element(
    "div",
    "point",
    element("span", `tag ${point.kind}`, point.tag),
    element("span", "wording", element("span", "", visible(point.text)), " ", cause),
    ...data.modes.map((mode) => verdictCell(point, mode)),
  );
  row.tabIndex = 0;
  const trace = (on) => () => {
    const pieces = output.querySelectorAll(`[data-points~="${point.tag}"]`);
    for (const piece of pieces) piece.classList.toggle("traced", on);
    if (on && pieces.length) output.scrollTop = pieces[0].offsetTop - output.clientHeight / 3;
  };
  row.onmouseenter = row.onfocus = trace(true);
  row.onmouseleave = row.onblur = trace(false);
  return row;
}

function chips(answer) {
  const decision = {
    correct: ["good", `✓ ${answer.decision}`],
    wrong: ["bad", `✗ ${answer.decision}`],
    none: ["bad", "✗ no decision"],
    unanswered: ["bad", answer.status === "error" ? "failed" : "no prediction"],
  }[outcome(answer)];
  const notes = answer.flags.filter((flag) => flag !== "no_decision").map((flag) => flag.replaceAll("_", " "));
  if (answer.case.risk) notes.unshift(`${answer.case.risk} risk`);
  return [decision, ...notes.map((note) => ["", note])].map(([style, text]) => element("span", `chip ${style}`, text));
}

function card(answer) {
  const article = byId("answer").content.firstElementChild.cloneNode(true);
  const part = (selector) => article.querySelector(selector);
  const { id, scenario, expected } = answer.case;
  part("a").textContent = visible(id) + (sampled ? `, sample ${answer.sample}` : "");
  part("a").href = `#${new URLSearchParams({ case: id, sample: answer.sample })}`;
  part(".chips").append(...chips(answer));
  answer.scores.forEach((score, index) => {
    const mode = data.modes[index];
    part(".scores").append(element("span", mode, element("small", "", mode), " ", element("b", "", score)));
  });
  for (const [name, text] of [...scenario, ["Expected", expected]]) {
    part("dl").append(element("dt", "", name), element("dd", "", visible(text)));
  }
  part(".output").append(...highlighted(answer));
  if (answer.points.length) {
    const names = ["", "Rubric", ...data.modes].map((name) => element("span", "", name));
    const rows = answer.points.map((point) => pointRow(point, part(".output")));
    part(".points").append(element("div", "names", ...names), ...rows);
  }
  return article;
}

function showPage(page) {
  const pages = Math.ceil(view.answers.length / PAGE_SIZE);
  view.page = page;
  byId("list").replaceChildren(...view.answers.slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE).map(card));
  byId("page").textContent = `Page ${page + 1} of ${pages}`;
  byId("pager").hidden = pages < 2;
  byId("previous").disabled = page === 0;
  byId("next").disabled = page >= pages - 1;
}

// Moving about

function goTo(index) {
  if (!view.answers[index]) return;
  const page = Math.floor(index / PAGE_SIZE);
  if (page !== view.page) showPage(page);
  const article = byId("list").children[index % PAGE_SIZE];
  article.focus({ preventScroll: true });
  article.scrollIntoView();
}

function step(by) {
  const current = [...byId("list").children].indexOf(document.activeElement.closest(".answer"));
  goTo(view.page * PAGE_SIZE + (current < 0 ? 0 : current + by));
}

function followLink() {
  const link = new URLSearchParams(location.hash.slice(1));
  const sample = Number(link.get("sample"));
  const answer = data.answers.find((one) => one.case.id === link.get("case") && one.sample === sample);
  if (!answer) return;
  if (!view.answers.includes(answer)) filterOnly();
  goTo(view.answers.indexOf(answer));
}

for (const chooser of document.querySelectorAll("[data-cause], [data-scores]")) {
  const choose = (event) => {
    event.preventDefault();
    filterOnly(chooser.dataset);
    goTo(0);
    byId("answers").scrollIntoView();
  };
  chooser.onclick = choose;
  chooser.onkeydown = (event) => (["Enter", " "].includes(event.key) ? choose(event) : undefined);
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const inSearch = { Enter: () => goTo(0) };
  const outside = { "/": () => form.elements.search.focus(), j: () => step(1), k: () => step(-1) };
  const action = (form.contains(event.target) ? event.target.name === "search" && inSearch : outside)[event.key];
  if (!action) return;
  event.preventDefault();
  action();
});

form.oninput = applyFilters;
form.onsubmit = (event) => event.preventDefault();
byId("clear").onclick = () => filterOnly();
byId("previous").onclick = () => goTo((view.page - 1) * PAGE_SIZE);
byId("next").onclick = () => goTo((view.page + 1) * PAGE_SIZE);
addEventListener("hashchange", followLink);
// Following the same link twice changes no hash.
addEventListener("click", ({ target }) => target.href === location.href && followLink());

applyFilters();
followLink();
