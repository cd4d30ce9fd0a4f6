
// A verdict belongs to the answer that was checked, so an edit takes it away.

const entries = problems.flat();
const undo = document.getElementById("undo");

function setChecked(entry, isChecked) {
  entry.isChecked = isChecked;
  keep(`${entry.name}/checked`, isChecked ? "yes" : "");
}

function answerOf(entry) {
  if (!entry.isChecked) return null;
  if (!entry.typed.trim()) return entry.say("blank", data.words.blank);
  if (entry.part.options.length) return [entry.part.options[entry.typed.charCodeAt(0) - 65].value];
  const { values, question } = entry.read();
  return values ?? entry.say("review", question);
}

// Every part is marked again, since what follows from an answer changes with it.
function showVerdicts() {
  let score = 0;
  for (const entry of entries) if (!entry.isChecked) entry.say("");
  for (const [number, own] of problems.entries()) {
    const parts = own.map((entry) => entry.part), answers = own.map(answerOf);
    own.forEach((entry, index) => {
      if (!answers[index]) return;
      const { status, slip, remark, places } = mark(parts, index, answers, entry.typed);
      const words = data.remarks[remark]?.replace("{places}", places).replace("{rounding}", entry.part.rounding);
      entry.say(status, data.words[status], slip?.message ?? words);
      if (status !== "wrong") score += data.points[number] / own.length;
    });
  }
  const most = data.points.reduce((sum, points) => sum + points, 0), short = (points) => Number(points.toFixed(2));
  const total = data.words.score.replace("{score}", short(score)).replace("{max_score}", short(most));
  for (const output of document.querySelectorAll("output")) output.textContent = total;
}

function fill(states) {
  entries.forEach((entry, i) => {
    entry.typed = states[i]?.typed ?? "";
    setChecked(entry, states[i]?.isChecked ?? false);
  });
  showVerdicts();
}

for (const entry of entries) {
  entry.isChecked = Boolean(recall(`${entry.name}/checked`));
  for (const type of ["submit", "input"]) {
    entry.form.addEventListener(type, () => {
      setChecked(entry, type === "submit");
      undo.hidden = true;
      showVerdicts();
    });
  }
}

document.getElementById("check-all").addEventListener("click", () => {
  for (const entry of entries) setChecked(entry, true);
  showVerdicts();
});

let cleared = [];
document.getElementById("start-again").addEventListener("click", () => {
  if (undo.hidden) cleared = entries.map(({ typed, isChecked }) => ({ typed, isChecked }));
  for (const solution of document.querySelectorAll("details")) solution.open = false;
  fill([]);
  undo.hidden = false;
});

undo.addEventListener("click", () => {
  fill(cleared);
  undo.hidden = true;
});

showVerdicts();
