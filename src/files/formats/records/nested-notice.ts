import type { Notice } from "../../../model/recipe.ts";
import { listSome } from "../../../model/wording.ts";

export function nestedNotices(names: string[]): Notice[] {
  if (names.length === 0) return [];
  return [{ code: "nested-values", message: `Nested values are kept as JSON text, in ${listSome(names)}.` }];
}
