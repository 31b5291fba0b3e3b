const [MINUS, POINT, ZERO] = Array.from("-.0", (character) => character.charCodeAt(0));
const EXCEL_DIGITS = 15;
// Those that a double holds exactly, so that one division rounds correctly.
const POWERS_OF_TEN = Float64Array.from({ length: 23 }, (_, exponent) => Number(`1e${exponent}`));
const NUMBER = /^\s*[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?\s*$/i;

/** A stored number at 15 significant digits, as Excel shows it, or NaN. Excel stores 0.55 as 0.55000000000000004. */
export function parseNumber(text: string): number {
  const exact = NUMBER.test(text) ? Number(text) : NaN;
  if (!Number.isFinite(exact)) return NaN;
  const rounded = Number(exact.toPrecision(EXCEL_DIGITS));
  // Adding zero turns -0 into 0.
  return Number.isFinite(rounded) ? rounded + 0 : exact;
}

/** All the digits of a whole number that has more than 15, where the file gives them exactly. */
export function longDigits(text: string): string | undefined {
  if (text.length <= EXCEL_DIGITS) return undefined;
  const written = /^\+?(-?[1-9]\d{15,37})(?:\.0*)?$/.exec(text)?.[1];
  const digits = written ?? (NUMBER.test(text) && Number.isSafeInteger(Number(text)) ? String(Number(text)) : "");
  return digits.replace("-", "").length > EXCEL_DIGITS ? digits : undefined;
}

/** `parseNumber` straight from bytes, for the plain decimals that nearly every cell holds. NaN for any other. */
export function scanNumber(bytes: Uint8Array, start: number, end: number): number {
  const isNegative = bytes[start] === MINUS;
  let digits = 0;
  let significant = 0;
  let decimals = -1;
  let firstDropped = -1;
  let hasDigit = false;
  for (let at = isNegative ? start + 1 : start; at < end; at++) {
    const digit = bytes[at] - ZERO;
    if (digit < 0 || digit > 9) {
      if (bytes[at] !== POINT || decimals >= 0) return NaN;
      decimals = 0;
    } else if (significant < EXCEL_DIGITS) {
      hasDigit = true;
      digits = digits * 10 + digit;
      if (digits > 0) significant++;
      if (decimals >= 0) decimals++;
    } else if (decimals < 0) return NaN;
    else if (firstDropped < 0) firstDropped = digit;
  }
  // Near a half, the digits as written and the double that they stand for can round different ways.
  if (!hasDigit || decimals >= POWERS_OF_TEN.length || (firstDropped >= 3 && firstDropped <= 6)) return NaN;
  if (firstDropped > 6) digits++;
  const value = decimals > 0 ? digits / POWERS_OF_TEN[decimals] : digits;
  return isNegative ? 0 - value : value;
}
