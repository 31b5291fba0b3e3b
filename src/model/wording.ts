const grouped = new Intl.NumberFormat("en-US");

/** "1 row", "1,036 rows" */
export function counted(count: number, noun: string): string {
  return `${grouped.format(count)} ${noun}${count === 1 ? "" : "s"}`;
}

const conjunction = new Intl.ListFormat("en-GB");

/** "a, b and c" */
export function listed(items: Iterable<string>): string {
  return conjunction.format(items);
}

/** "a, b, c", or "a, b and 5 more" */
export function listSome(items: readonly string[], shown = 5): string {
  const rest = items.length - shown;
  return items.slice(0, shown).join(", ") + (rest > 0 ? ` and ${rest.toLocaleString("en-US")} more` : "");
}
