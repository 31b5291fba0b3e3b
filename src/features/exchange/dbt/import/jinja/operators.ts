import {
  asText,
  cannotUse,
  checkLength,
  isNumber,
  isTuple,
  itemsOf,
  Relation,
  toStr,
  tuple,
  type Datum,
} from "./values.ts";

export const COMPARISONS = ["==", "!=", "<", "<=", ">", ">=", "in", "not in"];
const LARGEST = 10n ** 38n;

function equals(left: Datum, right: Datum): boolean {
  if (Array.isArray(left) && Array.isArray(right) && left.length === 0) {
    return right.length === 0 && isTuple(left) === isTuple(right);
  }
  if (Array.isArray(left) && Array.isArray(right) && right.length === 0) return false;
  if ([left, right].every((value) => typeof value === "object" && value !== null) || left instanceof Relation) {
    return cannotUse("a comparison of lists, mappings or tables");
  }
  const [a, b] = [left, right].map((value) => (typeof value === "boolean" ? BigInt(value) : value));
  return isNumber(a) && isNumber(b) ? a <= b && a >= b : a === b;
}

function contains(whole: Datum, part: Datum): boolean {
  return typeof whole === "string" ? whole.includes(asText(part)) : itemsOf(whole).some((item) => equals(item, part));
}

function isLess(left: Datum, right: Datum): boolean {
  if (isNumber(left) && isNumber(right)) return left < right;
  return asText(left) < asText(right);
}

/** With Python's meaning. `and` and `or` are not here, as they may skip their right side. */
export function operate(operator: string, left: Datum, right: Datum): Datum {
  if (operator === "==" || operator === "!=") return equals(left, right) === (operator === "==");
  if (operator === "in" || operator === "not in") return contains(right, left) === (operator === "in");
  if (operator === "<" || operator === ">=") return isLess(left, right) === (operator === "<");
  if (operator === ">" || operator === "<=") return isLess(right, left) === (operator === ">");
  if (operator === "~" || (operator === "+" && typeof left === "string" && typeof right === "string")) {
    const text = toStr(left) + toStr(right);
    checkLength(text.length);
    return text;
  }
  if (operator === "+" && Array.isArray(left) && Array.isArray(right)) {
    checkLength(left.length + right.length);
    return isTuple(left) ? tuple([...left, ...right]) : [...left, ...right];
  }
  if (!isNumber(left) || !isNumber(right)) return cannotUse(`${operator} on something other than numbers`);
  if (["/", "//", "%"].includes(operator) && Number(right) === 0) return cannotUse("a division by zero");
  if (typeof left === "number" || typeof right === "number" || operator === "/") {
    return floatResult(operator, Number(left), Number(right));
  }
  const result = integerResult(operator, left, right);
  return result > LARGEST || result < -LARGEST ? cannotUse("a number of more than 38 digits") : result;
}

function floatResult(operator: string, left: number, right: number): number {
  const result = { "+": left + right, "-": left - right, "*": left * right, "/": left / right }[operator];
  return result ?? cannotUse(`${operator} on fractions`);
}

function integerResult(operator: string, left: bigint, right: bigint): bigint {
  if (operator === "+") return left + right;
  if (operator === "-") return left - right;
  if (operator === "*") return left * right;
  if (operator === "**") return right >= 0n && right < 128n ? left ** right : cannotUse("a power that is too large");
  // Python rounds a quotient down, where JavaScript rounds it towards zero.
  const remainder = ((left % right) + right) % right;
  return operator === "%" ? remainder : (left - remainder) / right;
}
