import { rounded, type Digits } from "../../../model/digits.ts";

export function minus(a: Digits, b: Digits): Digits {
  const scale = Math.max(a.scale, b.scale);
  return { units: rounded(a, scale).units - rounded(b, scale).units, scale };
}
