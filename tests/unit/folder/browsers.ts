import { createWhence } from "../../../src/app/scripting/whence.ts";
import { entryOf } from "../../../src/features/folder/layout/manifest.ts";
import { canonical } from "../../../src/model/canonical.ts";
import { cardsOf } from "../../../src/model/cards.ts";
import { ownText } from "../../../src/model/kinds.ts";
import { asTyped, getByName, isTyped, type Workspace } from "../../../src/model/workspace.ts";
import { MemoryFolder } from "../../support/folder.ts";
import { openManager, rowsOf, testHost, textFile } from "../../support/session.ts";

export async function browser(host = testHost()) {
  const manager = await openManager(host);
  const whence = createWhence(Promise.resolve(manager));
  return {
    host,
    manager,
    whence,
    get session() {
      return manager.session;
    },
    get status() {
      return manager.session.state.value.folder!;
    },
    focus: async () => manager.session.saver.mirror?.look(),
    text: (name: string) => ownText(getByName(manager.session.workspace, name)),
    typed: (name: string) => asTyped(getByName(manager.session.workspace, name)).typed,
    names: () => manager.session.workspace.nodes.map(({ name }) => name),
    stateOf: async (name: string) => (await whence.nodes()).find((node) => node.name === name)?.state,
    async total() {
      await whence.run();
      return (await rowsOf(manager.session, "total"))[0][0];
    },
  };
}

export const ORDERS = "status,amount\r\npaid,10.10\r\nopen,20.25\r\n";
export const RATES = {
  columns: [
    { name: "code", type: "VARCHAR" },
    { name: "rate", type: "DECIMAL(18,2)" },
    { name: "since", type: "DATE" },
  ],
  rows: [
    ["007", "1.50", "2026-03-04"],
    ["=1+1", null, null],
  ],
};

export async function kept({ run = true } = {}) {
  const [tab, folder] = [await browser(), new MemoryFolder()];
  const { whence } = tab;
  await whence.addFile(textFile("orders.csv", ORDERS));
  await whence.setParameter("factor", 1);
  await whence.setTable("rates", RATES, { reason: "Agreed" });
  await whence.setCell("paid", "FROM orders WHERE status = 'paid'");
  await whence.setCell("total", "SELECT sum(amount) * getvariable('factor') AS v FROM paid");
  await whence.setReport("note", "We took {{ total.v }}.");
  if (run) await whence.run();
  await whence.keepInFolder(folder.handle);
  folder.changes = [];
  return { tab, folder, whence };
}

export async function opened(folder: MemoryFolder) {
  const tab = await browser();
  await tab.whence.openFolder(folder.handle);
  return tab;
}

export const trackedChanges = ({ changes }: MemoryFolder) => changes.filter((name) => !name.startsWith(".whence/"));

/** All that a person has put in. */
export function workIn(workspace: Workspace) {
  const cards = cardsOf(workspace).map((card) => [
    card.id,
    entryOf(card),
    card.kind !== "note" && [card.name, ownText(card), isTyped(card) && card.typed],
  ]);
  return JSON.parse(canonical([cards, workspace.plan, workspace.separators]));
}
