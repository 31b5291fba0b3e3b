import type { Bar } from "../../explain/steps/waterfall.ts";
import type { ShownBridge } from "../resolved.ts";
import { blockHtml, sentenceText, type AnchorOf } from "./embed-html.ts";
import { escapeHtml } from "./escape.ts";
import { ARROWS, trackSvg } from "./waterfall-track.ts";

interface Line {
  label: string;
  amount: string;
  bar: Bar;
  end?: "before" | "after";
}

export const BRIDGE_HEADINGS = ["Step", "Change", "Value"];

/** None where nothing moved, since the sentence then says it all. */
export function bridgeLines({ waterfall, until }: ShownBridge): Line[] {
  if (!waterfall?.steps.length) return [];
  return [
    { label: "Before", amount: "", bar: waterfall.before, end: "before" },
    ...waterfall.steps.map((bar) => ({ label: bar.label, amount: bar.amount, bar })),
    { label: until, amount: waterfall.difference, bar: waterfall.after, end: "after" },
  ];
}

/** A line that broke after a minus sign would show a fall as a rise. */
export function sentenceHtml(sentence: string): string {
  return escapeHtml(sentence).replace(/\([+-][^ ()]+\)|(?<= )-[^ ]+/g, '<span class="report-number">$&</span>');
}

/** A table that is its own picture. It holds amounts and counts, and no rows of any source. */
export function bridgeHtml(bridge: ShownBridge, anchorOf?: AnchorOf): string {
  const { node, since, sentence, waterfall, doubts } = bridge;
  const [step, change, value] = BRIDGE_HEADINGS;
  const rows = bridgeLines(bridge).map(({ label, amount, bar, end }) => {
    const arrow = `<span class="report-arrow" aria-hidden="true">${ARROWS[bar.shape]}</span>`;
    return (
      `<tr class="report-${end ? "end" : bar.shape}"><th scope="row">${escapeHtml(label)}</th>` +
      `<td class="report-track" aria-hidden="true"><div>${trackSvg(bar, end)}</div></td>` +
      `<td class="report-number">${escapeHtml(amount)}${arrow}</td><td class="report-number">${escapeHtml(bar.level)}</td></tr>`
    );
  });
  const head =
    `<th scope="col">${step}</th><td aria-hidden="true"></td>` +
    [change, value].map((heading) => `<th scope="col" class="report-number">${heading}</th>`).join("");
  const table = `<table><thead><tr>${head}</tr></thead><tbody>${rows.join("")}</tbody></table>`;
  const content = [
    `<p>${sentenceHtml(sentence)}</p>`,
    ...doubts.map((doubt) => `<p class="report-warning" data-state="stale">${sentenceText(doubt)}</p>`),
    rows.length > 0 ? `<div class="report-scroll" tabindex="0">${table}</div>` : "",
    waterfall && rows.length > 0
      ? `<p class="report-notes">${sentenceText([waterfall.scaleNote, ...waterfall.notes].join(" "))}</p>`
      : "",
  ];
  return blockHtml("report-bridge", node, content.join(""), anchorOf, `Since ${since}.`);
}
