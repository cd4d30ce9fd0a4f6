
// Nothing here knows an answer. It says only whether an entry can be read.

const entries = problems.flat();
const fields = [...document.querySelectorAll("#student input")]; // A paper that has a name on it has none.
const notice = document.getElementById("notice");

// A list or a sum is unreadable while it is half typed, so there a complaint waits for a pause.
const PAUSE_MILLISECONDS = 400;

function isUnreadable(entry) {
  return Boolean(entry.form.querySelector("input:not([type=radio])") && entry.typed.trim() && entry.read().question);
}

function showReading(entry, mayComplain = true) {
  const input = entry.form.querySelector("input:not([type=radio])");
  if (!input) return;
  const { values, question } = entry.typed.trim() ? entry.read() : {};
  const shown = values?.map((value) => Number(value.toPrecision(10))).join("; ");
  input.setAttribute("aria-invalid", Boolean(question));
  if (question && mayComplain) entry.say("review", question);
  else if (values && shown !== entry.typed.trim()) entry.say("faint", data.words.readAs.replace("{values}", shown));
  else entry.say("");
}

function currentAnswers() {
  return Object.fromEntries(entries.map((entry) => [entry.name, entry.typed.trim()]));
}

function currentStudent() {
  return Object.fromEntries(fields.map((field) => [field.name, field.value.trim()]));
}

function snapshot() {
  return JSON.stringify([currentStudent(), currentAnswers()]);
}

let lastSaved = recall("saved");

function showProgress() {
  const blank = entries.filter((entry) => !entry.typed.trim()), unreadable = entries.filter(isUnreadable);
  const list = (words, some) => (some.length ? words.replace("{parts}", some.map((entry) => entry.name.slice(1)).join(", ")) : "");
  const count = entries.length - blank.length - unreadable.length;
  document.getElementById("progress").textContent = data.words.answered.replace("{count}", count).replace("{all}", entries.length);
  document.getElementById("blank").textContent = list(data.words.blank, blank);
  document.getElementById("unreadable").textContent = list(data.words.unreadable, unreadable);
  if (lastSaved) showNotice(lastSaved === snapshot() ? "saved" : "changed");
}

function showNotice(name) {
  notice.textContent = data.words[name].replace("{file}", fileName());
  notice.className = name === "saved" ? "good" : "bad";
}

function fileName() {
  const { id } = { ...data.file, ...currentStudent() };
  return `answers-${id.replace(/[^\p{L}\p{N}]+/gu, "_").slice(0, 40)}-${data.file.paper}.json`;
}

function save() {
  const file = { ...data.file, ...currentStudent(), saved: new Date().toISOString(), answers: currentAnswers() };
  if (!file.id) return showNotice("needsId");
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([JSON.stringify(file, null, 1)], { type: "application/json" }));
  link.download = fileName();
  link.click();
  keep("saved", (lastSaved = snapshot()));
  showProgress();
}

function restore() {
  for (const field of fields) field.value = recall(field.name);
  for (const entry of entries) {
    entry.restore();
    showReading(entry);
  }
  lastSaved = recall("saved");
  showProgress();
}

for (const entry of entries) {
  entry.form.addEventListener("input", () => {
    clearTimeout(entry.timer);
    entry.timer = setTimeout(() => showReading(entry), PAUSE_MILLISECONDS);
    showReading(entry, entry.part.count === 1 && !/[-+*/^(]\s*$/.test(entry.typed));
    showProgress();
  });
  for (const type of ["change", "submit"]) entry.form.addEventListener(type, () => showReading(entry));
}
for (const field of fields) {
  field.addEventListener("input", () => {
    keep(field.name, field.value);
    showProgress();
  });
}
document.getElementById("save").addEventListener("click", save);
addEventListener("storage", restore); // The same paper is open in another tab.
restore();
