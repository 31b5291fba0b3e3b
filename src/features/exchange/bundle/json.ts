import { Refusal } from "../../../model/refusal.ts";
import { damaged } from "./damage.ts";
import { DEEPEST_NESTING } from "./limits.ts";

const [QUOTE, BACKSLASH, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = new TextEncoder().encode('"\\[]{}');

function nestsTooDeeply(bytes: Uint8Array): boolean {
  let depth = 0;
  let inText = false;
  for (let at = 0; at < bytes.length && depth <= DEEPEST_NESTING; at++) {
    const byte = bytes[at];
    if (byte === BACKSLASH) at++;
    else if (byte === QUOTE) inText = !inText;
    else if (inText) continue;
    else if (byte === OPEN_LIST || byte === OPEN_OBJECT) depth++;
    else if (byte === CLOSE_LIST || byte === CLOSE_OBJECT) depth--;
  }
  return depth > DEEPEST_NESTING;
}

export function parseJson(bytes: Uint8Array, path: string, label: string): unknown {
  if (nestsTooDeeply(bytes)) {
    const cause = `${path} is nested more than ${DEEPEST_NESTING} deep, which is the limit for a bundle`;
    throw new Refusal("too-large", `${label} cannot be opened: ${cause}. Ask for it as Whence exported it.`);
  }
  try {
    return JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(bytes));
  } catch {
    throw damaged(label, `${path} is not valid JSON`);
  }
}
