import { setCell } from "../../src/core/commands/nodes.ts";
import { runStale } from "../../src/core/run/source-run.ts";
import type { Session } from "../../src/core/session/session.ts";
import { addFile } from "../../src/features/sources/add/add.ts";
import { statusOf } from "../../src/model/freshness/freshness.ts";
import { idOf, textFile } from "./session.ts";

export const INVOICES = "invoice,region,amount\n1,north,100.10\n2,south,20.25\n3,north,0.65\n";

export function setCells(session: Session, cells: Record<string, string>): void {
  for (const [name, sql] of Object.entries(cells)) setCell(session, name, sql);
}

export function statusByName(session: Session, name: string) {
  return statusOf(session.analysis, idOf(session, name));
}

export function statesOf(session: Session): Record<string, string> {
  return Object.fromEntries(session.workspace.nodes.map(({ name }) => [name, statusByName(session, name).state]));
}

/** invoices → northern → total, where the total is 100.75. */
export async function buildChain(session: Session) {
  await addFile(session, textFile("invoices.csv", INVOICES));
  setCells(session, {
    total: "SELECT sum(amount) AS total FROM northern",
    northern: "FROM invoices WHERE region = 'north'",
  });
  return runStale(session);
}
