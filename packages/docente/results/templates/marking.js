"use strict";
// Every change goes to the browser's storage at once; «Salva i voti» makes the file for --da.
const $ = (id) => document.getElementById(id);
const data = JSON.parse($("data").textContent);
const WHOLE = "*";
const prefix = `corso:${data.course}:${data.lesson}:`;
const italian = (value) => (value === null ? "" : String(value).replace(".", ","));
let canStore = true;

function recall(key) {
  try {
    return JSON.parse(localStorage.getItem(prefix + key));
  } catch {
    canStore = false;
    return null;
  }
}

function remember(key, value) {
  try {
    localStorage.setItem(prefix + key, JSON.stringify(value));
  } catch {
    canStore = false;
  }
  return value;
}

const browser = recall("browser") ?? remember("browser", Math.random().toString(36).slice(2));
const keyOf = (question, answer) => [question.name, answer.owner, answer.digest].join(":");
const entries = data.questions.flatMap((q) => q.answers.map((answer) => [q, answer]));
const question = () => entries[at][0];
const answer = () => entries[at][1];
const isDone = ({ edit, isOpen }) => (edit ? edit.points !== null || edit.confirmed : !isOpen);
const firstOpen = () => entries.findIndex(([, each]) => !isDone(each));
let savedAt = recall(`saved:${data.label}`) ?? 0;

function loadEdits() {
  for (const [q, each] of entries) {
    const edit = recall(keyOf(q, each));
    // An edit made on other marks than this page's has been read back, or overtaken.
    if (edit && JSON.stringify(edit.base) === JSON.stringify(each.base)) each.edit = edit;
  }
}

function state(each) {
  const [points, comment] = each.base;
  return each.edit ?? { points: each.isOpen ? null : points, comment, chosen: each.chosen ?? null };
}

function change(values) {
  const edit = { ...state(answer()), ...values, base: answer().base, time: Date.now() };
  answer().edit = remember(keyOf(question(), answer()), edit);
  showMark();
}

function choose(chosen) {
  const { items, maximum } = question();
  const worth = (list) => list.reduce((total, item) => total + item.points, 0);
  // A scheme with deductions starts from what its other items leave of the maximum.
  const gains = items.filter((item) => item.points > 0);
  const start = gains.length < items.length ? Math.max(0, maximum - worth(gains)) : 0;
  const points = start + worth(chosen.map((index) => items[index]));
  change({ chosen, points: Math.round(100 * Math.min(maximum, Math.max(0, points))) / 100 });
}

// A held submission's points, with the marks given on this page.
function sum({ owner, total }) {
  const marked = entries.filter(([q, each]) => q.name !== WHOLE && each.owner === owner && each.edit);
  const gains = marked.map(([, { edit, base, isOpen }]) => edit.points - (isOpen ? 0 : base[0]));
  return Math.round(100 * gains.reduce((a, b) => a + b, total)) / 100;
}

// What the keys 0 to 9 and T do for the answer in view.
function choices() {
  const { name, items, maximum } = question();
  const now = state(answer());
  if (name === WHOLE) {
    const confirm = () => change({ confirmed: !now.confirmed, points: null });
    const zero = () => change({ confirmed: false, points: 0 });
    const all = [
      { key: "1", html: `Conferma: vale la somma dei punti, ora ${italian(sum(answer()))}`, isOn: !!now.confirmed, act: confirm },
      { key: "0", html: "Voto zero", isOn: now.points === 0, act: zero },
    ];
    return answer().canConfirm ? all : all.slice(1);
  }
  const outright = (key, html, points) => {
    const act = () => change({ points, chosen: null });
    return { key, html, isOn: now.points === points, act };
  };
  if (!items.length) {
    const wholes = Array.from({ length: Math.min(10, Math.ceil(maximum)) }, (_, n) => n);
    const keys = wholes.map((n) => outright(String(n), n === 1 ? "1 punto" : `${n} punti`, n));
    return [...keys, outright("t", "Tutti i punti", maximum)];
  }
  const chosen = now.chosen ?? [];
  const toggles = items.map(({ html, points }, index) => {
    const isOn = chosen.includes(index);
    const act = () => choose(isOn ? chosen.filter((i) => i !== index) : [...chosen, index]);
    return { key: String(index + 1), html, points, isOn, act };
  });
  const gains = [...items.keys()].filter((index) => items[index].points > 0);
  const nothing = () => (gains.length < items.length ? outright("0", "", 0).act() : choose([]));
  return [
    ...toggles,
    { key: "t", html: "Tutto giusto", isOn: now.points === maximum, act: () => choose(gains) },
    { key: "0", html: "Niente", isOn: now.points === 0, act: nothing },
  ];
}

