
// What the practice page and the online paper share: their data, the reading of an entry, and keeping it.

const data = JSON.parse(document.getElementById("data").textContent);

// Each entry has a key of its own, so that a second tab overwrites only what is typed in it.
function keep(name, value) {
  try {
    if (value) localStorage.setItem(`gradlings/${data.key}/${name}`, value);
    else localStorage.removeItem(`gradlings/${data.key}/${name}`);
  } catch {
    document.getElementById("not-kept").hidden = false;
  }
}

function recall(name) {
  try {
    return localStorage.getItem(`gradlings/${data.key}/${name}`) ?? "";
  } catch {
    document.getElementById("not-kept").hidden = false;
    return "";
  }
}

// The form of one part. What is typed in it is kept through a reload.
class Entry {
  constructor(form, part) {
    this.form = form;
    this.part = part;
    this.name = form.dataset.name;
    this.restore();
    form.addEventListener("input", () => keep(this.name, this.typed));
    form.addEventListener("submit", (event) => event.preventDefault());
  }

  // For a choice, this is the option's letter.
  get typed() {
    return this.form.elements.answer.value;
  }

  set typed(text) {
    for (const input of this.form.querySelectorAll("input")) {
      if (input.type === "radio") input.checked = input.value === text;
      else input.value = text;
    }
    keep(this.name, text);
  }

  restore() {
    this.typed = recall(this.name);
  }

  // Gives the values of a typed answer, or else the words that ask what was meant.
  read() {
    try {
      return { values: readAnswer(this.typed, this.part, data) };
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
      return { question: data.words[error.message].replace("{count}", this.part.count) };
    }
  }

  // The markup is always our own, and never what was typed.
  say(status, words = "", markup = "") {
    const verdict = this.form.querySelector(".verdict"), heading = document.createElement("b");
    heading.textContent = words;
    verdict.className = `verdict ${status}`;
    verdict.replaceChildren(...(words ? [heading] : []));
    if (markup) verdict.insertAdjacentHTML("beforeend", ` ${markup}`);
  }
}

// There is a list for each problem.
const problems = [...document.querySelectorAll("section.problem")].map((section, number) =>
  [...section.querySelectorAll("form")].map((form, index) => new Entry(form, data.problems[number][index])),
);
