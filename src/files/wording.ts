/** A cell's text, cut to fit in a message. */
export function quote(text: string): string {
  const line = text.replace(/\s+/g, " ").trim();
  return `"${line.length > 40 ? `${[...line].slice(0, 39).join("")}…` : line}"`;
}
