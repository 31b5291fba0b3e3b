import { overlays } from "../base/overlays.svelte.ts";

const MARK = "svg.chart [data-row]";
/** In pixels. */
const REACH = 14;
const STEPS: Partial<Record<string, number>> = {
  ArrowRight: 1,
  ArrowDown: 1,
  ArrowLeft: -1,
  ArrowUp: -1,
  PageDown: 10,
  PageUp: -10,
  End: Infinity,
  Home: -Infinity,
};

/** The mark that an event is on, or else the nearest to the pointer, since a point or a thin bar is hard to hit. */
export function chartMarkOf(event: Event): SVGElement | null {
  if (!(event.target instanceof Element)) return null;
  let mark = event.target.closest<SVGElement>(MARK);
  if (mark || !(event instanceof MouseEvent)) return mark;
  let least = REACH;
  for (const other of event.target.closest("svg.chart")?.querySelectorAll<SVGElement>(MARK) ?? []) {
    const { left, right, top, bottom } = other.getBoundingClientRect();
    const { clientX: x, clientY: y } = event;
    const distance = Math.hypot(Math.max(left - x, 0, x - right), Math.max(top - y, 0, y - bottom));
    if (distance < least) [mark, least] = [other, distance];
  }
  return mark;
}

function marksBeside(mark: SVGElement): SVGElement[] {
  return [...(mark.ownerSVGElement?.querySelectorAll<SVGElement>(MARK) ?? [])];
}

function focus(mark: SVGElement): void {
  for (const other of marksBeside(mark)) other.tabIndex = other === mark ? 0 : -1;
  mark.focus();
}

function trace(mark: SVGElement): void {
  const { node = "", row, column } = mark.dataset;
  focus(mark);
  overlays.open("trace", { node, row: Number(row), column: Number(column) }, mark);
}

function onclick(event: MouseEvent): void {
  const mark = chartMarkOf(event);
  if (mark) trace(mark);
}

function onkeydown(event: KeyboardEvent): void {
  const mark = chartMarkOf(event);
  if (!mark || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
  const step = STEPS[event.key];
  if (step !== undefined) {
    const marks = marksBeside(mark);
    focus(marks[Math.max(0, Math.min(marks.length - 1, marks.indexOf(mark) + step))] ?? mark);
  } else if (event.key === "Enter" || event.key === " ") trace(mark);
  else return;
  event.preventDefault();
  event.stopPropagation();
}

/** An attachment for whatever holds charts. Each chart is one tab stop, arrows move within it, and Enter traces. */
export function pickMarks(holder: HTMLElement): () => void {
  const listening = new AbortController();
  holder.addEventListener("click", onclick, listening);
  holder.addEventListener("keydown", onkeydown, listening);
  return () => listening.abort();
}
