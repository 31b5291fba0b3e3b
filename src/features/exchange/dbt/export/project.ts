import { statusOf, type Analysis } from "../../../../model/freshness/freshness.ts";
import { referencesOf } from "../../../../model/graph/references.ts";
import { waitOf } from "../../../../model/origins.ts";
import { nodesOfKind, type Cell, type NodeId } from "../../../../model/workspace.ts";
import type { ExactTexts } from "../../shared/exact-sql.ts";
import { leftOut, leftOutSentences, otherResults } from "../../shared/left-out.ts";
import { modelSql } from "./model-sql.ts";
import { DbtNames, SOURCE } from "./names.ts";
import { PARAMETER_MACROS, varsOf } from "./parameters.ts";
import { dataPath, exposureEntry, tableEntry, type ProjectDraft } from "./properties.ts";
import { readme } from "./readme.ts";
import { yamlText } from "./text.ts";

export interface ProjectPlan {
  name: string;
  /** By path. */
  texts: ReadonlyMap<string, string>;
  /** The Parquet files that are still to be written. */
  data: { path: string; node: NodeId }[];
  notCarried: string[];
}

export function planProject(analysis: Analysis, exact: ExactTexts): ProjectPlan {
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
  const tables = sources.map((source) => tableEntry(draft, source));
  const reports = nodesOfKind(workspace, "report");
  const addProperties = (file: string, key: string, entries: object[]): void => {
    if (entries.length > 0) texts.set(`models/${file}.yml`, yamlText({ version: 2, [key]: entries }));
  };
  addProperties("sources", "sources", tables.length > 0 ? [{ name: SOURCE, schema: SOURCE, tables }] : []);
  const modelEntries = models.map((cell) => tableEntry(draft, cell));
  const exposures = reports.map((report) => exposureEntry(draft, report));
  addProperties("schema", "models", modelEntries);
  addProperties("exposures", "exposures", exposures);
  addSettings(draft);

  for (const source of sources.filter(waitOf))
    draft.notCarried.push(`${source.name} ${waitOf(source)}, so it is declared without data.`);
  if (reports.length > 0)
    draft.notCarried.push("An exposure lists what its report reads. dbt does not render the report.");
  if (workspace.notes.length > 0) draft.notCarried.push("Notes are not in the project.");
  draft.notCarried.push("The original files, the Plan and the run history stay in Whence.");
  const notCarried = [...new Set(draft.notCarried)];
  texts.set("README.md", readme(workspace, names, models, notCarried));

  const data = sources.filter((node) => !waitOf(node)).map(({ id }) => ({ path: dataPath(names, id), node: id }));
  return { name: names.project, texts, data, notCarried };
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
