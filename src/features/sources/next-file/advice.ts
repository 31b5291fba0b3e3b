import type { Snapshot } from "../../../core/snapshot.ts";
import { restatedId } from "../../../files/plan/overlap.ts";
import { differInPeriod, fileLabels, restates } from "../../../model/file-names.ts";
import { isWaiting } from "../../../model/origins.ts";
import { periodIn, periodOf } from "../../../model/period.ts";
import { openQuestions } from "../../../model/question.ts";
import type { SourceFile } from "../../../model/recipe.ts";
import { Refusal } from "../../../model/refusal.ts";
import type { Source } from "../../../model/workspace.ts";
import { importing } from "../importing.ts";
import { planAddition } from "./addition.ts";
import { arrivalOf, lineUp, twinOf, type FilePlacement } from "./next-file.ts";

/** What a later file's name or rows say about where it goes. With neither field, any choice may drop or double rows. */
export interface Advice {
  /** It is a new version of this file. */
  restates?: SourceFile;
  /** It is another period, or one more of many, and repeats no row. */
  follows?: boolean;
}

export function restatedByName(files: SourceFile[], name: string): SourceFile | undefined {
  const found = files.filter((file) => restates(name, file.name));
  return found.every(({ sha256 }) => sha256 === found[0].sha256) ? found[0] : undefined;
}

/** Each file replaces the one that its name restates, and otherwise follows. */
export const byName: FilePlacement = (files, { name }) => {
  const restated = restatedByName(files, name);
  return files.filter(({ sha256 }) => sha256 === restated?.sha256);
};

/** Tries appending the file, and changes nothing. */
export async function adviseOn(snapshot: Snapshot, source: Source, file: File): Promise<Advice> {
  const named = restatedByName(source.files, file.name);
  if (named || isWaiting(source)) return { restates: named };
  return importing(snapshot, file, async (job, copy): Promise<Advice> => {
    const { reading, signal } = job;
    const twin = twinOf(source, copy);
    if (twin) return { restates: twin };
    try {
      const arrival = await arrivalOf(snapshot, reading, source, { file, copy, replaced: [] });
      const files = await lineUp(snapshot, source, [arrival]);
      const addition = await planAddition(snapshot, job, source, files, source.recipe);
      // Nobody sees these questions, and each choice's effect would cost another planning.
      const plan = addition?.plan ?? (await reading.plan(files, source.recipe, { withEffects: false }));
      const labels = fileLabels(plan.files);
      const ids = openQuestions(plan).map(({ id }) => id);
      const isRestated = (_: SourceFile, at: number): boolean =>
        ids.some((id) => id.startsWith(restatedId([labels[at]])));
      const restated = source.files.filter(isRestated);
      const isOne = restated.length > 0 && restated.every(({ sha256 }) => sha256 === restated[0].sha256);
      // Several that it covers are in one question, and replacing only the first would leave the others doubled.
      if (isOne && !ids.some((id) => id.startsWith(restatedId([restated[0].name, ""]))))
        return { restates: restated[0] };
      if (ids.some((id) => /^(restates|repeats):/.test(id))) return {};
      const period = periodOf(arrival.entries[0]) ?? periodIn(file.name);
      const isOneOfMany = new Set(source.files.map(({ sha256 }) => sha256)).size > 1;
      return { follows: isOneOfMany || source.files.every((each) => differInPeriod(periodOf(each), period)) };
    } catch (error) {
      // What stops the file is said once the person has chosen, and may not stop every choice.
      if (error instanceof Refusal && !signal.aborted) return {};
      throw error;
    }
  });
}
