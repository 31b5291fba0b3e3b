export function withSortedKeys(value: object): Record<string, unknown> {
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** JSON that is the same for equal values. Storage gives an object's keys back in the schema's order. */
export function canonical(value: unknown, indent?: number): string {
  const sorted = (_: string, each: unknown): unknown =>
    each && typeof each === "object" && !Array.isArray(each) ? withSortedKeys(each) : each;
  return JSON.stringify(value, sorted, indent);
}

/** Quicker than comparing `canonical` texts, but the order of keys counts. */
export function sameJson(a: unknown, b: unknown): boolean {
  return a === b || JSON.stringify(a) === JSON.stringify(b);
}
