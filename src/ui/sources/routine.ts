import type { Notice } from "../../model/recipe.ts";

/** What most exports have, month after month. A total that differs from its rows has a notice of its own. */
export function isRoutine({ code }: Notice): boolean {
  return code === "title-left-out" || code === "total-left-out";
}
