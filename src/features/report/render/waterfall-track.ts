import type { Bar } from "../../explain/steps/waterfall.ts";

const percent = (place: number): string => `${(place * 100).toFixed(2)}%`;

/**
 * One bar of a waterfall, as wide and high as what holds it, in the colour of its text. It holds no data as text: the
 * words beside it say the same. A rise is solid and a fall hollow, so that they differ in grey too.
 */
export function trackSvg({ shape, from, to }: Bar, end?: "before" | "after"): string {
  const thread = (at: number, y1: number, y2: number): string =>
    `<line x1="${percent(at)}" x2="${percent(at)}" y1="${y1}%" y2="${y2}%" stroke="#848e99" stroke-dasharray="2 2"/>`;
  const above = end === "before" ? "" : thread(end ? to : from, 0, 50);
  const below = end === "after" ? "" : thread(to, 50, 100);
  // A rectangle with no width is not drawn at all.
  const box = `x="${percent(Math.min(from, to))}" width="${percent(Math.max(Math.abs(to - from), 0.001))}"`;
  const fill = `fill="currentColor" fill-opacity="${shape === "down" ? 0.2 : 1}" stroke="currentColor" stroke-width="1.5"`;
  const body =
    shape === "mark"
      ? `<circle cx="${percent(to)}" cy="50%" r="5" fill="currentColor"/>`
      : `<svg y="50%" overflow="visible"><rect ${box} y="-8" height="16" rx="1" ${fill}/></svg>`;
  return `<svg aria-hidden="true" width="100%" height="100%" overflow="visible">${above}${below}${body}</svg>`;
}

export const ARROWS = { up: "▲", down: "▼", total: "", mark: "" };
