import type { Session } from "../../../core/session/session.ts";
import { Refusal } from "../../../model/refusal.ts";
import type { Source } from "../../../model/workspace.ts";
import { reread } from "../reread.ts";
import type { Proposal } from "./settings.ts";

/** Reads a source's files again by another recipe. `seen` is the source that the proposal was made for. */
export function setRecipe(
  session: Session,
  seen: Source,
  proposal: Proposal,
  options?: { evenIfCellsBreak?: boolean },
): Promise<void> {
  function unlessChanged({ name, files, recipe }: Source): Proposal {
    if (files === seen.files && recipe === seen.recipe) return proposal;
    throw new Refusal(
      "source-changed",
      `${name} has changed since these settings were opened. Close them, and open them again.`,
    );
  }
  return reread(session, seen.id, unlessChanged, options);
}
