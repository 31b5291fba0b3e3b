import type { ShownKind } from "../../base/parts/kinds.ts";

/** A node's size, and its name broken into lines. It needs no page, so that a layout can be made before drawing. */
export interface Box {
  width: number;
  height: number;
  lines: string[];
}

export const NODE_LINE_HEIGHT = 15;
/** The pane is narrow and tall, and a chain runs across it, so a long name takes more lines, not more width. */
const USUAL_LINE = 96;
const WIDEST_LINE = 150;
/** A word is never broken: its node widens up to this, and beyond it the word ends in an ellipsis. */
const WIDEST_WORD = 280;
/** Room for "5,000,000 rows". */
const NARROWEST_LINE = 84;
const MOST_LINES = 4;
const PADDING = { x: 17, y: 14 };

/** For the interface's typeface at 12 px, semibold. */
export function nameWidth(text: string): number {
  let width = 0;
  for (const character of text) {
    if (character >= "\u2e80") width += 13;
    else if ("ijlI.,' ".includes(character)) width += 3.4;
    else if ("frt_-()".includes(character)) width += 5.2;
    else if ("mwMW".includes(character)) width += character < "a" ? 12.5 : 11;
    else if (character >= "A" && character <= "Z") width += 9;
    else width += character >= "a" && character <= "z" ? 7.4 : 8;
  }
  return width;
}

/** Cuts text to a width, for a picture, where no style sheet does it. */
export function shorten(text: string, width: number): string {
  if (nameWidth(text) <= width) return text;
  let kept = "";
  for (const character of text) {
    if (nameWidth(`${kept}${character}…`) > width) break;
    kept += character;
  }
  return `${kept}…`;
}

function wrap(words: readonly string[], width: number): string[] {
  const lines: string[] = [];
  let line = "";
  for (const piece of words) {
    // A lone "01_" would waste a line.
    if (line.length > 3 && nameWidth(line + piece) > width) {
      lines.push(line);
      line = "";
    }
    line += piece;
  }
  return [...lines, line];
}

/** Chinese and Japanese have no spaces, and may break between any two characters. */
function wordsOf(name: string): string[] {
  return name.split(/(?<=[_\-\s])|(?=\.)|(?<=[a-z])(?=[A-Z])|(?=[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])/u);
}

/** Breaks only between words. The lines join to the whole name, and the last takes what is left. */
export function breakName(name: string): string[] {
  const words = wordsOf(name);
  let lines = wrap(words, USUAL_LINE);
  if (lines.length > MOST_LINES) lines = wrap(words, WIDEST_LINE);
  return lines.length > MOST_LINES ? [...lines.slice(0, MOST_LINES - 1), lines.slice(MOST_LINES - 1).join("")] : lines;
}

/** Every name is asked for again after each keystroke. */
const measured = new Map<string, Omit<Box, "height">>();

function measure(name: string): Omit<Box, "height"> {
  const lines = breakName(name);
  const room = Math.min(Math.max(WIDEST_LINE, ...wordsOf(name).map(nameWidth)), WIDEST_WORD);
  const widest = Math.min(Math.max(NARROWEST_LINE, ...lines.map(nameWidth)), room);
  return { lines, width: Math.ceil(widest) + PADDING.x };
}

export function boxFor(kind: ShownKind, name: string, hasChecks = false): Box {
  const size = measured.get(name) ?? measure(name);
  measured.set(name, size);
  const facts = kind === "file" ? 1 : hasChecks ? 3 : 2;
  return { ...size, height: (size.lines.length + facts) * NODE_LINE_HEIGHT + PADDING.y };
}
