import { isolate, isolateRuns } from "../../../model/bidi.ts";

/** Plain text, or text with one role. Nothing here is markup: each format escapes it in its own way. */
export type Inline =
  | string
  | { kind: "code" | "strong" | "good" | "bad" | "muted"; text: string }
  | { kind: "link"; text: string; anchor: string };

export type Inlines = Inline[];

/** What the export adds to a report, said once for both HTML and Markdown. */
export type Block =
  | { kind: "section"; title: string; anchor?: string; role?: "entry" | "caution"; blocks: Block[] }
  | { kind: "paragraph"; line: Inlines }
  | { kind: "list"; items: Inlines[] }
  | { kind: "facts"; facts: Fact[] }
  | { kind: "table"; heads: string[]; rows: Inlines[][] }
  | { kind: "sql"; sql: string }
  /** `svg` is trusted. */
  | { kind: "picture"; svg: string };

/** A label, and the lines that stand beside it. */
export type Fact = [label: string, ...lines: Inlines[]];

/** The span's words, such that they leave the order of those after them alone. A link or a strong span is one name. */
export function inlineText(span: Inline): string {
  if (typeof span === "string") return isolateRuns(span);
  return span.kind === "link" || span.kind === "strong" ? isolate(span.text) : isolateRuns(span.text);
}

export function paragraph(...line: Inlines): Block {
  return { kind: "paragraph", line };
}

/** Nothing, where there is nothing to put in it. */
export function section(title: string, blocks: Block[], anchor?: string): Block[] {
  return blocks.length > 0 ? [{ kind: "section", title, anchor, blocks }] : [];
}

export function list(items: Inlines[]): Block[] {
  return items.length > 0 ? [{ kind: "list", items }] : [];
}

/** Without the facts that have no lines. */
export function facts(...all: Fact[]): Block[] {
  const stated = all.filter((fact) => fact.length > 1);
  return stated.length > 0 ? [{ kind: "facts", facts: stated }] : [];
}

export function joined(spans: Inline[], separator = ", "): Inlines {
  return spans.flatMap((span, place) => (place === 0 ? [span] : [separator, span]));
}

/** One line, or none for a text that was left blank. */
export function ifWritten(text: string): Inlines[] {
  return text.trim() === "" ? [] : [[isolate(text.trim())]];
}
