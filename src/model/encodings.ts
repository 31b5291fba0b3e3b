import type { Notice, SourceFile } from "./recipe.ts";
import { Refusal } from "./refusal.ts";

/** Undefined for a label that no decoder knows. */
export function encodingNamed(label: string): string | undefined {
  try {
    return new TextDecoder(label).encoding;
  } catch {
    return undefined;
  }
}

export function knownEncoding(label: string, fileName: string): string {
  const name = encodingNamed(label);
  if (name) return name;
  throw new Refusal("unknown-encoding", `${fileName} cannot be read as "${label}". Choose another encoding.`);
}

export function isUnicode(encoding: string): boolean {
  return encoding.startsWith("utf-");
}

/** The system that wrote a source's files writes the next one too, and a guess could differ from month to month. */
export function usualEncoding(files: readonly Pick<SourceFile, "text">[]): string | undefined {
  return files.findLast(({ text }) => text && text.encoding !== "utf-8")?.text?.encoding;
}

/** Whether the notice names an encoding, for which the person may choose another. */
export function isAboutEncoding({ code }: Notice): boolean {
  return ["encoding-guessed", "encoding-named", "unreadable-characters"].includes(code);
}
