import { Damage } from "../grid/unreadable.ts";

export const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" };
const MARKUP = /&(amp|lt|gt|quot|apos);|&#(\d+|x[\da-fA-F]+);|<!\[CDATA\[(.*?)\]\]>|<!--.*?-->|<\?.*?\?>/gs;
const NEEDS_DECODING = /[&<\r]|_x/;
const LAST_CODE_POINT = 0x10ffff;
// Below this length, the call to a TextDecoder costs more than its work saves.
const SHORT_TEXT = 12;

const utf8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

export function decodeUtf8(bytes: Uint8Array, start: number, end: number): string {
  if (end - start <= SHORT_TEXT) {
    let text = "";
    let at = start;
    while (at < end && bytes[at] < 0x80) text += String.fromCharCode(bytes[at++]);
    if (at === end) return text;
  }
  try {
    return utf8.decode(bytes.subarray(start, end));
  } catch {
    throw new Damage("it holds text that is not valid UTF-8");
  }
}

function decodeMarkup(markup: string, entity?: string, code?: string, cdata?: string): string {
  if (entity) return ENTITIES[entity];
  if (!code) return cdata ?? "";
  const point = Number(`0${code}`);
  return point <= LAST_CODE_POINT ? String.fromCodePoint(point) : markup;
}

function unescapeXml(raw: string): string {
  return raw.replace(/\r\n?/g, "\n").replace(MARKUP, decodeMarkup);
}

export function decodePlainXml(bytes: Uint8Array, start: number, end: number): string {
  return unescapeXml(decodeUtf8(bytes, start, end));
}

/** The text that XML content stands for, with Excel's own escapes, such as `_x000D_`, undone too. */
export function decodeXmlText(bytes: Uint8Array, start: number, end: number): string {
  const raw = decodeUtf8(bytes, start, end);
  if (!NEEDS_DECODING.test(raw)) return raw;
  return unescapeXml(raw).replace(/_x([\da-fA-F]{4})_/g, (_, code: string) => String.fromCharCode(parseInt(code, 16)));
}

/** A function that turns each chunk of a part into UTF-8, chosen by the part's first chunk. */
export function utf8Converter(first: Uint8Array): (chunk: Uint8Array) => Uint8Array {
  const opening = String.fromCharCode(...first.subarray(0, 100));
  const declared = /^<\?xml[^>]*encoding=["']((?:iso-8859|windows)-\d+)/i.exec(opening)?.[1];
  const isLittleEndian = opening.startsWith("\xff\xfe") || opening.startsWith("<\0");
  const isBigEndian = opening.startsWith("\xfe\xff") || opening.startsWith("\0<");
  const encoding = isLittleEndian ? "utf-16le" : isBigEndian ? "utf-16be" : declared;
  if (!encoding) return (chunk) => chunk;
  try {
    const [decoder, encoder] = [new TextDecoder(encoding), new TextEncoder()];
    return (chunk) => encoder.encode(decoder.decode(chunk, { stream: true }));
  } catch {
    throw new Damage(`it is written in an unknown encoding, ${encoding}`);
  }
}
