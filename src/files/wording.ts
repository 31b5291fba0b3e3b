/** A cell's text, cut to fit in a message. */
export function quote(text: string): string {
  const line = text.replace(/\s+/g, " ").trim();
  return `"${line.length > 40 ? `${[...line].slice(0, 39).join("")}…` : line}"`;
}

export function listSome(items: readonly string[], shown = 5): string {
  const rest = items.length - shown;
  return items.slice(0, shown).join(", ") + (rest > 0 ? ` and ${rest.toLocaleString("en-US")} more` : "");
}
