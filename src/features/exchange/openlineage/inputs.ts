import * as v from "valibot";
import type { CellRun, SourceRun } from "../../../model/history/runs.ts";
import { sourceRecord, type SourceRecord } from "../../../model/history/source-records.ts";
import { ParameterValueSchema, type ParameterValue } from "../../../model/parameter.ts";
import { nodesOfKind, type NodeId } from "../../../model/workspace.ts";
import { shapeOfResult, type TableSchema } from "./withheld.ts";

type Input = CellRun["inputs"][number];

/** A table as a run read it. */
export interface TableRead extends Input, TableSchema {
  source?: SourceRecord;
}

export interface Reads {
  tables: TableRead[];
  parameters: { name: string; value: ParameterValue }[];
}

/** What the records say of each version of each table, up to the run that was last taken in. */
export class KnownTables {
  readonly #tables = new Map<string, Omit<TableRead, keyof Input>>();

  takeIn({ snapshot, sources = [], cells }: SourceRun): void {
    const kept = snapshot ? nodesOfKind(snapshot.workspace, "source").map(sourceRecord) : [];
    const unrecorded = kept.filter(({ node, version }) => !this.#tables.has(keyOf(node, version)));
    for (const source of [...unrecorded, ...sources]) {
      this.#tables.set(keyOf(source.node, source.version), { columns: source.columns, source });
    }
    for (const cell of cells) {
      const { node, sql, outcome } = cell;
      if (outcome.kind !== "succeeded") continue;
      const { version, columns } = outcome.table;
      this.#tables.set(keyOf(node, version), shapeOfResult(sql, columns, this.readsOf(cell).tables));
    }
  }

  table({ node, name, version }: Input): TableRead {
    return { node, name, version, ...this.#tables.get(keyOf(node, version)) };
  }

  readsOf({ inputs }: CellRun): Reads {
    const reads: Reads = { tables: [], parameters: [] };
    for (const table of inputs.map((input) => this.table(input))) {
      const value = table.columns ? undefined : parameterOf(table.version);
      if (value) reads.parameters.push({ name: table.name, value });
      else reads.tables.push(table);
    }
    return reads;
  }
}

function keyOf(node: NodeId, version: string): string {
  return `${node} ${version}`;
}

/** A parameter's version is its value as SQL. */
function parameterOf(literal: string): ParameterValue | undefined {
  const [, date, quoted] = /^(DATE )?'(.*)'$/s.exec(literal) ?? [];
  const guesses =
    quoted === undefined
      ? ["number", "boolean"].map((type) => ({ type, text: literal }))
      : [{ type: date ? "date" : "text", text: quoted.replaceAll("''", "'") }];
  return guesses.find((guess): guess is ParameterValue => v.is(ParameterValueSchema, guess));
}
