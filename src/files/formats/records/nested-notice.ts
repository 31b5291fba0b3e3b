import { listSome } from "../../../model/listed.ts";
import type { Notice } from "../../../model/recipe.ts";

export function nestedNotices(names: string[]): Notice[] {
  if (names.length === 0) return [];
  return [{ code: "nested-values", message: `Nested values are kept as JSON text, in ${listSome(names)}.` }];
}