// The comments given to this question, the commonest first.
function reusable() {
  const counts = new Map();
  for (const each of question().answers) {
    const comment = state(each).comment.trim();
    if (comment && each !== answer()) counts.set(comment, (counts.get(comment) ?? 0) + 1);
  }
  return [...counts].sort((a, b) => b[1] - a[1]).slice(0, 30).map(([comment]) => comment);
}

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function button(key, content, onclick, ariaPressed = null) {
  const keys = key ? [element("kbd", { textContent: key.toUpperCase() })] : [];
  return element("button", { onclick, ariaPressed }, ...keys, ...content);
}

function showMark() {
  const now = state(answer());
  $("choices").replaceChildren(
    ...choices().map(({ key, html, points, isOn, act }) => {
      const worth = element("span", { className: "points", textContent: italian(points ?? null) });
      return button(key, [element("span", { innerHTML: html }), worth], act, String(isOn));
    }),
  );
  if (document.activeElement !== $("points")) $("points").value = italian(now.points);
  if (document.activeElement !== $("comment")) $("comment").value = now.comment;
  const [earlier] = answer().base;
  const isDoubted = earlier !== null && answer().isOpen && !answer().edit;
  $("warning").textContent = !canStore
    ? "Questo browser non conserva il lavoro: salva i voti prima di chiudere."
    : isDoubted
      ? `La risposta o i suoi punti sono cambiati: rivedi il voto (${italian(earlier)}) e il commento.`
      : "";
  $("questions").replaceChildren(
    ...data.questions.map((q) => {
      const label = `${q.title} ${q.answers.filter(isDone).length}/${q.answers.length}`;
      const first = q.answers.find((each) => !isDone(each)) ?? q.answers[0];
      const open = () => go(entries.findIndex(([, each]) => each === first));
      return button("", [label], open, String(q === question()));
    }),
  );
  const unsaved = entries.filter(([, each]) => each.edit?.time > savedAt).length;
  $("saved").textContent = unsaved ? `Da salvare: ${unsaved}` : savedAt ? "Tutto salvato" : "";
}

function documentView({ name, picture, data: content }, index) {
  const label = $("names").ariaPressed === "true" ? name : `allegato ${index + 1}`;
  if (!content) return element("p", {}, `Troppo grande per la pagina: ${label}, in submitted/.`);
  if (picture) return element("img", { src: `data:${picture};base64,${content}`, alt: label });
  const download = `allegato-${index + 1}.${name.split(".").pop()}`;
  const href = `data:application/octet-stream;base64,${content}`;
  return element("p", {}, element("a", { href, download }, `Scarica ${label}`));
}

function show() {
  const [q, each] = entries[at];
  const person = data.people[each.owner];
  const isWhole = q.name === WHOLE;
  const position = `${q.answers.indexOf(each) + 1} di ${q.answers.length}`;
  $("place").textContent = `${isWhole ? "Consegna" : "Risposta"} ${position}`;
  $("name").textContent = $("names").ariaPressed === "true" ? person.name : "";
  $("answer").innerHTML = each.html || "<p class='quiet'>La cella della risposta è vuota.</p>";
  $("reasons").hidden = !isWhole;
  $("reasons").replaceChildren(...(each.reasons ?? []).map((why) => element("p", {}, why)));
  $("documents").replaceChildren(...person.documents.map(documentView));
  for (const [id, html] of [["notes", person.notes], ["statement", q.statement], ["model", q.model]]) {
    $(id).hidden = !html;
    $(id).lastChild.innerHTML = html ?? "";
  }
  $("notes").open = !each.html;
  $("what").textContent = isWhole ? "Voto finale" : "Voto";
  $("maximum").textContent = `su ${italian(q.maximum)}`;
  $("commenting").hidden = isWhole;
  $("comments").replaceChildren(
    ...reusable().map((comment, index) =>
      button(index < 9 ? `⇧${index + 1}` : "", [comment], () => change({ comment })),
    ),
  );
  showMark();
}

