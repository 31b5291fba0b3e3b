import { CUT_SHORT, Damage } from "../grid/unreadable.ts";
import { decodePlainXml, decodeXmlText } from "./xml-text.ts";

const [SPACE, BANG, QUOTE, APOSTROPHE, SLASH, COLON, LESS, EQUALS, GREATER, QUESTION] = Array.from(
  " !\"'/:<=>?",
  (character) => character.charCodeAt(0),
);
// Excel's longest cell is 32,767 characters.
const LONGEST_TOKEN = 16 * 1024 * 1024;
const MOST_ATTRIBUTES = 256;
const SKIPPED_MARKUP = [
  ["<![CDATA[", "]]>"],
  ["<!--", "-->"],
  ["<?", "?>"],
];

function extendId(id: number, byte: number): number {
  return (Math.imul(id, 131) + byte) & 0x3fffffff;
}

/** A number for a name without its prefix, so that scanning makes no strings. It is unique up to four letters. */
export function nameId(name: string): number {
  return [...name].reduce((id, letter) => extendId(id, letter.charCodeAt(0)), 0);
}

const XMLNS = nameId("xmlns");

/** Reads XML tag by tag from chunks of UTF-8, and holds only what it has not read yet. */
export class XmlScanner {
  /** What the offsets below point into. It changes with each `push`. */
  bytes = new Uint8Array(0);
  view = new DataView(this.bytes.buffer);
  /** Where the next tag is looked for. A caller may move it past whole elements that it has read itself. */
  position = 0;
  /** The content between the previous tag and this one: at an end tag, the text of an element with no children. */
  textStart = 0;
  textEnd = 0;
  /** The number of open elements, counting one that has just started. */
  depth = 0;
  attributeCount = 0;
  readonly attributeNames = new Int32Array(MOST_ATTRIBUTES);
  readonly valueStarts = new Int32Array(MOST_ATTRIBUTES);
  readonly valueEnds = new Int32Array(MOST_ATTRIBUTES);
  private store = new Uint8Array(0);
  private selfClosed = 0;

  get unread(): number {
    return this.bytes.length - this.position;
  }

  /** Whether the tag that has just started is its own end. */
  get isSelfClosed(): boolean {
    return this.selfClosed !== 0;
  }

  push(chunk: Uint8Array): void {
    const { unread } = this;
    if (unread > LONGEST_TOKEN) throw new Damage("it holds a value that never ends");
    const length = unread + chunk.length;
    if (length > this.store.length) this.store = new Uint8Array(2 * length);
    if (this.position > 0 || this.bytes.buffer !== this.store.buffer)
      this.store.set(this.bytes.subarray(this.position));
    this.store.set(chunk, unread);
    this.bytes = this.store.subarray(0, length);
    this.view = new DataView(this.store.buffer, 0, length);
    this.position = 0;
  }

  /** The next tag's `nameId`, negated for an end tag, or 0 when more bytes are needed. `<a/>` is a start and an end. */
  next(): number {
    if (this.selfClosed !== 0) return this.endSelfClosed();
    const { bytes } = this;
    const end = bytes.length;
    let at = this.position;
    for (;;) {
      while (at < end && bytes[at] !== LESS) at++;
      if (at + 1 >= end) return 0;
      if (bytes[at + 1] !== BANG && bytes[at + 1] !== QUESTION) break;
      at = this.skipMarkup(at);
    }
    this.textStart = this.position;
    this.textEnd = at++;

    const isEndTag = bytes[at] === SLASH;
    if (isEndTag) at++;
    let name = 0;
    for (; at < end; at++) {
      const byte = bytes[at];
      if (byte === GREATER || byte <= SPACE || byte === SLASH) break;
      name = byte === COLON ? 0 : extendId(name, byte);
    }
    this.attributeCount = 0;
    if (at < end && bytes[at] !== GREATER) at = this.readAttributes(at);
    if (at >= end) return 0;
    if (name === 0) throw new Damage("its XML has a tag with no name");

    this.position = at + 1;
    this.depth += isEndTag ? -1 : 1;
    if (isEndTag) return -name;
    if (bytes[at - 1] === SLASH) this.selfClosed = name;
    return name;
  }

