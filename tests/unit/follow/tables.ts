import { runStale } from "../../../src/core/run/source-run.ts";
import { addFile } from "../../../src/features/sources/add/add.ts";
import { setCells } from "../../support/cells.ts";
import { openSession, textFile } from "../../support/session.ts";

// An order's id is also its line in the file.
const FILES = {
  "orders.csv":
    "id,customer,status,amount\n2,ann,paid,10\n3,ann,paid,20\n4,bob,open,30\n5,zed,paid,40\n6,cy,,50\n7,bob,paid,5\n",
  "customers.csv": "customer,region,credit\nann,north,100\nbob,south,200\ncy,north,300\ndee,west,400\n",
  "tags.csv": "id,tag\n2,gift\n2,rush\n3,gift\n",
};

export async function shop(cells: Record<string, string>) {
  const session = await openSession();
  for (const [name, text] of Object.entries(FILES)) await addFile(session, textFile(name, text));
  setCells(session, cells);
  const { failed } = await runStale(session);
  if (failed.length > 0) throw new Error(JSON.stringify(failed));
  return session;
}

export async function tableCount(session: Awaited<ReturnType<typeof shop>>) {
  return (await session.host.engine.query("SELECT count(*) FROM duckdb_tables() WHERE database_name = 'memory'"))[0][0];
}
