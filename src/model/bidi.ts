// Unicode's bidirectional algorithm sets the digits and signs that follow right-to-left letters from right to left too:
// -1,290.75 shows as 1,290.75-, and two figures swap places. Isolating the letters prevents that. The marks that do so
// are invisible, so they go only into text for people, and only where it holds such letters.

const [ISOLATE, END_OF_ISOLATE] = ["\u2068", "\u2069"];
/** Embeddings, overrides and isolates. One that a value leaves open, or closes, would reach the text after it. */
const CONTROLS = "\\u202a-\\u202e\\u2066-\\u2069";
const LETTERS = "\\u0590-\\u08ff\\u200f\\ufb1d-\\ufdff\\ufe70-\\ufefc\\u{10800}-\\u{10fff}\\u{1e800}-\\u{1efff}";

const CONTROL = new RegExp(`[${CONTROLS}]`, "gu");
const RIGHT_TO_LEFT = new RegExp(`[${LETTERS}${CONTROLS}]`, "u");
/** An isolate ends with its line. */
const LINE = /(?:[^\p{Cc}\u2029]|\t)+/gu;
/** What can stand between the words of one name. A comma or a colon parts two names, and so does a signed figure. */
const GAP = `(?:[ _'"./&\\u00a0\\u200c\\u200d-]{1,3}|[ _]?\\d+[ _]?)`;
const RUN = `[${LETTERS}](?:${GAP}?[${LETTERS}])*`;
const ISOLATED_OR_RUN = new RegExp(`(${ISOLATE}[^${CONTROLS}\\n]*${END_OF_ISOLATE})|(${RUN})|[${CONTROLS}]`, "gu");

export function hasRightToLeft(text: string): boolean {
  return RIGHT_TO_LEFT.test(text);
}

export function withoutBidiControls(text: string): string {
  return text.replace(CONTROL, "");
}

/** One value or name, to join a sentence. A figure needs isolating too where that sentence is right-to-left. */
export function isolate(value: string, isAmongRightToLeft = false): string {
  if (!isAmongRightToLeft && !hasRightToLeft(value)) return value;
  return withoutBidiControls(value).replace(LINE, `${ISOLATE}$&${END_OF_ISOLATE}`);
}

/** A finished sentence of Whence's own, with its right-to-left names isolated. To show, never to store or give a script. */
export function isolateRuns(sentence: string): string {
  if (!hasRightToLeft(sentence)) return sentence;
  return sentence.replace(ISOLATED_OR_RUN, (_, isolated?: string, run?: string) => isolated ?? isolate(run ?? ""));
}
