import { openFile, withReading } from "../../core/reading-job.ts";
import { checkSource } from "../../core/run/run-checks.ts";
import type { Session } from "../../core/session/session.ts";
import { importedOf, loadPlanned, type Imported } from "../../core/source-table.ts";
import { Refusal } from "../../model/refusal.ts";
import { asKind, getNode, type Source } from "../../model/workspace.ts";
import type { Proposal } from "./preview-settings.ts";
import { checkReaders } from "./readers-check.ts";

/**
 * Reads a source's files again by another recipe, as one edit. `seen` is the source that the proposal was made for.
 * Refuses with the code "missing-column" where a cell reads a column that would go, unless `evenIfCellsBreak`.
 */
export async function setRecipe(
  session: Session,
  seen: Source,
  { files, recipe }: Proposal,
  { evenIfCellsBreak = false } = {},
): Promise<Imported> {
  const present = (): Source => asKind(getNode(session.workspace, seen.id), "source");
  session.assertWritable();
  return session.work({ kind: "import", label: `Reading ${seen.name} again` }, (control) =>
    withReading(session.snapshot, control, async (job) => {
      const source = present();
      if (source.files !== seen.files || source.recipe !== seen.recipe) {
        const message = `${source.name} has changed since these settings were opened. Close them, and open them again.`;
        throw new Refusal("source-changed", message);
      }
      const toRead = await Promise.all(
        files.map(async (file) => ({ ...file, blob: await openFile(session.snapshot, file) })),
      );
      const plan = await job.reading.plan(toRead, recipe);
      if (!evenIfCellsBreak) await checkReaders(session, source, plan.table);
      await loadPlanned(session.snapshot, job, plan.table);
      session.edit({ kind: "replace", node: { ...source, ...plan } });
      const imported = importedOf(present());
      await checkSource(session, source.id, control);
      return imported;
    }),
  );
}
