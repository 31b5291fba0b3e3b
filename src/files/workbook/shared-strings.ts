import { StringPool } from "../grid/string-pool.ts";
import type { Package } from "./package.ts";
import { readPlainItems } from "./plain-strings.ts";
import { nameId, type XmlScanner } from "./xml-scanner.ts";

const [ITEM, TEXT, PHONETIC_RUN] = ["si", "t", "rPh"].map(nameId);
/** Room that is never written takes no memory, but a part may state any size. */
const MOST_ROOM = 2 ** 27;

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

export async function readSharedStrings(
  parts: Package,
  path: string,
  onBytes: (count: number) => void,
): Promise<StringPool> {
  const strings = new StringPool(undefined, Math.min(parts.sizeOf(path), MOST_ROOM));
  const item = new RichText();
  function readTags(xml: XmlScanner): void {
    for (let tag = xml.next(); tag !== 0; tag = xml.next()) {
      if (tag !== -ITEM) item.read(tag, xml);
      else {
        strings.add(item.take());
        xml.position = readPlainItems(xml.bytes, xml.view, xml.position, strings);
      }
    }
  }
  await parts.scan(path, readTags, onBytes);
  return strings;
}
