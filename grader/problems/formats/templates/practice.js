
const data = JSON.parse(document.getElementById("data").textContent);

function showScore() {
  const score = document.querySelectorAll(".verdict:is(.right, .carried)").length;
  const words = data.words.score.replace("{score}", score).replace("{max_score}", document.forms.length);
  document.getElementById("score").textContent = words;
}

function showVerdict(form, status, words, message = "") {
  const verdict = form.querySelector(".verdict"), heading = document.createElement("b");
  heading.textContent = words;
  verdict.className = `verdict ${status}`;
  verdict.replaceChildren(heading);
  verdict.insertAdjacentHTML("beforeend", ` ${message}`); // our own markup, never what was typed
  showScore();
}

document.querySelectorAll("section").forEach((section, number) => {
  const parts = data.problems[number], forms = [...section.querySelectorAll("form")];
  const answers = parts.map(() => null);
  forms.forEach((form, index) => form.addEventListener("submit", (event) => {
    event.preventDefault();
    const part = parts[index], typed = new FormData(form).get("answer") ?? "";
    answers[index] = null;
    try {
      if (!typed.trim()) showVerdict(form, "blank", data.words.blank);
      else answers[index] = part.options.length ? [part.options[typed].value] : readAnswer(typed, part, data);
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
      showVerdict(form, "review", data.words[error.message].replace("{count}", part.values.length));
    }
    // Later parts too, since what follows from this answer has changed.
    answers.forEach((given, i) => {
      if (!given) return;
      const { status, message, isTrivial } = mark(parts, i, answers);
      showVerdict(forms[i], status, data.words[status], isTrivial ? data.words.trivial : message);
    });
  }));
});
showScore();
