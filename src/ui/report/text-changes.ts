import { diffWordsWithSpace } from "diff";

export interface TextChange {
  from: number;
  to: number;
  insert: string;
}

/** Beyond this many differing words, comparing takes longer than a kept cursor is worth. */
const MOST_EDITS = 500;

/** Only the words that differ, so that a cursor between two renamed names stays where it is. Places count in `before`. */
export function textChangesBetween(before: string, after: string): TextChange[] {
  if (before === after) return [];
  const parts = diffWordsWithSpace(before, after, { maxEditLength: MOST_EDITS });
  if (!parts) return [{ from: 0, to: before.length, insert: after }];
  const changes: TextChange[] = [];
  let from = 0;
  for (const { value, added, removed } of parts) {
    const to = added ? from : from + value.length;
    if (added || removed) changes.push({ from, to, insert: added ? value : "" });
    from = to;
  }
  return changes;
}

/** What to put between `from` and `to` so that `block` is a paragraph of its own. */
export function asParagraph(text: string, from: number, to: number, block: string): string {
  const missing = (side: string, breaks: RegExp): string =>
    "\n".repeat(2 - Math.min(2, breaks.exec(side)?.[0].length ?? 0));
  const lead = from === 0 ? "" : missing(text.slice(Math.max(0, from - 2), from), /\n+$/);
  return lead + block + missing(text.slice(to, to + 2), /^\n+/);
}
