import type { Filter } from "../../features/tables/view/settings.ts";
import { isolate } from "../../model/bidi.ts";
import type { Value } from "../../model/table.ts";
import { shownText } from "./columns.ts";

export function valueWords(value: Value): string {
  if (value === null) return "NULL";
  if (value === "") return "empty text";
  return value === "NULL" || value.trim() !== value ? `“${shownText(value)}”` : shownText(value);
}

/** "amount ≥ 100" */
export function filterWords({ column: name, condition }: Filter): string {
  const column = isolate(name);
  switch (condition.kind) {
    case "empty":
      return `${column} is empty`;
    case "filled":
      return `${column} is not empty`;
    case "equals":
      return `${column} is ${valueWords(condition.text)}`;
    case "contains":
      return `${column} contains ${valueWords(condition.text)}`;
    case "one-of":
      return `${column} is ${condition.values.map(valueWords).join(" or ")}`;
    case "range":
      if (condition.to === "") return `${column} ≥ ${condition.from}`;
      return condition.from === ""
        ? `${column} ≤ ${condition.to}`
        : `${column} from ${condition.from} to ${condition.to}`;
  }
}
