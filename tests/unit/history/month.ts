import { onTestFinished } from "vitest";
import { setCell } from "../../../src/core/commands/nodes.ts";
import { runStale } from "../../../src/core/run/source-run.ts";
import type { Session } from "../../../src/core/session/session.ts";
import { addFile } from "../../../src/features/sources/add/add.ts";
import { replaceFile } from "../../../src/features/sources/next-file/next-file.ts";
import { idOf, textFile } from "../../support/session.ts";

export function ordersFile(amount: number) {
  return textFile("orders.csv", `id,amount\n1,${amount}\n2,5\n`);
}

/** A source whose first amount is 10, and its total. Gives the run's id. */
export async function firstMonth(session: Session) {
  await addFile(session, ordersFile(10));
  setCell(session, "total", "SELECT sum(amount) AS total FROM orders");
  return (await runStale(session)).id;
}

export async function nextMonth(session: Session, amount: number) {
  await replaceFile(session, idOf(session, "orders"), ordersFile(amount));
  return (await runStale(session)).id;
}

export async function pastOf(session: Session, runId: string) {
  const past = session.snapshot.openPast(runId);
  onTestFinished(() => past.close());
  return past.snapshot;
}

export function storedKeys({ host, id }: Session, kind: string) {
  return host.database.keys(`workspace/${id}/${kind}/`);
}
