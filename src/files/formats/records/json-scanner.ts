import { Refusal } from "../../../model/refusal.ts";
import { Damage } from "../../grid/unreadable.ts";

const LITERAL = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][-+]?\d+)?|true|false|null|NaN|-?Infinity/y;
const [LINE_FEED, SPACE, QUOTE, BACKSLASH] = [10, 32, 34, 92];
const DEEPEST = 200;

/** Reads JSON a value at a time. `JSON.parse` would round numbers, and does not tell on which line a value is. */
export class JsonScanner {
  readonly source: string;
  readonly #fileName: string;
  at = 0;
  line = 1;
  #depth = 0;

  constructor(source: string, fileName: string) {
    this.source = source;
    this.#fileName = fileName;
  }

  /** The next character that is not space, or "" at the end. */
  peek(): string {
    for (let code; (code = this.source.charCodeAt(this.at)) <= SPACE; this.at++) if (code === LINE_FEED) this.line++;
    return this.source.charAt(this.at);
  }

  /** `onMember` must read the member's value. */
  object(onMember: (key: string) => void): void {
    this.#sequence("{", "}", () => {
      const key = this.string();
      this.#expect(":");
      onMember(key);
    });
  }

  array(onItem: () => void): void {
    this.#sequence("[", "]", onItem);
  }

  string(): string {
    this.#expect('"');
    const start = this.at;
    let hasEscape = false;
    for (let code; (code = this.source.charCodeAt(this.at)) !== QUOTE; this.at++) {
      if (!(code >= SPACE)) throw this.fault();
      if (code !== BACKSLASH) continue;
      hasEscape = true;
      this.at++;
    }
    const end = this.at++;
    try {
      return hasEscape ? (JSON.parse(this.source.slice(start - 1, end + 1)) as string) : this.source.slice(start, end);
    } catch {
      throw this.fault();
    }
  }

  /** Steps over a value of any kind, and returns it as written. */
  raw(): string {
    const first = this.peek();
    const start = this.at;
    if (first === "{") this.object(() => this.raw());
    else if (first === "[") this.array(() => this.raw());
    else if (first === '"') this.string();
    else {
      LITERAL.lastIndex = start;
      if (!LITERAL.test(this.source)) throw this.fault();
      this.at = LITERAL.lastIndex;
    }
    return this.source.slice(start, this.at);
  }

  fault(): Damage {
    if (this.at >= this.source.length) return new Damage(`it is cut short in line ${this.line}`);
    return new Damage(`line ${this.line} is not valid JSON`);
  }

  #expect(character: string): void {
    if (this.peek() !== character) throw this.fault();
    this.at++;
  }

  #sequence(opening: string, closing: string, onItem: () => void): void {
    if (++this.#depth > DEEPEST) {
      const cause = `line ${this.line} passes the limit of ${DEEPEST} lists and objects inside one another`;
      throw new Refusal(
        "file-too-large",
        `${this.#fileName} is nested too deeply: ${cause}. Export it with flatter records.`,
      );
    }
    this.#expect(opening);
    for (let isFirst = true; this.peek() !== closing; isFirst = false) {
      if (!isFirst) this.#expect(",");
      onItem();
    }
    this.at++;
    this.#depth--;
  }
}
