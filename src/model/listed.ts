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
