import type { Column } from "../model/table.ts";
import { checkSingleQuery } from "../sql/statements/single-query.ts";
import type { Engine } from "./engine.ts";
import { QueryError } from "./errors.ts";
import { withScope, type Scope } from "./scope.ts";
import { describeColumns } from "./stored-table.ts";

/** A query's columns, or undefined where it does not bind. It computes no row, except to find a dynamic PIVOT's keys. */
export type Probe = (sql: string) => Promise<Column[] | undefined>;

/** Lends `work` a probe that asks the engine only once about each text. */
export function withProbe<T>(engine: Engine, scope: Scope, work: (probe: Probe) => Promise<T>): Promise<T> {
  return withScope(engine, scope, (connection) => {
    const answers = new Map<string, Column[] | undefined>();
    async function ask(sql: string): Promise<Column[] | undefined> {
      const checked = checkSingleQuery(sql);
      if (!checked.ok) return undefined;
      try {
        const columns = await describeColumns((text) => connection.query(text), `FROM (\n${checked.query}\n)`);
        // A stored table holds a bare NULL as an INTEGER.
        return columns.map(({ name, type }) => ({ name, type: type.replaceAll('"NULL"', "INTEGER") }));
      } catch (error) {
        if (error instanceof QueryError && error.code !== "out-of-memory") return undefined;
        throw error;
      }
    }
    return work(async (sql) => {
      if (!answers.has(sql)) answers.set(sql, await ask(sql));
      return answers.get(sql);
    });
  });
}
