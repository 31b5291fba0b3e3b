import { withoutBidiControls } from "../../../model/bidi.ts";

export const FONT_SIZE = 12;
export const LINE_HEIGHT = 15;

/** A generous guess, since the file may be read in any font and there is no screen to measure on. */
export function textWidth(text: string, size = FONT_SIZE): number {
  let ems = 0;
  for (const letter of withoutBidiControls(text)) {
    if (/[ .,:;'|!()ijlft]/.test(letter)) ems += 0.36;
    else if (letter >= "\u2e80" || /[MWmw%@]/.test(letter)) ems += 1;
    else ems += /\p{Lu}/u.test(letter) ? 0.74 : 0.63;
  }
  return ems * size;
}

export function widest(texts: readonly string[], size = FONT_SIZE): number {
  return Math.max(0, ...texts.map((text) => textWidth(text, size)));
}

/** Without the characters that XML forbids. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, " ");
}

export function wordsOf(text: string): string[] {
  return printable(text).trim().split(/ +/);
}

/** Lines no wider than `width`. Beyond `maxLines` the middle gives way, since names often differ only at the end. */
export function wrap(text: string, width: number, maxLines = Infinity, size = FONT_SIZE): string[] {
  const lines: string[] = [];
  let line = "";
  const add = (piece: string, joint: string): void => {
    if (line !== "" && textWidth(line + joint + piece, size) > width) {
      lines.push(line);
      line = "";
    }
    line += (line === "" ? "" : joint) + piece;
  };
  for (const word of wordsOf(text)) {
    const pieces = textWidth(word, size) > width ? [...word] : [word];
    for (const [i, piece] of pieces.entries()) add(piece, i === 0 ? " " : "");
    if (lines.length > maxLines) break;
  }
  lines.push(line);
  if (lines.length <= maxLines) return lines;
  const [start, end] = [[...(lines[maxLines - 1] ?? "")], [...wordsOf(text).join(" ")].slice(-40)];
  while (start.length + end.length > 0 && textWidth(`${start.join("")}…${end.join("")}`, size) > width) {
    if (start.length > end.length) start.pop();
    else end.shift();
  }
  return [...lines.slice(0, maxLines - 1), `${start.join("")}…${end.join("")}`];
}
