import type { Notice } from "../../../model/recipe.ts";

/**
 * An import notice without the values of the file that it quotes, since the report does not show them.
 * A quoted value can hold quotes itself, so each pattern takes all from the first quote to the last.
 */
export function withoutValues({ code, message, column, row }: Notice): string {
  if (code === "total-differs") {
    return `The total of ${column} in row ${row} differs from the sum of the rows that were loaded.`;
  }
  if (code === "mixed-currencies") return `${column} stays text, since it mixes currencies, which cannot be added up.`;

  const lead = column !== undefined && message.startsWith(column) ? column : "";
  const rest = message
    .slice(lead.length)
    .replace(/ \(".*"\)/s, "")
    .replace(/first ".*" in row/s, "first in row")
    .replace(/".*"/s, "a value");
  return lead + rest;
}
