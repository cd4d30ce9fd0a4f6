"use strict";
// Cuts each paper into pages just before it is printed. A style sheet cannot number the pages of each paper apart,
// and browsers do not add the page that makes the next paper start on a new sheet.

const PAGE_HEIGHT = (238 / 25.4) * 96; // This fits below the running head on A4 and on Letter, with some to spare.
const MOST_EXTRA_FOR_A_LINE = 30;
const printStyle = document.getElementById("print");
const TALLEST = PAGE_HEIGHT * 0.9;

// Gives the elements that each stay on one page. A part is one, unless it is too tall, as a long question may be.
function pieces(element) {
  const isCut = element.matches(".instructions, .instructions > .prose, section, .parts") ||
    (element.matches(".parts > li, .prose, .solution") && element.offsetHeight > TALLEST);
  return isCut ? [...element.children].flatMap(pieces) : [element];
}

// Gives the elements before which a page has to end.
function findBreaks(paper) {
  const breaks = [];
  let pageTop = paper.querySelector(".running").getBoundingClientRect().bottom;
  const keepTogether = (first, last) => {
    const top = first.getBoundingClientRect().top;
    if (last.getBoundingClientRect().bottom - pageTop <= PAGE_HEIGHT || top <= pageTop) return;
    breaks.push(first);
    pageTop = top;
  };
  for (const piece of [...paper.querySelectorAll(".instructions")].flatMap(pieces)) keepTogether(piece, piece);
  for (const section of paper.querySelectorAll("section")) {
    const parts = pieces(section.querySelector(".parts")), box = section.getBoundingClientRect();
    // A problem moves to the next page whole, unless that would leave much of this one empty.
    keepTogether(section, box.height <= PAGE_HEIGHT && box.top - pageTop > PAGE_HEIGHT / 2 ? section : parts[0]);
    for (const piece of parts) keepTogether(piece, piece);
  }
  return breaks;
}

// What is left over on a page goes to its rooms to work, in proportion. This gives each room with its share.
function spareRoom(paper, breaks) {
  const top = (element) => element.getBoundingClientRect().top;
  const edges = [paper.querySelector(".running").getBoundingClientRect().bottom, ...breaks.map(top), paper.getBoundingClientRect().bottom];
  const rooms = [...paper.querySelectorAll(".room")].map((room) => ({ room, top: top(room), lines: Number(room.style.getPropertyValue("--lines")) }));
  return edges.slice(1).flatMap((bottom, page) => {
    const own = rooms.filter((one) => one.lines && one.top >= edges[page] && one.top < bottom);
    const spare = Math.max(0, PAGE_HEIGHT - (bottom - edges[page])), lines = own.reduce((sum, one) => sum + one.lines, 0);
    return own.map((one) => [one.room, Math.min(spare / lines, MOST_EXTRA_FOR_A_LINE) * one.lines]);
  });
}

function addRunningHeads(paper, breaks) {
  const first = paper.querySelector(".running"), heads = [first];
  const newHead = () => {
    heads.push(first.cloneNode(true));
    heads.at(-1).classList.add("added");
    return heads.at(-1);
  };
  for (const element of breaks) element.before(newHead());
  if (heads.length % 2) paper.append(newHead(), document.getElementById("spare-page").content.cloneNode(true));
  heads.forEach((head, i) => {
    const number = head.querySelector(".page");
    number.textContent = number.dataset.words.replace("{page}", i + 1).replace("{pages}", heads.length);
  });
}

function removePages() {
  for (const element of document.querySelectorAll(".added")) element.remove();
  for (const element of document.querySelectorAll("[style*=zoom]")) element.style.zoom = "";
  for (const room of document.querySelectorAll(".room")) room.style.removeProperty("--extra");
}

// All is measured before anything is changed, since each change makes the browser lay the document out again.
function makePages() {
  removePages();
  printStyle.media = "all";
  const heights = [...document.querySelectorAll(".instructions, section")].flatMap(pieces).map((piece) => [piece, piece.offsetHeight]);
  for (const [piece, height] of heights) if (height > TALLEST) piece.style.zoom = TALLEST / height;
  const papers = [...document.querySelectorAll(".paper:has(.running)")], breaks = papers.map(findBreaks);
  const extras = papers.flatMap((paper, i) => spareRoom(paper, breaks[i]));
  for (const [room, extra] of extras) room.style.setProperty("--extra", `${extra}px`);
  papers.forEach((paper, i) => addRunningHeads(paper, breaks[i]));
  printStyle.media = "print";
}

addEventListener("beforeprint", makePages);
addEventListener("afterprint", removePages);
