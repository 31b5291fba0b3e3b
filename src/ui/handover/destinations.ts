import type { Session } from "../../core/session/session.ts";
import type { ExportedFile } from "../../features/exchange/shared/left-out.ts";

export interface Destination {
  name: string;
  what: string;
  /** What someone who gets the file can read in it. */
  holds: string;
  write(session: Session): Promise<ExportedFile>;
}

export const DESTINATIONS: readonly Destination[] = [
  {
    name: "dbt project",
    what: "A model for each cell and a test for each check, set up for dbt-duckdb.",
    holds: "Holds all of your sources’ data, hidden rows and columns too.",
    write: async (session) =>
      (await import("../../features/exchange/dbt/export/export.ts")).exportDbt(session.snapshot),
  },
  {
    name: "SQL script",
    what: "One script that rebuilds every table in DuckDB’s command line.",
    holds: "Holds all of your sources’ data, hidden rows and columns too.",
    write: async (session) => (await import("../../features/exchange/script/export.ts")).exportScript(session.snapshot),
  },
  {
    name: "OpenLineage events",
    what: "The run history, with its files, columns and checks, for a data catalogue.",
    holds: "Holds names, row counts and your SQL as written, and no value from the data.",
    write: async (session) =>
      (await import("../../features/exchange/openlineage/export.ts")).exportOpenLineage(session.snapshot),
  },
];
