import { CUT_SHORT, Damage } from "../../grid/unreadable.ts";

export interface WebPage {
  bytes: Uint8Array;
  /** What is said of the page outside it, where its encoding may be named. */
  headers: string;
}

function asCharacters(bytes: Uint8Array): string {
  let text = "";
  for (let at = 0; at < bytes.length; at += 8192) text += String.fromCharCode(...bytes.subarray(at, at + 8192));
  return text;
}

function unwrap(body: string, headers: string): string {
  if (/encoding:\s*quoted-printable/i.test(headers)) {
    return body.replace(/=(?:\r?\n|([\dA-F]{2}))/gi, (_, hex?: string) =>
      hex ? String.fromCharCode(parseInt(hex, 16)) : "",
    );
  }
  try {
    return /encoding:\s*base64/i.test(headers) ? atob(body) : body;
  } catch {
    throw new Damage("one of its pages is garbled");
  }
}

/** The pages of a web archive, without the strip of sheet names that Excel adds. */
export function pagesOf(bytes: Uint8Array): WebPage[] {
  const archive = asCharacters(bytes);
  const boundary = /boundary="?([^"\r\n;]+)/i.exec(archive)?.[1];
  if (!boundary || !archive.includes(`--${boundary}--`)) throw new Damage(CUT_SHORT);
  return archive
    .split(`--${boundary}`)
    .slice(1)
    .flatMap((part) => {
      const split = part.search(/\r?\n\r?\n/);
      const headers = part.slice(0, Math.max(0, split));
      if (!/content-type:\s*text\/html/i.test(headers) || /tabstrip\.htm/i.test(headers)) return [];
      const body = unwrap(part.slice(split), headers);
      return [{ headers, bytes: new Uint8Array(body.length).map((_, at) => body.charCodeAt(at)) }];
    });
}
