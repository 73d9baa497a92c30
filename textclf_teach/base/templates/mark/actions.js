// What the keys and buttons do. A mark is drawn only once the server has saved it.

const trail = []; // the answers that were on the screen before this one

// A failure that trying again cannot mend.
class Refusal extends Error {}

const here = () => ({ question: view.question, handle: view.handle });
const draftKey = () => `${view.question} ${view.handle}`;
const hasTypedPoints = () => $("points").value != String(view.points ?? "");

async function ask(request) {
  const body = JSON.stringify({ hidden: isHidden(), whole: isWhole, ...request });
  const url = `/answer?token=${address.searchParams.get("token")}`;
  const reply = await fetch(url, { method: "POST", body }).catch(() => {
    throw new Error("`textclf mark` has stopped. Run it again, and open the address it prints.");
  });
  if (reply.ok) return reply.json();
  throw new (reply.status == 409 ? Refusal : Error)(await reply.text());
}

async function show(place) {
  view = await ask(place);
  address.hash = new URLSearchParams(here());
  history.replaceState(null, "", address);
  document.activeElement.blur();
  picked = -1;
  drawAnswer();
  drawProgress();
  drawMark();
  $("comment").value = sessionStorage.getItem(draftKey()) ?? view.mark.comment;
  if (hasDraft()) $("comment").focus();
  drawComments();
  say(hasDraft() ? "This comment is not saved yet." : "");
}

async function go(place) {
  const [from, { points }] = [here(), view];
  await show(place);
  trail.push(from);
  const which = from.question === here().question ? "The one before" : `The last, to ${from.question},`;
  if (!hasDraft()) say(`${which} ${points === null ? "is not marked" : `has ${points}`}.`);
}

async function save(change) {
  const { points, ticked } = view.mark;
  const mark = { points, ticked, comment: $("comment").value, ...change };
  say("Saving…");
  try {
    Object.assign(view, await ask({ ...here(), version: view.version, mark }));
  } catch (error) {
    say("Not saved.");
    throw Object.assign(error, { title: "This mark has not been saved." });
  }
  sessionStorage.removeItem(draftKey());
  $("comment").value = view.mark.comment;
  picked = -1;
  drawProgress();
  drawMark();
  drawComments();
  say(points === null || points == view.mark.points ? "Saved." : `Saved. It was ${points}.`);
}

// Save whatever has been typed in the two fields. Every other action waits for this.
async function saveTyping() {
  if (!view) return;
  const typed = $("points").value.trim().replace(",", ".");
  if (hasTypedPoints()) {
    if (typed && !(/^(\d+\.?\d*|\.\d+)$/.test(typed) && Number(typed) <= view.part.points)) {
      const reason = `The points must be from 0 to ${view.part.points}, not “${typed}”.`;
      throw Object.assign(new Refusal(reason), { title: "This mark has not been saved." });
    }
    await save(typed ? { points: Number(typed) } : { points: null, ticked: [] });
  } else if (hasDraft()) await save({});
}

function tick(item) {
  const { rubric, points: most } = view.part;
  if (!item) return say("There is no such item. Press P to type the points.");
  const isTicked = each => view.mark.ticked.includes(each.text) != (each.text == item.text);
  const items = rubric.filter(isTicked);
  const start = rubric.some(each => each.points > 0) ? 0 : most; // a rubric of deductions alone
  const points = Math.min(most, Math.max(0, start + total(items.map(each => each.points))));
  return save({ points: items.length ? points : null, ticked: items.map(each => each.text) });
}

function giveFullMarks() {
  const items = view.part.rubric.filter(each => each.points > 0);
  const addsUp = Math.abs(total(items.map(each => each.points)) - view.part.points) < 0.005;
  return save({ points: view.part.points, ticked: addsUp ? items.map(each => each.text) : [] });
}

function addComment(text) {
  const lines = [$("comment").value.trim(), text];
  if (!lines[0].includes(text)) return save({ comment: lines.join("\n") });
}

// The page pauses between questions, so that keys for one rubric never run on into another.
async function nextUnmarked() {
  const [q, s] = [questionAt(), studentAt()];
  const places = view.questions.flatMap((each, k) => each.due.map(n => [k, n]));
  const [k, n] = places.find(([k, n]) => k > q || (k == q && n > s)) ?? places[0] ?? [];
  if (k === undefined) return drawPause("Nothing is left to mark", view.ending, false);
  const { name, due } = view.questions[k];
  if (isPaused() || (k == q && n > s)) return go({ question: name, handle: view.students[n].handle });
  const left = view.questions[q].due.length;
  const title = left ? `The end of ${view.question}, with ${left} unmarked` : `${view.question} is marked`;
  drawPause(title, [`Next is ${name}, with ${due.length} to mark.`], true);
}

async function back() {
  if (isPaused()) return show(here());
  if (!trail.length) return;
  await show(trail.at(-1));
  trail.pop();
}

function toStudent(n) {
  if (view.students[n]) return go({ ...here(), handle: view.students[n].handle });
  drawPause(`That was the ${n < 0 ? "first" : "last"} student`, [], dueInAll() > 0);
}

const toQuestion = k => go({ question: view.questions.at(k % view.questions.length).name });

function hideNames(isWanted) {
  address.searchParams.set("names", isWanted ? "hidden" : "shown");
  return show(isWanted ? { question: view.question } : here()); // this one's name has been seen
}

function typeIn(field) {
  field.focus();
  field.setSelectionRange(field == $("points") ? 0 : field.value.length, field.value.length);
}

const MOVES = {
  Enter: nextUnmarked,
  Backspace: back,
  ArrowLeft: () => (isPaused() ? back() : toStudent(studentAt() - 1)),
  ArrowRight: () => (isPaused() ? null : toStudent(studentAt() + 1)),
  ShiftArrowLeft: () => toQuestion(questionAt() - 1),
  ShiftArrowRight: () => toQuestion(questionAt() + 1),
};
const MARKS = {
  0: () => save({ points: 0, ticked: [] }),
  f: giveFullMarks,
  x: () => save({ points: null, ticked: [] }),
  a: () => view.verdict && save({ points: view.verdict.score }),
  k: () => view.mark.is_stale && save({}),
  p: () => typeIn($("points")),
  c: () => typeIn($("comment")),
  m: () => ($("model-box").open = !$("model-box").open),
  n: () => ((isWhole = !isWhole), show(here())),
};

function actionOf(key) {
  if (isPaused()) return MOVES[key];
  const item = Number(key) > 0 ? () => tick(view.part.rubric[key - 1]) : null;
  return MOVES[key] ?? MARKS[key] ?? item;
}
