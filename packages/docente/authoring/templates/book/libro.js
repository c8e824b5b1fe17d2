// Search, and landing on a passage. The menus and the sliders need nothing from here.
const MOST_SHOWN = 40;
const query = new URLSearchParams(location.search).get("q") ?? "";
const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().replaceAll("’", "'");

// Words match from their start and whatever their last vowel: "residuo" finds "residui".
const words = fold(query).match(/[\p{L}\p{N}_]+/gu) ?? [];
const stems = words.map((word) =>
  word.length > 3 ? word.replace(/(?<=.{4})[aeio]$/, "") + "\\p{L}*" : word + "(?!\\p{L})");
const starting = (pattern, flags = "") => new RegExp(`(?<![\\p{L}\\p{N}])(?:${pattern})`, "u" + flags);
const phrase = starting(stems.join("[^\\p{L}\\p{N}]+"));
const telling = stems.filter((_, at) => words[at].length > 2);
const required = (telling.length ? telling : stems).map((stem) => starting(stem));

function make(name, properties, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
}

function highlight(passage) {
  const wanted = new RegExp([phrase, ...required].map((each) => each.source).join("|"), "gu");
  const walker = document.createTreeWalker(passage, NodeFilter.SHOW_TEXT);
  const texts = [];
  while (walker.nextNode()) texts.push(walker.currentNode);
  for (const text of texts.filter((each) => !each.parentElement.closest(".math"))) {
    // Folded a character at a time, so that positions hold.
    const folded = text.data.replace(/[^]/g, (letter) => fold(letter)[0] ?? letter);
    for (const match of [...folded.matchAll(wanted)].reverse()) {
      const range = new Range();
      range.setStart(text, match.index);
      range.setEnd(text, match.index + match[0].length);
      range.surroundContents(make("mark"));
    }
  }
}

function search() {
  const has = (text) => required.every((each) => each.test(fold(text)));
  const rank = (each) =>
    4 * phrase.test(fold(each.text)) + 2 * phrase.test(fold(each.defines)) + Boolean(each.html);
  const found = PASSAGES.filter((each) => words.length && has(each.text));
  found.sort((a, b) => rank(b) - rank(a));
  for (const each of found.slice(0, MOST_SHOWN)) {
    const lines = each.text.split("\n").filter((line) => required.some((r) => r.test(fold(line))));
    const shown = each.html ? make("p", { innerHTML: each.html }) : make("pre", {}, lines.join("\n"));
    const href = `${each.url}?q=${encodeURIComponent(query)}#${encodeURIComponent(each.anchor)}`;
    highlight(shown);
    document.getElementById("trovati").append(make("li", {}, make("a", { href }, each.place), shown));
  }
  const count = ["Nessun risultato", "Un risultato"][found.length] ?? `${found.length} risultati`;
  const more = found.length > MOST_SHOWN ? ` Ecco i primi ${MOST_SHOWN}.` : "";
  document.getElementById("esito").textContent = `${count} per «${query}».${more}`;
}

const target = () => document.getElementById(decodeURIComponent(location.hash.slice(1)));

function land() {
  for (let around = target(); around; around = around.parentElement) {
    if (around.tagName === "DETAILS") around.open = true;
  }
  target()?.scrollIntoView();
}

document.querySelector("[name=q]").value = query;
if (document.getElementById("trovati")) search();
else if (words.length && target()) highlight(target());

addEventListener("hashchange", land);
document.getElementById("sezioni")?.addEventListener("click", (event) => {
  if (event.target.closest("a")) event.currentTarget.togglePopover(false);
});
document.getElementById("soluzioni")?.addEventListener("change", (event) => {
  for (const each of document.querySelectorAll(".soluzione")) each.open = event.target.checked;
});

window.MathJax = {
  options: { ignoreHtmlClass: "senza-formule", processHtmlClass: "math", enableMenu: false },
  svg: { fontCache: "global", mtextInheritFont: true },
  startup: {
    // Formulas move the text. Whoever comes back to a page keeps the place they had.
    async pageReady() {
      await MathJax.startup.defaultPageReady();
      if (performance.getEntriesByType("navigation")[0]?.type === "navigate") land();
    },
  },
};
