import { StringPool } from "../grid/string-pool.ts";
import type { Package } from "./package.ts";
import { nameId, type XmlScanner } from "./xml-scanner.ts";

const [ITEM, TEXT, PHONETIC_RUN] = ["si", "t", "rPh"].map(nameId);
const [OPEN_ITEM, CLOSE_ITEM] = ["<si><t>", "</t></si>"].map((markup) => new TextEncoder().encode(markup));
const CR = 13;
const AMPERSAND = 38;
const LESS = 60;
const UNDERSCORE = 95;
const LETTER_X = 120;

/** Joins the runs of a string, and leaves out the guides to pronunciation that Japanese text carries. */
export class RichText {
  private text = "";
  private isPhonetic = false;

  read(tag: number, xml: XmlScanner): void {
    if (tag === -TEXT && !this.isPhonetic) this.text += xml.text();
    else if (tag === PHONETIC_RUN || tag === -PHONETIC_RUN) this.isPhonetic = tag > 0;
  }

  take(): string {
    const { text } = this;
    this.text = "";
    return text;
  }
}

function hasAt(bytes: Uint8Array, start: number, markup: Uint8Array): boolean {
  if (start + markup.length > bytes.length) return false;
  for (let at = 0; at < markup.length; at++) if (bytes[start + at] !== markup[at]) return false;
  return true;
}

/** Takes the run of items at `start` that are bare ASCII with nothing to decode, and returns where the run ends. */
function readPlainItems(bytes: Uint8Array, start: number, strings: StringPool): number {
  while (hasAt(bytes, start, OPEN_ITEM)) {
    const first = start + OPEN_ITEM.length;
    let end = first;
    for (; end < bytes.length && bytes[end] !== LESS; end++) {
      const byte = bytes[end];
      if (byte > 127 || byte === AMPERSAND || byte === CR || (byte === LETTER_X && bytes[end - 1] === UNDERSCORE))
        return start;
    }
    if (!hasAt(bytes, end, CLOSE_ITEM)) break;
    strings.addBytes(bytes, first, end);
    start = end + CLOSE_ITEM.length;
  }
  return start;
}

export async function readSharedStrings(
  parts: Package,
  path: string,
  onBytes: (count: number) => void,
): Promise<StringPool> {
  const strings = new StringPool();
  const item = new RichText();
  function readTags(xml: XmlScanner): void {
    for (let tag = xml.next(); tag !== 0; tag = xml.next()) {
      if (tag !== -ITEM) item.read(tag, xml);
      else {
        strings.add(item.take());
        xml.position = readPlainItems(xml.bytes, xml.position, strings);
      }
    }
  }
  await parts.scan(path, readTags, onBytes);
  return strings;
}