// False, with a warning, if what is typed is not a mark.
function takePoints() {
  const typed = $("points").value.trim().replace(",", ".");
  const points = typed === "" ? null : /^\d*\.?\d*$/.test(typed) ? Number(typed) : NaN;
  const isValid = points === null || points <= question().maximum;
  if (!isValid) change({ points: null, chosen: null });
  else if (points !== state(answer()).points) change({ points, chosen: null, confirmed: false });
  if (!isValid) $("warning").textContent = `Scrivi un numero da 0 a ${italian(question().maximum)}.`;
  return isValid;
}

function go(position) {
  if (document.activeElement === $("points") && !takePoints()) return;
  document.activeElement.blur();
  at = remember(`place:${data.label}`, Math.max(0, Math.min(entries.length - 1, position)));
  show();
  scrollTo(0, 0);
  if (position === entries.length) {
    const left = entries.filter(([, each]) => !isDone(each)).length;
    $("warning").textContent = left ? `Ne restano ${left}: premi F.` : "Finito: salva i voti con S.";
  }
}

function goToOpen() {
  go(firstOpen() < 0 ? entries.length : firstOpen());
}

function save() {
  loadEdits();
  const marks = entries
    .filter(([, each]) => each.edit)
    .map(([q, { owner, digest, edit }]) => {
      const { base, points, comment, time, chosen, confirmed = false } = edit;
      const items = (chosen ? q.items : []).map(({ text, points }, index) => {
        return { text, points, chosen: chosen.includes(index) };
      });
      return { owner, question: q.name, digest, base, points, comment, items, confirmed, browser, time };
    });
  const file = new Blob([JSON.stringify({ lesson: data.lesson, marks }, null, 1)]);
  const download = `voti-${data.lesson}${data.label}.json`;
  element("a", { href: URL.createObjectURL(file), download }).click();
  savedAt = remember(`saved:${data.label}`, Date.now());
  showMark();
}

function toggleNames() {
  $("names").ariaPressed = String($("names").ariaPressed !== "true");
  show();
}

const commands = {
  enter: () => go(at + 1),
  arrowright: () => go(at + 1),
  arrowleft: () => go(at - 1),
  f: goToOpen,
  v: () => ($("points").focus(), $("points").select()),
  c: () => $("comment").focus(),
  r: () => ($("model").open = !$("model").open),
  n: toggleNames,
  s: save,
};

function onKey(event) {
  const key = event.key.toLowerCase();
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  let act;
  if (event.target.matches("input, textarea")) {
    if (key === "escape") act = () => (event.target.blur(), showMark());
    if (key === "enter" && !event.shiftKey) act = commands.enter;
  } else if (key === "enter" && event.target.matches("button, a, summary")) {
    return;
  } else if (event.shiftKey && /^Digit[1-9]$/.test(event.code) && !/\d/.test(key)) {
    act = () => $("comments").children[event.code.at(-1) - 1]?.click();
  } else {
    act = choices().find((choice) => choice.key === key)?.act ?? commands[key];
  }
  if (act) {
    event.preventDefault();
    act();
  }
}

loadEdits();
let at = Math.min(entries.length - 1, recall(`place:${data.label}`) ?? Math.max(0, firstOpen()));
addEventListener("keydown", onKey);
// After a click with the mouse, Enter still means «next».
addEventListener("click", (event) => event.detail && event.target.closest("button, a, summary")?.blur());
addEventListener("storage", () => (loadEdits(), showMark()));
addEventListener("beforeunload", (event) => {
  if (!canStore && entries.some(([, each]) => each.edit?.time > savedAt)) event.preventDefault();
});
$("points").oninput = takePoints;
$("comment").oninput = () => change({ comment: $("comment").value });
$("back").onclick = commands.arrowleft;
$("next").onclick = commands.enter;
$("open").onclick = goToOpen;
$("names").onclick = toggleNames;
$("save").onclick = save;
show();
