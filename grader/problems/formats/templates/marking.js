
// Marks answers as carrying.py and marking.py do. Tests hold the two sides together.

function placesOf(part, value) {
  const { digits, significant } = part.precision ?? { digits: 0 };
  return significant && value ? digits - 1 - Math.floor(Math.log10(Math.abs(value))) : digits;
}

function tolerance(part, value) {
  return part.margin ?? 0.5 * 10 ** -placesOf(part, value);
}

function matches(part, given, values) {
  return values.every((value, i) => Math.abs(given[i] - value) <= tolerance(part, value) * (1 + 1e-9));
}

function isOneAnswerThroughout(parts, answers) {
  const answered = parts.map((part, i) => [part, answers[i]]).filter(([, values]) => values);
  const place = ([part, values]) => part.options.findIndex((option) => matches(part, [option.value], values));
  const letters = answered.filter(([part]) => part.options.length).map(place);
  const numbers = answered.filter(([part]) => !part.options.length).flatMap(([, values]) => values);
  return new Set(letters).size <= 1 && new Set(numbers).size <= 1 && numbers.length !== 1;
}

function isNearMiss(source, values) {
  if (matches(source, values, source.values)) return false;
  if (!source.precision) return true;
  const right = values.filter((value, i) => matches(source, [value], [source.values[i]])).length;
  const isSlip = source.slips.some((slip) => matches(source, values, slip.values));
  return new Set(values).size > 1 && (2 * right >= values.length || isSlip);
}

function tookWork(part, given, parts, answers) {
  if (isOneAnswerThroughout(parts, answers)) return false;
  const inputs = [];
  for (const name of new Set(part.follows.join().match(/@[a-z]\d*/g))) {
    const i = name.charCodeAt(1) - 97, values = answers[i] ?? parts[i].values;
    if (isNearMiss(parts[i], values) && given.join() !== values.join()) return true;
    inputs.push(values[(name.slice(2) || 1) - 1]);
  }
  const different = new Set(inputs), numbers = [...different].filter((value) => ![0, 1, -1].includes(value));
  if (!numbers.length || (inputs.length > 2 && different.size === 1)) return false;
  if (!part.precision) return inputs.length === 1 || different.size > 1;
  const free = numbers.length < 3 ? [0, ...inputs] : [0];
  return !given.every((value) => free.some((number) => matches(part, [value], [number])));
}

function isRoundedTo(places, given, value) {
  const units = given * 10 ** places;
  return Math.abs(units - Math.round(units)) < 1e-6 && Math.abs(units - value * 10 ** places) <= 0.5 + 1e-9;
}

function isTooShort(part, given, values, typed) {
  if (!part.precision || part.options.length || /\/|[.,]\d*0(?!\d)/.test(typed.normalize("NFKC"))) return false;
  return values.every((value, i) => {
    if (matches(part, [given[i]], [value])) return true;
    const places = placesOf(part, value), isNear = Math.abs(given[i] - value) <= Math.abs(value) / 10;
    const cuts = Array.from({ length: isNear ? part.precision.digits : Math.min(1, part.precision.digits) }, (_, n) => n + 1);
    return given[i] !== 0 && cuts.some((cut) => isRoundedTo(places - cut, given[i], value));
  });
}

function howItDiffers(part, given) {
  if (!part.precision || part.options.length) return {};
  const wrong = part.values.map((b, i) => [given[i], b, i + 1]).filter(([a, b]) => !matches(part, [a], [b]));
  if (wrong.every(([a, b]) => matches(part, [-a], [b]))) return { remark: "sign_flipped" };
  const isClose = ([a, b]) =>
    !isRoundedTo(placesOf(part, b), b, b) && (Math.abs(a - b) < 2 * tolerance(part, b) || isRoundedTo(placesOf(part, b) - 1, a, b));
  if (wrong.every(isClose)) return { remark: "rounding" };
  return wrong.length < given.length ? { remark: "partly", places: wrong.map(([, , place]) => place).join(", ") } : {};
}

// `answers` holds the values given so far for each part, or null. `typed` is this part's answer as it was written.
function mark(parts, index, answers, typed = "") {
  const part = parts[index], given = answers[index];
  if (matches(part, given, part.values)) return { status: "right" };
  const isPercentage = part.mayWantPercentage && /[%％]/.test(typed);
  if (isPercentage && matches(part, given.map((value) => 100 * value), part.values)) return { status: "right" };
  const used = [...new Set(part.follows.join().match(/@[a-z]/g))].map((name) => [name, name.charCodeAt(1) - 97]);
  const written = (i) => answers[i] ?? parts[i].values;
  const unrounded = (i) =>
    [parts[i], ...parts[i].slips].find((known) => matches(parts[i], written(i), known.values))?.values ?? written(i);
  const consequences = (used.length ? [written, unrounded] : []).flatMap((reading) => {
    const variables = used.flatMap(([name, i]) => [[name, reading(i)[0]], ...reading(i).map((v, j) => [name + (j + 1), v])]);
    try {
      return [part.follows.map((formula) => evaluate(formula, variables))];
    } catch (error) {
      if (error instanceof Unreadable) return [];
      throw error;
    }
  });
  if (consequences.some((values) => matches(part, given, values))) {
    const isCarried = used.some(([, i]) => answers[i] && mark(parts, i, answers).status !== "right");
    if (!isCarried) return { status: "right" };
    return tookWork(part, given, parts, answers) ? { status: "carried" } : { status: "wrong", remark: "no_work" };
  }
  if ([part.values, ...consequences].some((values) => isTooShort(part, given, values, typed))) {
    return { status: "wrong", remark: "too_short" };
  }
  const slip = part.slips.find((known) => matches(part, given, known.values));
  return { status: "wrong", ...(slip ? { slip } : howItDiffers(part, given)) };
}
