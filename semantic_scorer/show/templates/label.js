"use strict";

const KEYS = {
  y: "yes", n: "no", u: "undo", backspace: "clear", delete: "clear", "?": "rule",
  arrowup: "up", k: "up", arrowdown: "down", j: "down",
  arrowleft: "previous", arrowright: "next", enter: "proceed",
};

const byId = (id) => document.getElementById(id);
const changes = [];
let view = null;
let cursor = null;
let pending = [];

function element(tag, textContent, className = "") {
  return Object.assign(document.createElement(tag), { textContent, className });
}

async function ask(path, change) {
  const headers = { "Content-Type": "application/json" };
  const options = change && { method: "POST", headers, body: JSON.stringify(change) };
  const response = await fetch(path, options).catch(() => {
    throw new Error("The label command is not running. Start it again to go on.");
  });
  const reply = await response.json();
  if (!response.ok) throw Object.assign(new Error(reply.error), { status: response.status });
  return reply;
}

const points = () => view?.answer?.points ?? [];

// With no point left, there is no cursor: one key too many must not change a label.
function unlabelledFrom(start) {
  const blank = points().flatMap((point, index) => (point.label === null ? [index] : []));
  return blank.find((index) => index >= start) ?? blank[0] ?? null;
}

async function show(key) {
  view = await ask(key ? `answer?key=${key}` : "answer");
  cursor = unlabelledFrom(0);
}

async function save(change) {
  try {
    view = await ask("label", change);
  } catch (error) {
    if (error.status === 409) await show(change.answer);
    error.message = `Not saved. ${error.message}`;
    throw error;
  }
}

async function give(label, point = cursor) {
  if (point === null || !points()[point] || view.answer.owner) return;
  const change = { answer: view.answer.key, point, was: points()[point].label, label };
  if (change.was !== label) {
    await save(change);
    changes.push(change);
  }
  cursor = label === null ? point : unlabelledFrom(point);
}

async function undo() {
  const change = changes.pop();
  if (!change) return;
  await save({ ...change, was: change.label, label: change.was }).catch((error) => {
    if (error.status !== 409) changes.push(change);
    throw error;
  });
  cursor = change.point;
}

function move(step) {
  const count = points().length;
  if (count) cursor = ((cursor ?? (step > 0 ? -1 : 0)) + step + count) % count;
}

const ACTIONS = {
  yes: (point) => give(true, point),
  no: (point) => give(false, point),
  clear: () => give(null),
  undo,
  up: () => move(-1),
  down: () => move(1),
  previous: () => view?.previous && show(view.previous),
  next: () => view?.next && show(view.next),
  // Another tab may have labelled the next answer since this one was drawn.
  proceed: async () => show(view?.answer && (await ask(`answer?key=${view.answer.key}`)).next_waiting),
  rule: () => byId("rule").toggleAttribute("open"),
};

// Keys come faster than saves, so they wait their turn. After a failure the waiting ones are
// dropped, because they were meant for points that the cursor never reached.
async function perform(action) {
  if (pending.push(action) > 1) return;
  document.body.ariaBusy = "true";
  while (pending.length) {
    let problem = "";
    try {
      await pending[0]();
      pending.shift();
    } catch (error) {
      problem = error.message;
      pending = [];
    }
    Object.assign(byId("notice"), { textContent: problem, hidden: !problem });
    if (view) draw();
  }
  document.body.ariaBusy = "false";
}

function draw() {
  const { answer, done, total } = view;
  const complete = points().every((point) => point.label !== null);
  byId("count").textContent = `${done} of ${total} labelled`;
  Object.assign(byId("progress"), { max: total, value: done });
  byId("finished").hidden = done < total;
  byId("work").hidden = !answer;
  byId("proceed").textContent = complete || answer.owner ? "Next" : "Skip";
  document.querySelector("[data-action=undo]").disabled = !changes.length;
  document.querySelector("[data-action=previous]").disabled = !view.previous;
  if (!answer) return;
  if (byId("work").dataset.key !== answer.key) drawAnswer(answer);
  const rows = answer.points.map(pointRow);
  for (const kind of ["bullet", "assumption"]) {
    const own = rows.filter((_, index) => answer.points[index].kind === kind);
    byId(kind).hidden = !own.length;
    byId(kind).querySelector("ol").replaceChildren(...own);
  }
  // Focus goes to the point, for screen readers, and so that Enter does not press a button again.
  if (cursor === null) document.activeElement.blur();
  else rows[cursor].focus({ preventScroll: cursor === 0 });
  if (answer.owner) byId("hint").textContent = `Labelled by ${answer.owner}, so it cannot be changed here.`;
  else if (complete) byId("hint").textContent = "Saved. Your labels count, whatever the scorer says.";
  else byId("hint").textContent = "The scorer's verdicts appear once every point is labelled.";
}

function drawAnswer({ key, case_id, scenario, pieces }) {
  byId("work").dataset.key = key;
  byId("case").textContent = case_id;
  byId("place").textContent = `${view.place + 1} of ${view.total}`;
  byId("scenario").replaceChildren(
    ...scenario.flatMap(([name, text]) => (text ? [element("dt", name), element("dd", text)] : [])),
  );
  byId("answer").replaceChildren();
  for (const [text, inRationale] of pieces) {
    if (text) byId("answer").append(element("span", text, inRationale ? "" : "outside"));
  }
  byId("answer").scrollTop = 0;
  scrollTo(0, 0);
}

function pointRow({ text, label, scorer }, index) {
  const row = byId("point").content.firstElementChild.cloneNode(true);
  const [name, yes, no, verdict] = row.children;
  row.dataset.point = index;
  row.ariaCurrent = index === cursor ? "true" : null;
  name.textContent = text;
  yes.ariaPressed = label === true;
  no.ariaPressed = label === false;
  yes.disabled = no.disabled = Boolean(view.answer.owner);
  if (scorer) {
    const differs = scorer.matched !== label;
    const evidence = differs && scorer.evidence ? `: “${scorer.evidence}”` : ".";
    verdict.textContent = differs ? `The scorer says ${scorer.matched ? "yes" : "no"}${evidence}` : "The scorer agrees.";
    verdict.classList.toggle("differs", differs);
    verdict.hidden = false;
  }
  return row;
}

document.addEventListener("keydown", (event) => {
  const action = KEYS[event.key.toLowerCase()];
  const pressesControl = action === "proceed" && event.target.closest("button, summary");
  if (!action || pressesControl || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  if (!event.repeat) perform(ACTIONS[action]);
});

document.addEventListener("click", ({ target }) => {
  const action = target.closest("[data-action]")?.dataset.action;
  const row = target.closest("[data-point]");
  const point = row ? Number(row.dataset.point) : undefined;
  if (action) perform(() => ACTIONS[action](point));
  else if (row) perform(() => (cursor = point));
});

perform(show);
