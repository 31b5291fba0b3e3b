import { Refusal } from "../../model/refusal.ts";
import { FIND_THE_DATA, SAVE_AS, unsupported } from "../grid/unreadable.ts";

const PROGRAM_LINES = [
  /^\s*(import [\w.{*"'].*[;"']|import [\w.]+( as \w+)?$|from [\w.]+ import |#include\b|#!\/|(package|using|use) [\w.:]+;)/,
  /^\s*(export |async |public |private |static |pub )*(def|class|function|fn|func|const|let|var|void|int) \w+.*[=({:]/,
  /^\s*(if|elif|else|for|while|try|except|with|switch)\b.*([:{]|\bthen|\bdo)$|^\s+return\b|^\s*(fi|done|end)$|^\s*echo /,
  /[{}]\s*[);,]*$|\);$/,
  /^\s*[\w.$[\]]+ (\+?=|:=|<-) \S/,
  /^\s*[\w.]+\(.*\)$/,
  /^\s*(\/\/|\/\*|--|#) /,
  /^\s*(select|insert into|create (or replace |table |view )|update \w+ set|with \w+ as)\b/i,
  /^\s*(from|where|group by|order by|having|(left |inner )?join|values)\b /i,
];

const wordsIn = (line: string): number =>
  (line.match(/\p{L}{2,}/gu)?.length ?? 0) + (line.match(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Thai}]/gu)?.length ?? 0) / 2;
const endsSentence = (line: string): boolean => /[.!?。！？]["'”’)]?\s*$/.test(line);

function isProgram(lines: string[]): boolean {
  const kinds = lines
    .map((line) => PROGRAM_LINES.findIndex((pattern) => pattern.test(line)))
    .filter((kind) => kind >= 0);
  const hasSyntax = lines.some((line) => /[(){};=*$]|^\s|^SELECT /.test(line));
  return hasSyntax && new Set(kinds).size > 1 && kinds.length * 2 >= lines.length;
}

/** A list of remarks has a short heading, and then a whole remark on each line. */
function isProse(all: string[], lines: string[]): boolean {
  const words = (some: string[]): number => some.reduce((sum, line) => sum + wordsIn(line), 0);
  const long = lines.filter((line) => wordsIn(line) >= 7);
  if (words(long) < 0.6 * words(lines) || !lines.some((line) => endsSentence(line) || /\p{Ll}\. \p{Lu}/u.test(line)))
    return false;
  const isHeaded = wordsIn(lines[0]) <= 4 && !/^#|[.,!]$/.test(lines[0]);
  const wrapped = lines
    .slice(2)
    .filter(
      (line, at) =>
        /^\p{Ll}/u.test(line) &&
        /^\p{Lu}/u.test(lines[at + 1]) &&
        !endsSentence(lines[at + 1]) &&
        wordsIn(lines[at + 1]) >= 9,
    );
  const blanks = all.length - lines.length;
  return !isHeaded || blanks * 5 > lines.length || wrapped.length * 5 > lines.length;
}

/** Whether most lines have the same count of fields. Punctuation is followed by a space, or ends its line. */
function isDelimited(lines: string[], delimiter: string): boolean {
  const rows = lines.map((line) => line.replace(/"[^"]*"/g, '"').split(delimiter));
  const hasTight = (fields: string[]): boolean => fields.slice(1).some((field) => /^\S/.test(field));
  if (rows.filter((fields) => hasTight(fields) && fields[0] !== "").length * 2 >= rows.length) return true;
  // A header shows a table whose values run over several lines.
  const [first] = rows;
  const isHeader = first.length > 1 && first.every((field) => /^[^(){}=]+$/.test(field) && wordsIn(field) <= 4);
  return isHeader && (hasTight(first) || rows.every(({ length }) => length === first.length));
}

/** Refuses text that would load as a nonsense table. */
export function checkIsTable(sample: string[], delimiter: string, fileName: string): void {
  const all = sample.slice(
    Math.max(
      0,
      sample.findIndex((line) => line.trim()),
    ),
    sample.findLastIndex((line) => line.trim()) + 1,
  );
  const lines = all.filter((line) => line.trim() !== "");
  if (
    lines.length === 0 ||
    isDelimited(lines, delimiter) ||
    (lines.every((line, at) => at === 0 || line.startsWith('"')) && lines.length > 1)
  )
    return;
  const what = isProgram(lines) ? "program text" : isProse(all, lines) ? "prose" : undefined;
  if (what)
    throw new Refusal(
      "not-a-table",
      `${fileName} is not a table: it reads as ${what}, with no columns. ${FIND_THE_DATA}`,
    );
}

/** Text that would load as a nonsense table if it were split at commas. */
const MARKUP: [pattern: RegExp, what: string][] = [
  [/^\s*<(\?xml|svg)\s/, "an XML document"],
  [/^\s*(<div[\s>]|MIME-Version:)/i, "a web page or an email"],
  [/^\{\\rtf/, "a rich text document"],
];

/** Takes UTF-8, so that it judges a file in any encoding. */
export function checkIsPlainText(text: Uint8Array, fileName: string): void {
  const head = text.subarray(0, 8192);
  const controls = head.filter((byte) => byte < 9 || (byte > 13 && byte < 26)).length;
  if (controls * 100 > head.length) {
    const cause = "is neither a workbook nor text: it is damaged, or of a kind that Whence does not read";
    throw new Refusal("unsupported-file", `${fileName} ${cause}. ${SAVE_AS}`);
  }
  const start = new TextDecoder().decode(head);
  for (const [pattern, what] of MARKUP) if (pattern.test(start)) throw unsupported(fileName, what, SAVE_AS);
}
