import { wordSet } from "../keywords.ts";
import { isName, isWordOrQuoted, keyAt, matchBrackets, startsQuery } from "../token-list.ts";
import { spanOf, type Span, type Token } from "../tokens.ts";
import type { Name } from "../tree/walk.ts";

const MAX_RECURSION = 300;
const AFTER_SUBQUERY = wordSet(") union except intersect order limit offset fetch");
const AFTER_LIST = wordSet(`
  ) ] } from select where group having window qualify using order limit offset fetch union except intersect into`);

export class ParseError extends Error {
  readonly span: Span;

  constructor(message: string, span: Span) {
    super(message);
    this.span = span;
  }
}

/** A position among tokens. It only moves forward, so parsing takes linear time. */
export class Cursor {
  /** The tokens that the grammar took as keywords or symbols, whose letter case means nothing. */
  readonly keywords = new Set<Token>();
  readonly #tokens: readonly Token[];
  readonly #last: Token;
  readonly #subqueries = new Set<number>();
  #index = 0;
  #depth = 0;

  constructor(tokens: readonly Token[]) {
    const end = tokens.at(-1)?.end ?? 0;
    this.#tokens = tokens;
    this.#last = { kind: "punctuation", start: end, end, text: "", value: "", key: "" };
    // `((SELECT 1) UNION …)` is a query and `((SELECT 1) + 1)` is not. Inner brackets close first, so are settled first.
    const partners = matchBrackets(tokens);
    for (const open of partners.keys()) {
      const wrapsQuery =
        this.#subqueries.has(open + 1) && AFTER_SUBQUERY.has(keyAt(tokens, (partners.get(open + 1) ?? 0) + 1));
      if (keyAt(tokens, open) === "(" && (wrapsQuery || startsQuery(tokens, open + 1))) this.#subqueries.add(open);
    }
  }

  get start(): number {
    return this.peek().start;
  }

  get isDone(): boolean {
    return this.#index >= this.#tokens.length;
  }

  /** The span from an offset to the end of the last token taken. */
  since(start: number): Span {
    return { start, end: this.peek(-1).end };
  }

  peek(ahead = 0): Token {
    return this.#tokens[this.#index + ahead] ?? this.#last;
  }

  next(): Token {
    if (this.isDone) this.fail("more");
    this.#index++;
    return this.peek(-1);
  }

  at(...keys: string[]): boolean {
    return keys.every((key, ahead) => this.peek(ahead).key === key);
  }

  atQuery(): boolean {
    return startsQuery(this.#tokens, this.#index);
  }

  atSubquery(ahead = 0): boolean {
    return this.#subqueries.has(this.#index + ahead);
  }

  atListEnd(): boolean {
    return this.isDone || AFTER_LIST.has(this.peek().key);
  }

  /** Takes the keys if all follow in that order. */
  accept(...keys: string[]): boolean {
    if (!this.at(...keys)) return false;
    keys.forEach(() => this.keywords.add(this.next()));
    return true;
  }

  acceptOne<Key extends string>(...choices: Key[]): Key | undefined {
    const { key } = this.peek();
    if (!key) return undefined;
    return choices.find((choice) => choice.startsWith(key) && this.accept(...choice.split(" ")));
  }

  expect(...keys: string[]): void {
    if (!this.accept(...keys)) this.fail(keys.join(" ").toUpperCase());
  }

  expectOne<Key extends string>(...choices: Key[]): Key {
    return this.acceptOne(...choices) ?? this.fail(choices.join(" or ").toUpperCase());
  }

  /** A name that is no keyword, or a string in its place. */
  name(): Name {
    if (!isName(this.peek()) && this.peek().kind !== "string") this.fail("a name");
    return this.label();
  }

  /** A name where keywords are allowed too, as after a dot or AS. */
  label(): Name {
    if (!isWordOrQuoted(this.peek()) && this.peek().kind !== "string") this.fail("a name");
    const token = this.next();
    return { value: token.value, ...spanOf(token) };
  }

  /** One item or more, with commas, of which the last may trail. */
  list<Item>(read: (cursor: Cursor) => Item): Item[] {
    const items = [read(this)];
    while (this.accept(",") && !this.atListEnd()) items.push(read(this));
    return items;
  }

  /** Any number of items, and the bracket that closes them. */
  listUntil<Item>(close: string, read: (cursor: Cursor) => Item): Item[] {
    const items = this.at(close) ? [] : this.list(read);
    this.expect(close);
    return items;
  }

  inParentheses<Result>(read: (cursor: Cursor) => Result): Result {
    this.expect("(");
    const result = read(this);
    this.expect(")");
    return result;
  }

  /** `(a, b)`, or one item without parentheses. */
  oneOrList<Item>(read: (cursor: Cursor) => Item): Item[] {
    return this.accept("(") ? this.listUntil(")", read) : [read(this)];
  }

  /** Every recursive rule passes through here, which keeps the stack bounded. */
  nested<Result>(read: () => Result): Result {
    if (++this.#depth > MAX_RECURSION) throw new ParseError("The query is nested too deeply.", spanOf(this.peek()));
    const result = read();
    this.#depth--;
    return result;
  }

  fail(expected: string): never {
    const found = this.isDone ? "the end of the query" : this.peek().text.slice(0, 40);
    throw new ParseError(`Expected ${expected}, but found ${found}.`, spanOf(this.peek()));
  }
}
