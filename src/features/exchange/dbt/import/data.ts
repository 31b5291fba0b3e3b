import type { TaskControl } from "../../../../core/jobs.ts";
import { withReading } from "../../../../core/reading-job.ts";
import type { Snapshot } from "../../../../core/snapshot.ts";
import type { SourcePlan } from "../../../../files/reading.ts";
import { newRecipe, type Overrides } from "../../../../model/recipe.ts";
import { Refusal } from "../../../../model/refusal.ts";
import { planAsDeclared } from "../../../sources/declared-types.ts";
import { fileToRead } from "../../../sources/importing.ts";
import type { DbtProject, DbtTable } from "./parse/project.ts";

export interface ProjectData {
  /** By the table's name. One that waits for a file has none. */
  plans: Map<string, SourcePlan>;
  /** By SHA-256. */
  originals: Map<string, Blob>;
  remarks: string[];
}

/** As dbt reads a seed: the first line is the header, and no row is taken for a title or a total. */
function overridesFor({ path, delimiter = "," }: NonNullable<DbtTable["file"]>): Overrides {
  if (/\.parquet$/i.test(path)) return {};
  return { range: { firstRow: 1, firstColumn: 1 }, headerRows: 1, keepAllRows: true, delimiter, decimalMark: "." };
}

/** Reads every seed and data file, and changes nothing. The rows go into the engine when they are first needed. */
export async function readProjectData(
  snapshot: Snapshot,
  { tables }: DbtProject,
  { signal, report }: TaskControl,
): Promise<ProjectData> {
  const data: ProjectData = { plans: new Map(), originals: new Map(), remarks: [] };
  for (const [done, { name, file, columns }] of tables.entries()) {
    if (!file) continue;
    const { path, blob } = file;
    report({ label: `Reading ${path}`, fraction: done / tables.length });
    const lastModified = blob instanceof File ? blob.lastModified : 0;
    const named = new File([blob], path.slice(path.lastIndexOf("/") + 1), { lastModified });
    await withReading(snapshot, { signal }, async ({ reading }) => {
      const copy = await reading.copy(named, path);
      const files = [fileToRead(snapshot, named, copy, null)];
      const recipe = newRecipe(null, { ...overridesFor(file), keepSpaces: true });
      const { plan, remarks } = await planAsDeclared(reading, files, recipe, columns, path);
      data.remarks.push(...remarks);
      data.plans.set(name, plan);
      data.originals.set(copy.sha256, copy.blob);
    }).catch((error: unknown) => {
      if (!(error instanceof Refusal && error.code === "empty-file")) throw error;
      data.remarks.push(`${path} is empty, so ${name} is waiting for a file.`);
    });
  }
  return data;
}
