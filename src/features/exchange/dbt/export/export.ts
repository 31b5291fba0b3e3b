import type { Snapshot } from "../../../../core/snapshot.ts";
import { viewableNode } from "../../../../core/viewable.ts";
import { BlobZip } from "../../../../files/zip/blob-zip.ts";
import { statusOf, type Analysis } from "../../../../model/freshness/freshness.ts";
import { referencesOf } from "../../../../model/graph/references.ts";
import { isTableNode } from "../../../../model/kinds.ts";
import { waitOf } from "../../../../model/origins.ts";
import { Refusal } from "../../../../model/refusal.ts";
import { isTyped, nodesOfKind, refuseIfInDoubt, type Cell } from "../../../../model/workspace.ts";
import { writeParquet } from "../../../tables/save/parquet.ts";
import { outgoing } from "../../../tables/save/save.ts";
import { exactTexts, type ExactTexts } from "../../shared/exact-sql.ts";
import { leftOut, leftOutSentences, otherResults, type ExportedFile } from "../../shared/left-out.ts";
import { modelSql } from "./model-sql.ts";
import { DbtNames, SOURCE } from "./names.ts";
import { PARAMETER_MACROS, varsOf } from "./parameters.ts";
import { dataPath, exposureEntry, tableEntry, type ProjectDraft } from "./properties.ts";
import { readme } from "./readme.ts";
import { isSeed, seedText } from "./seeds.ts";
import { yamlText } from "./text.ts";

/** A zipped project for dbt-duckdb, with the sources' rows in it. */
export function exportDbt(snapshot: Snapshot): Promise<ExportedFile> {
  return snapshot.job({ kind: "export", label: "Writing the dbt project" }, async (snapshot, control) => {
    if (!snapshot.workspace.nodes.some(isTableNode)) {
      throw new Refusal("nothing-to-export", "There is no source or cell to put in a dbt project. Add one first.");
    }
    const { analysis } = snapshot;
    refuseIfInDoubt(analysis.workspace.nodes);
    const exact = await exactTexts(snapshot, control.signal);
    const { names, texts, notCarried } = planProject(analysis, exact);
    const sources = nodesOfKind(analysis.workspace, "source").filter((node) => !waitOf(node) && !isSeed(node));
    // Nothing is compressed, since Parquet already is and the rest is small.
    const zip = new BlobZip("Export from a copy of the workspace that has fewer sources.");
    for (const [path, text] of texts) zip.store(`${names.project}/${path}`, new TextEncoder().encode(text));
    for (const { id } of sources) {
      const { blob } = await writeParquet(outgoing(snapshot, viewableNode(snapshot, id), control));
      zip.store(`${names.project}/${dataPath(names, id)}`, new Uint8Array(await blob.arrayBuffer()));
    }
    return { blob: zip.end(), fileName: `${names.project}-dbt.zip`, notCarried };
  });
}

/** All of the project but its Parquet files. */
function planProject(analysis: Analysis, exact: ExactTexts): ProjectDraft {
  const { workspace } = analysis;
  const names = new DbtNames(workspace);
  const reasons = leftOut(analysis);
  const texts = new Map<string, string>();
  const remarks = [...leftOutSentences(workspace, reasons), ...exact.refused];
  const draft: ProjectDraft = { analysis, names, exact, leftOut: reasons, texts, notCarried: remarks };

  const cells = nodesOfKind(workspace, "cell");
  const models = cells.filter(({ id }) => !reasons.has(id));
  for (const cell of models) addModel(draft, cell);
  for (const { id, sql } of cells) if (reasons.has(id)) texts.set(`left_out/${names.of(id)}.txt`, sql);

  const sources = nodesOfKind(workspace, "source");
  const tables = sources.filter((source) => !isSeed(source)).map((source) => tableEntry(draft, source));
  const seeds = sources.filter(isTyped).filter(isSeed);
  for (const seed of seeds) texts.set(`seeds/${names.of(seed.id)}.csv`, seedText(seed));
  const reports = nodesOfKind(workspace, "report");
  const addProperties = (file: string, key: string, entries: object[]): void => {
    if (entries.length > 0) texts.set(`models/${file}.yml`, yamlText({ version: 2, [key]: entries }));
  };
  addProperties("sources", "sources", tables.length > 0 ? [{ name: SOURCE, schema: SOURCE, tables }] : []);
  const modelEntries = models.map((cell) => tableEntry(draft, cell));
  const exposures = reports.map((report) => exposureEntry(draft, report));
  addProperties("schema", "models", modelEntries);
  addProperties("exposures", "exposures", exposures);
  if (seeds.length > 0)
    texts.set("seeds/seeds.yml", yamlText({ version: 2, seeds: seeds.map((seed) => tableEntry(draft, seed)) }));
  addSettings(draft);

  for (const source of sources.filter(waitOf))
    draft.notCarried.push(`${source.name} ${waitOf(source)}, so it is declared without data.`);
  for (const { name } of sources.filter((source) => isTyped(source) && !isSeed(source)))
    draft.notCarried.push(`${name} is a source in Parquet and not a seed, since csv might not hold it exactly.`);
  if (sources.some(isTyped)) draft.notCarried.push("A typed table's log of edits stays in Whence.");
  if (reports.length > 0)
    draft.notCarried.push("An exposure lists what its report reads. dbt does not render the report.");
  if (workspace.notes.length > 0) draft.notCarried.push("Notes are not in the project.");
  draft.notCarried.push("The original files, the Plan and the run history stay in Whence.");
  const notCarried = [...new Set(draft.notCarried)];
  texts.set("README.md", readme(workspace, names, models, notCarried));

  return { ...draft, notCarried };
}

function addModel(draft: ProjectDraft, cell: Cell): void {
  const { analysis, names, texts, notCarried } = draft;
  const { text, renamesColumns } = modelSql(draft, cell);
  texts.set(`models/${names.of(cell.id)}.sql`, text);
  const status = statusOf(analysis, cell.id);
  if (status.state === "failed") {
    notCarried.push(`${cell.name} fails in Whence, so its model may fail too. ${status.reason.split("\n")[0]}`);
  }
  if (renamesColumns) {
    notCarried.push(`A column of ${cell.name} is named after its SQL, and gets another name in dbt. Name it with AS.`);
  }
  if (referencesOf(cell).readsClock) {
    notCarried.push(`${cell.name} reads the clock. In dbt that is the time of each run, with a time zone.`);
  }
  notCarried.push(...otherResults(cell));
}

function addSettings({ analysis, names, texts }: ProjectDraft): void {
  const { project } = names;
  const settings = {
    name: project,
    version: "1.0.0",
    "config-version": 2,
    // Earlier versions do not read a test's `arguments`.
    "require-dbt-version": ">=1.10.8",
    profile: project,
    models: { "+materialized": "table" },
    vars: varsOf(analysis.workspace, names),
  };
  const outputs = { local: { type: "duckdb", path: "warehouse.duckdb" } };
  texts.set("dbt_project.yml", yamlText(settings));
  texts.set("profiles.yml", yamlText({ [project]: { target: "local", outputs } }));
  texts.set("macros/parameters.sql", PARAMETER_MACROS);
  texts.set(".gitignore", "target/\nlogs/\n.user.yml\nwarehouse.duckdb*\n");
}
