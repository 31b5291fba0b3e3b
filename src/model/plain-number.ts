/** Commas group thousands only where they cannot be a decimal mark: before a point, or more than once. */
const GROUPED = /^-?[1-9]\d{0,2}((,\d{3})+\.\d*|(,\d{3}){2,})$/;

/** A typed number in its plain spelling, digit for digit: `.5` is `0.5`. Other text stays no number. */
export function plainNumber(typed: string): string {
  const signed = typed
    .trim()
    .toLowerCase()
    .replace(/^\u2212/, "-")
    .replace(/^\+(?=[\d.])/, "");
  return (GROUPED.test(signed) ? signed.replaceAll(",", "") : signed)
    .replace(/^(?<sign>-?)\.(?=\d)/, "$<sign>0.")
    .replace(/^(-?\d+)\.(?=e|$)/, "$1");
}
