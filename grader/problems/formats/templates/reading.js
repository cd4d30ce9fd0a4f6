"use strict";
// Reads answers as arithmetic.py and answers.py do. Tests hold the two sides together.

class Unreadable extends Error {}

const CONSTANTS = [["e", Math.E], ["pi", Math.PI]];
const FUNCTIONS = [
  ["sqrt", Math.sqrt], ["ln", Math.log], ["log", Math.log], ["log2", Math.log2], ["log10", Math.log10],
  ["exp", Math.exp], ["abs", Math.abs],
].map(([name, f]) => [name, (...values) => (values.length === 1 ? f(values[0]) : NaN)]);
const FOR_FORMULAS = [
  ["max", Math.max],
  ["argmax", (...values) => values.indexOf(Math.max(...values))],
  ["pick", (index, ...values) => values[index]],
  ["step", (x) => Number(x > 1e-9)],
];

function evaluate(text, variables) {
  const tokens = text.match(/(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|@[a-z]\d*|log10|log2|[a-z]+|\S/g) ?? [];
  const names = new Map([...CONSTANTS, ...(variables ?? [])]);
  const functions = new Map([...FUNCTIONS, ...(variables ? FOR_FORMULAS : [])]);
  const take = (...wanted) => (wanted.includes(tokens[0]) ? tokens.shift() : "");
  const insist = (condition) => { if (!condition) throw new Unreadable("review"); };

  function sum() {
    let value = product();
    for (let sign; (sign = take("+", "-")); ) value += product() * (sign === "+" ? 1 : -1);
    return value;
  }
  function product() {
    for (let value = signed(), operator = ""; ; ) {
      if (tokens[0] === "(" || functions.has(tokens[0]) || names.has(tokens[0])) {
        insist(operator !== "/");
        value *= signed();
      } else if ((operator = take("*", "/"))) value = operator === "*" ? value * signed() : value / signed();
      else return value;
    }
  }
  function signed() {
    const sign = take("+", "-");
    if (sign) return signed() * (sign === "+" ? 1 : -1);
    let value = atom();
    if (take("^")) value **= signed();
    return take("%") ? value / 100 : value;
  }
  function atom() {
    if (take("(")) {
      const value = sum();
      insist(take(")"));
      return value;
    }
    if (names.has(tokens[0])) return names.get(tokens.shift());
    if (functions.has(tokens[0])) return call(tokens.shift());
    insist(/^\.?\d/.test(tokens[0] ?? ""));
    return Number(tokens.shift());
  }
  function call(name) {
    if (!take("(")) {
      const value = signed();
      insist(tokens[0] !== "/" || name === "sqrt");
      return functions.get(name)(value);
    }
    const values = [sum()];
    while (take(";")) values.push(sum());
    insist(take(")"));
    return functions.get(name)(...values);
  }

  const value = sum();
  insist(!tokens.length && Number.isFinite(value));
  return value;
}

function readAnswer(typed, part, { symbols, maxLength }) {
  if (typed.length > maxLength) throw new Unreadable("review");
  let text = typed.trim().replace(/[⁺⁻]?[⁰¹²³⁴-⁹]+/g, "^($&)").replace(/(\d*) ?([¼-¾⅐-⅞])/g, "(0$1+$2)");
  text = [...text.normalize("NFKC").toLowerCase()].map((character) => symbols[character] ?? character).join("");
  text = text.replaceAll("**", "^").replace(/(?<=\d) *x *(?=\d)/g, "*").replace(/\s+/g, " ").trim();
  text = text.replace(/^'|[.,; ]+$/g, "");
  if (part.count === 1) return [readNumber(text.split("=").pop().trim(), part.precision)];
  const entries = splitEntries(text.replace(/[a-z][a-z0-9_]* *=|^=/g, ""), part.count);
  return entries.map((entry) => readNumber(entry, part.precision));
}

function readNumber(text, precision) {
  if (/^(\d{4}([-/.])\d\d?\2\d\d?|\d\d?([-/.])\d\d?\3(\d\d|\d{4}))$/.test(text)) throw new Unreadable("review");
  if (/^\([\d.,]+\)$/.test(text)) throw new Unreadable("review");
  if (/^-?[1-9]\d{0,2}( \d{3})+([.,]\d+)?$/.test(text)) text = text.replaceAll(" ", "");
  text = text.replace(/[.,]\d{3}(?=e| ?\* ?10\^)/g, (digits) => `${digits}0`);
  return evaluate(text.replace(/[\d.,]*\d/g, (digits) => withPoint(digits, precision)));
}

function withPoint(digits, precision) {
  if (/^[1-9]\d{0,2}[.,]\d{3}$/.test(digits)) {
    const isComma = digits.includes(","), isWhole = precision.digits === 0;
    if (isComma && isWhole) return digits.replace(",", "");
    if (isWhole || (isComma && (precision.digits !== 3 || precision.significant))) throw new Unreadable("review");
  } else if (/^[1-9]\d{0,2}(,\d{3})+(\.\d+)?$/.test(digits)) return digits.replaceAll(",", "");
  else if (/^[1-9]\d{0,2}(\.\d{3})+(,\d+)?$/.test(digits)) digits = digits.replaceAll(".", "");
  if (digits.split(/[.,]/).length > 2) throw new Unreadable("review");
  return digits.replace(",", ".");
}

function splitEntries(text, count) {
  text = ` ${withoutListBrackets(text)}`.replace(/(?<=[-+*/^]) +| +(?=[*/^]|[-+] )|(?<=ln|sqrt|log|exp) +/g, "");
  const split = (separator) => text.split(separator).filter((entry) => entry.trim());
  const attempts = [split(/;|,? +|,$/)];
  if (!(/\d,\d/.test(text) && /\d, /.test(text) && !text.includes("."))) attempts.push(split(/[;, ]/));
  if (count === 2 && attempts[0].length === 1) attempts.push(split(/[;*]/));
  const entries = attempts.find((attempt) => attempt.length === count);
  if (!entries) throw new Unreadable("count");
  return entries;
}

function withoutListBrackets(text) {
  text = text.replace(/\^t$/, "");
  const characters = text.split(""), opened = [];
  characters.forEach((character, i) => {
    if (character === "(") opened.push(i);
    if (character !== ")" || !opened.length) return;
    const start = opened.pop();
    const isOperand = /[a-z0-9^*/+-]$/.test(text.slice(0, start)) || /^ *[*/^]/.test(text.slice(i + 1));
    if (!isOperand) characters[start] = characters[i] = ";";
  });
  return characters.join("").replace(/[ ,]*;[ ,;]*/g, ";");
}
