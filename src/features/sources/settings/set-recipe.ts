import { storedFiles } from "../../../core/reading-job.ts";
import type { Session } from "../../../core/session/session.ts";
import { Refusal } from "../../../model/refusal.ts";
import type { Source } from "../../../model/workspace.ts";
import { readingJob } from "../importing.ts";
import { reread, type RereadOptions } from "../reread.ts";
import { searchAfresh, settingsOf, withSavedColumns, type Proposal } from "./settings.ts";

/** Reads a source's files again by another recipe. `seen` is the source that the proposal was made for. */
export function setRecipe(session: Session, seen: Source, proposal: Proposal, options?: RereadOptions): Promise<void> {
  function unlessChanged({ name, files, recipe }: Source): Proposal {
    if (files === seen.files && recipe === seen.recipe) return proposal;
    throw new Refusal(
      "source-changed",
      `${name} has changed since these settings were opened. Close them, and open them again.`,
    );
  }
  return reread(session, seen.id, unlessChanged, options);
}

/** Reads a source's files that are not Unicode in this encoding, as one edit. Their headers may change with it. */
export async function chooseEncoding(session: Session, source: Source, encoding: string): Promise<void> {
  const settings = settingsOf(source);
  const { files, recipe } = searchAfresh(source, { ...settings, overrides: { ...settings.overrides, encoding } });
  const found = await readingJob(session.snapshot, `${source.name} again`, async ({ reading }) =>
    reading.plan(await storedFiles(session.snapshot, files), recipe),
  );
  await setRecipe(session, source, withSavedColumns(source.recipe, found));
}
