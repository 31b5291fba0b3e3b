import type { Span } from "../../sql/tokens.ts";

/** Spaces, and the marks of the quotations and list items that a line stands in. */
const MARGIN = String.raw`(?:[ \t>]|[-*+][ \t]|\d{1,9}[.)][ \t])*`;
const FENCE = new RegExp(String.raw`(${MARGIN})(\`{3,}(?=[^\`\n]*(?:\n|$))|~{3,})`, "y");
/** A line that a code span cannot reach into: a blank one, or the start of another block. */
const NEW_BLOCK = /\n[ \t>]*(?:\r?\n|[-*+][ \t]|\d{1,9}[.)][ \t]|#{1,6}[ \t]|\||```|~~~)/;
const BACKTICKS = /`+/y;
/** What can start or hide an embed, and a line's end, after which a fence can start. */
const NOTABLE = /[\\`\n]|\{\{|$/g;
/** Within an embed: its end, what breaks it off, and quoted text, which hides both. */
const WITHIN = /\}\}|\{\{|\n[ \t\r]*\n|$|('[^'\n]*'|"[^"\n]*")/g;

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

function lineEnd(text: string, at: number): number {
  const end = text.indexOf("\n", at);
  return end < 0 ? text.length : end;
}

/** Each `{{ … }}` outside code. One that is never closed runs to the end of its line, or to the next. */
export function findEmbeds(text: string): Span[] {
  const spans: Span[] = [];
  for (let at = 0; at < text.length;) {
    const fence = at === 0 || text[at - 1] === "\n" ? matchAt(FENCE, text, at) : null;
    if (fence) at = afterFence(text, at, fence[1], fence[2]);
    else if (text[at] === "\\") at += 2;
    else if (text[at] === "`") at = afterCodeSpan(text, at);
    else if (text.startsWith("{{", at)) {
      const end = closedEnd(text, at) ?? brokenEnd(text, at);
      spans.push({ start: at, end });
      at = end;
    } else if (text[at] === "\n") at++;
    else at = matchAt(NOTABLE, text, at)?.index ?? text.length;
  }
  return spans;
}

function afterFence(text: string, start: number, margin: string, marker: string): number {
  const closing = new RegExp(String.raw`^[ \t>]*${marker}+\s*$`);
  for (let at = lineEnd(text, start) + 1; at < text.length; at = lineEnd(text, at) + 1) {
    const line = text.slice(at, lineEnd(text, at));
    const hasLeftQuotation = margin.includes(">") && !/^\s*>/.test(line);
    const hasLeftList = /[-*+.)]/.test(margin) && /^[^\s>]/.test(line);
    if (hasLeftQuotation || hasLeftList) return at;
    if (closing.test(line)) return at + line.length;
  }
  return text.length;
}

function afterCodeSpan(text: string, start: number): number {
  const length = matchAt(BACKTICKS, text, start)?.[0].length ?? 1;
  const inside = start + length;
  const closing = matchAt(new RegExp(`(?<!\`)\`{${length}}(?!\`)`, "g"), text, inside);
  return closing && !NEW_BLOCK.test(text.slice(inside, closing.index + length)) ? closing.index + length : inside;
}

function closedEnd(text: string, start: number): number | undefined {
  let found = matchAt(WITHIN, text, start + 2);
  while (found?.[1]) found = WITHIN.exec(text);
  return found?.[0] === "}}" ? found.index + 2 : undefined;
}

function brokenEnd(text: string, start: number): number {
  return matchAt(/(?<=\}\})|\{\{|\r?\n|$/g, text, start + 2)?.index ?? text.length;
}
