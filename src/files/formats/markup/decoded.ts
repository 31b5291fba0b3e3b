import { encodingNamed, isUnicode } from "../../../model/encodings.ts";
import { decodeText, type DecodedText, type KnownEncoding } from "../../text/encoding.ts";

const DECLARATION = /(?:charset|<\?xml[^>]*encoding)=["']?([\w-]+)/i;

/** An HTML or XML file may name its encoding, itself or in the `headers` around it. Many claim Unicode wrongly. */
export function decodeMarkup(bytes: Uint8Array, fileName: string, known: KnownEncoding, headers = ""): DecodedText {
  const label = DECLARATION.exec(String.fromCharCode(...bytes.subarray(0, 8192)) + headers)?.[1];
  const declared = label && encodingNamed(label);
  return decodeText(bytes, fileName, declared && !isUnicode(declared) ? { ...known, declared } : known);
}

/** As one string, for the formats that are not split at a delimiter. */
export function contentOf({ utf8 }: DecodedText): string {
  return new TextDecoder().decode(utf8);
}
