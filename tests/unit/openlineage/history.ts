import { setParameter } from "../../../src/core/commands/nodes.ts";
import { runStale } from "../../../src/core/run/source-run.ts";
import type { Session } from "../../../src/core/session/session.ts";
import { addCheck } from "../../../src/features/checks/edit-checks.ts";
import { openLineageEvents } from "../../../src/features/exchange/openlineage/export.ts";
import { replaceFile } from "../../../src/features/sources/next-file/next-file.ts";
import { buildChain, setCells } from "../../support/cells.ts";
import { idOf, openSession, textFile } from "../../support/session.ts";

export const AUGUST = "invoice,region,amount\n4,north,7.50\n4,south,1.25\n";

/** As a catalogue gets them. */
export async function eventsOf(session: Session) {
  return JSON.parse(JSON.stringify((await openLineageEvents(session.snapshot)).events));
}

export async function cancelDuring(session: Session, name: string) {
  const stop = session.state.subscribe(() => {
    if (session.state.value.task?.running === idOf(session, name)) queueMicrotask(() => void session.cancel());
  });
  await runStale(session, { target: idOf(session, name) });
  stop();
}

/** Two months, checks, a parameter, a rename, a failure, a cycle, a cancel, and a run that the tab closed on. */
export async function eventfulSession() {
  const session = await openSession();
  await buildChain(session);
  await addCheck(session, idOf(session, "invoices"), { kind: "unique", columns: ["invoice"] }, "warn");
  await addCheck(session, idOf(session, "total"), { kind: "not-null", column: "total" }, "block");
  await replaceFile(session, idOf(session, "invoices"), textFile("august.csv", AUGUST));
  await runStale(session);

  session.edit({ kind: "rename", node: idOf(session, "northern"), name: "north" });
  setParameter(session, "note", { type: "text", text: "it's" });
  setCells(session, {
    noted: "SELECT amount, getvariable('note') AS note FROM north",
    broken: "SELECT nothing FROM total",
    below: "FROM broken",
    circle: "FROM circle",
  });
  await runStale(session);

  setCells(session, { slow: "SELECT sum(range) FROM range(100000000000)" });
  await cancelDuring(session, "slow");

  await runStale(session, { target: idOf(session, "total"), force: true });
  const { runs } = session.state.value;
  session.dispatch({ kind: "runs", runs: runs.with(-1, { ...runs.at(-1)!, endedAt: null, snapshot: undefined }) });
  return session;
}
