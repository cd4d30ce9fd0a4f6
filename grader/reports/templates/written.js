"use strict";
const cards = [...document.querySelectorAll(".card")].map(element => ({
  element,
  refs: [...element.querySelectorAll("[data-ref]")].map(name => name.dataset.ref),
  score: element.querySelector("[name=score]"),
  comment: element.querySelector("[name=comment]"),
  isConfirmed: false,
}));
const byId = id => document.getElementById(id);
const has = (card, state) => card.element.classList.contains(state);
const isEdited = card => card.isConfirmed || [card.score, card.comment].some(field => field.value !== field.defaultValue);
const scoreOf = card => card.score.value.normalize("NFKC").trim().replace(/[,。]/, ".");
const isValid = card => /^\d*(\.\d+)?$/.test(scoreOf(card)) && Number(scoreOf(card)) <= Number(card.score.dataset.max);
const isOpen = card =>
  !isValid(card) || (has(card, "changed") && !isEdited(card)) || (!scoreOf(card) && !has(card, "blank"));
let saved = "";

// What is typed outlives a reload, until a run has read it and so given the answer another ref.
function remembered(key, value) {
  try {
    if (value !== undefined) localStorage.setItem(`gradlings ${key}`, JSON.stringify(value));
    return JSON.parse(localStorage.getItem(`gradlings ${key}`));
  } catch {
    return value; // A browser may keep nothing for a local file.
  }
}

function sheet() {
  // A comment must not start a formula in a spreadsheet. The run takes these apostrophes out again.
  const cell = text => `"${text.replace(/(^|[;\t])(?='*\s*[=+\-@＝＋－＠])/g, "$1'").replaceAll('"', '""')}"`;
  const rows = cards.filter(card => isEdited(card) && isValid(card)).flatMap(card =>
    card.refs.map(ref => [ref.split("-")[0], document.body.dataset.exercise, scoreOf(card), card.comment.value, "marked", ref]));
  return [["id", "exercise", "score", "comment", "status", "ref"], ...rows].map(row => row.map(cell).join(",")).join("\r\n");
}

function show() {
  const count = test => cards.filter(test).reduce((sum, card) => sum + card.refs.length, 0);
  for (const card of cards) {
    card.element.classList.toggle("open", isOpen(card));
    card.score.setAttribute("aria-invalid", !isValid(card));
  }
  byId("left").value = count(isOpen);
  byId("save").disabled = !count(isEdited);
  byId("unsaved").value = count(isEdited) && sheet() !== saved ? `(${count(isEdited)})` : "";
}

function suggestComments(to) {
  const comments = new Set(cards.map(card => card.comment.value).filter(Boolean));
  byId("comments").replaceChildren(...[...comments].map(comment => new Option(comment)));
  to.comment.setAttribute("list", "comments");
}

function keep(card) {
  remembered(card.refs[0], [card.score.value, card.comment.value, card.isConfirmed]);
  show();
}

cards.forEach((card, place) => {
  const earlier = remembered(card.refs[0]);
  if (earlier) [card.score.value, card.comment.value, card.isConfirmed] = earlier;
  card.element.addEventListener("input", () => keep(card));
  // Hundreds of fields that all watch the list would make the page slow.
  card.comment.addEventListener("focus", () => suggestComments(card));
  card.comment.addEventListener("blur", () => card.comment.removeAttribute("list"));
  card.element.addEventListener("keydown", event => {
    if (event.key !== "Enter" || event.isComposing || !isValid(card)) return;
    card.isConfirmed = has(card, "changed");
    keep(card);
    const next = [...cards.slice(place + 1), ...cards.slice(0, place)].find(isOpen);
    (next ? next.score : byId("save")).focus({ preventScroll: true });
    next?.element.scrollIntoView();
  });
});

byId("save").addEventListener("click", () => {
  const wrong = cards.find(card => !isValid(card));
  if (wrong) return wrong.score.focus();
  // The name tells this marker's sheets from another's.
  const marker = remembered("marker") || remembered("marker", Math.random().toString(36).slice(2, 6));
  const link = document.createElement("a");
  saved = sheet();
  link.href = URL.createObjectURL(new Blob(["\ufeff", saved], { type: "text/csv" }));
  link.download = `written-${document.body.dataset.file}-${marker}.csv`;
  link.click();
  show();
});
addEventListener("beforeunload", event => byId("unsaved").value && event.preventDefault());
show();
