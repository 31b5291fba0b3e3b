import { Refusal } from "../refusal.ts";
import { formatCount } from "../wording.ts";

/** In characters. It bounds what is written here: a longer text that is already stored, or is sent, opens whole. */
export const LONGEST_REPORT = 1_000_000;

/** Refuses a change that makes a report's text longer, and longer than the limit. */
export function checkReportLength(before: number, after: number): void {
  if (after <= Math.max(before, LONGEST_REPORT)) return;
  throw new Refusal(
    "too-large",
    `A report holds ${formatCount(LONGEST_REPORT)} characters, and this change would give it ${formatCount(after)}, ` +
      "so it was not made. Shorten the text, or put a part of it in another report.",
  );
}
