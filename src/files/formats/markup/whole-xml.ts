import { CUT_SHORT, Damage } from "../../grid/unreadable.ts";
import { XmlScanner } from "../../workbook/xml-scanner.ts";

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
