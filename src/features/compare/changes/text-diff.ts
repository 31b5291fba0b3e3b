import { diffArrays, diffWordsWithSpace } from "diff";

export interface DiffLine {
  kind: "same" | "removed" | "added";
  /** Line numbers, from 1. */
  before?: number;
  after?: number;
  parts: { text: string; changed: boolean }[];
}

/** Beyond this many edits the search is slow, and all of the text is shown as replaced. */
const LIMIT = { maxEditLength: 1000 };

const linesOf = (text: string): string[] => (text === "" ? [] : text.replace(/\r?\n$/, "").split(/\r?\n/));

function markWords(removed: DiffLine[], added: DiffLine[]): void {
  const [earlier, later] = [removed, added].map((lines) => lines.map(({ parts }) => parts[0].text).join("\n"));
  const words = diffWordsWithSpace(earlier, later, LIMIT);
  if (!words) return;
  for (const [lines, other] of [
    [removed, "added"],
    [added, "removed"],
  ] as const) {
    for (const line of lines) line.parts = [];
    let at = 0;
    for (const word of words.filter((word) => !word[other])) {
      word.value.split("\n").forEach((text, i) => {
        if (i > 0) at++;
        if (text) lines[at].parts.push({ text, changed: word.added || word.removed });
      });
    }
  }
}

/** Two texts as one list of lines, with the words that differ marked within replaced lines. */
export function diffText(before: string, after: string): DiffLine[] {
  const [earlier, later] = [linesOf(before), linesOf(after)];
  const changes = diffArrays(earlier, later, LIMIT) ?? [
    { value: earlier, removed: true, added: false },
    { value: later, removed: false, added: true },
  ];
  const numbers = { before: 0, after: 0 };
  const blocks = changes.map(({ value, added, removed }) =>
    value.map((text): DiffLine => ({
      kind: added ? "added" : removed ? "removed" : "same",
      before: added ? undefined : ++numbers.before,
      after: removed ? undefined : ++numbers.after,
      parts: [{ text, changed: false }],
    })),
  );
  blocks.forEach((block, i) => {
    if (block[0]?.kind === "removed" && blocks[i + 1]?.[0]?.kind === "added") markWords(block, blocks[i + 1]);
  });
  return blocks.flat();
}
