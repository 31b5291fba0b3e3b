import { storedFiles } from "../../../core/reading-job.ts";
import type { Session } from "../../../core/session/session.ts";
import type { Source } from "../../../model/workspace.ts";
import { readingJob } from "../importing.ts";
import { setRecipe } from "./set-recipe.ts";
import { carryOver, searchAfresh, settingsOf } from "./settings.ts";

/** Reads a source's files that are not Unicode in this encoding, as one edit. Their headers may change with it. */
export async function chooseEncoding(session: Session, source: Source, encoding: string): Promise<void> {
  const settings = settingsOf(source);
  const { files, recipe } = searchAfresh(source, { ...settings, overrides: { ...settings.overrides, encoding } });
  const found = await readingJob(session.snapshot, `${source.name} again`, async ({ reading }) =>
    reading.plan(await storedFiles(session.snapshot, files), recipe),
  );
  await setRecipe(session, source, carryOver(source.recipe, found));
}