  text(): string {
    return decodeXmlText(this.bytes, this.textStart, this.textEnd);
  }

  /** Outside xlsx, `_x000D_` is no escape. */
  plainText(): string {
    return decodePlainXml(this.bytes, this.textStart, this.textEnd);
  }

  attribute(name: string): string | undefined {
    const index = this.attributeNames.subarray(0, this.attributeCount).indexOf(nameId(name));
    return index < 0 ? undefined : this.valueAt(index);
  }

  valueAt(index: number): string {
    return decodeXmlText(this.bytes, this.valueStarts[index], this.valueEnds[index]);
  }

  private endSelfClosed(): number {
    const name = this.selfClosed;
    this.selfClosed = 0;
    this.textStart = this.textEnd;
    this.depth--;
    return -name;
  }

  /** Returns the offset of the tag's closing bracket, or the end of the bytes. */
  private readAttributes(start: number): number {
    const { bytes } = this;
    const end = bytes.length;
    let name = 0;
    let prefix = 0;
    for (let at = start; at < end; at++) {
      const byte = bytes[at];
      if (byte > QUESTION) name = extendId(name, byte);
      else if (byte === QUOTE || byte === APOSTROPHE) {
        const valueStart = ++at;
        while (at < end && bytes[at] !== byte) at++;
        if (prefix !== XMLNS) this.addAttribute(name, valueStart, at);
        name = prefix = 0;
      } else if (byte === GREATER) return at;
      else if (byte === COLON) {
        prefix = name;
        name = 0;
      } else if (byte === LESS) throw new Damage("its XML has a tag that is not closed");
      else if (byte > SPACE && byte !== EQUALS) name = extendId(name, byte);
    }
    return end;
  }

  private addAttribute(name: number, start: number, end: number): void {
    const index = this.attributeCount++;
    if (index === MOST_ATTRIBUTES) throw new Damage("its XML has a tag that never ends");
    this.attributeNames[index] = name;
    this.valueStarts[index] = start;
    this.valueEnds[index] = end;
  }

  /** Returns the offset after a comment, CDATA or declaration, or the end of the bytes. */
  private skipMarkup(start: number): number {
    const { bytes } = this;
    const has = (text: string, at: number): boolean => {
      for (let i = 0; i < text.length; i++) if (bytes[at + i] !== text.charCodeAt(i)) return false;
      return true;
    };
    // A DOCTYPE could define entities, which would then be misread. The format forbids it.
    if (has("<!DOCTYPE", start)) throw new Damage("its XML has a DOCTYPE");
    const [opening, closing] = SKIPPED_MARKUP.find(([opening]) => has(opening, start)) ?? [];
    if (!opening || !closing) return bytes.length;
    for (let at = start + opening.length; at < bytes.length; at++) if (has(closing, at)) return at + closing.length;
    return bytes.length;
  }
}

/** Visits each tag of a file that is one XML document in UTF-8, as `XmlScanner.next` numbers them. */
export function visitDocument(bytes: Uint8Array, onTag: (tag: number, xml: XmlScanner) => void): void {
  const xml = new XmlScanner();
  xml.push(bytes);
  for (let tag = xml.next(); tag !== 0; tag = xml.next()) onTag(tag, xml);
  if (xml.depth !== 0) throw new Damage(CUT_SHORT);
}

/** An attribute that counts something. */
export function countAt(xml: XmlScanner, name: string, otherwise: number): number {
  const text = xml.attribute(name);
  if (text === undefined) return otherwise;
  if (!/^\s*\d{1,15}\s*$/.test(text)) throw new Damage(`its XML has a ${name} that is no whole number`);
  return Number(text);
}
