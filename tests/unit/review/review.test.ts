import { strFromU8 } from "fflate";
import { expect, test, vi } from "vitest";
import { createWhence } from "../../../src/app/scripting/whence.ts";
import { redo, undo } from "../../../src/core/commands/undo.ts";
import { runStale } from "../../../src/core/run/source-run.ts";
import type { Snapshot } from "../../../src/core/snapshot.ts";
import { closePeriod } from "../../../src/features/close/close.ts";
import { exportBundle } from "../../../src/features/exchange/bundle/commands.ts";
import type { BundleOptions } from "../../../src/features/exchange/bundle/pack.ts";
import { allowRun, pinRun } from "../../../src/features/history/pins.ts";
import { resolveReport } from "../../../src/features/report/embeds/resolve.ts";
import { accept } from "../../../src/features/review/accept.ts";
import { textIn, titleOf } from "../../../src/features/review/describe.ts";
import { sendersEffects, trialEffects } from "../../../src/features/review/effects.ts";
import { pinsOffered } from "../../../src/features/review/pins.ts";
import { warningsOf } from "../../../src/features/review/reach.ts";
import { openAsCopy, openOrReview } from "../../../src/features/review/returned.ts";
import { reviewOf, type Review } from "../../../src/features/review/review.ts";
import { allFiles } from "../../../src/model/kinds.ts";
import { asKind, getByName, identityOf } from "../../../src/model/workspace.ts";
import { recordKey } from "../../../src/storage/keys.ts";
import { openingWords } from "../../../src/ui/review/wording.ts";
import { bundleFixture } from "../../fixtures/read.ts";
import { entriesOf, textIn as textInZip } from "../../support/bundle.ts";
import { statesOf } from "../../support/cells.ts";
import { idOf, openManager, rowsOf, textFile } from "../../support/session.ts";
import { makeXlsx } from "../../support/xlsx.ts";

const { signal } = new AbortController();

async function person() {
  const manager = await openManager();
  const open = (file: File) => openOrReview(manager, file);
  return {
    manager,
    whence: createWhence(Promise.resolve(manager)),
    open,
    send: (options?: BundleOptions) => exportBundle(manager.session, options),
    review: async (file: File) => reviewOf((await open(file))!, manager.session.workspace),
    names: async () => (await manager.refresh()).map(({ name }) => name).sort(),
  };
}

const sales = (tea: string) => textFile("sales.csv", `item,amount\ntea,${tea}\ncake,4.25\n`);
const TOTAL = "SELECT sum(amount) AS total FROM sales";
const listed = ({ changes }: Review) => changes.map((change) => `${change.standing} ${titleOf(change)}`);
const only = ({ changes }: Review, ...words: string[]) =>
  changes.filter((change) => words.some((word) => titleOf(change).includes(word)));

async function sent() {
  const [ann, bob] = [await person(), await person()];
  await ann.whence.addFile(sales("2.50"));
  await ann.whence.setCell("total", TOTAL);
  await ann.whence.setCell("one", "SELECT 1 AS v");
  await ann.whence.setReport("memo", "We sold {{ total.total }}.");
  await ann.whence.run();
  await ann.whence.saved();
  const bundle = await ann.send();
  await bob.open(bundle);
  return { ann, bob, bundle };
}

test("a new bundle keeps its name and identity, and a script's second opening is a workspace of its own", async () => {
  const { ann, bob, bundle } = await sent();
  const identity = () => identityOf(bob.manager.session.workspace);
  expect([await bob.names(), identity()]).toEqual([["My workspace"], identityOf(ann.manager.session.workspace)]);
  await bob.whence.openBundle(bundle);
  expect(identity()).not.toBe(identityOf(ann.manager.session.workspace));

  const busy = await person();
  await busy.whence.setCell("own", "SELECT 1");
  await busy.open(bundle);
  expect(await busy.names()).toEqual(["My workspace", "My workspace (received)"]);
  expect((await ann.review(await busy.send())).verdict).toBe("unchanged");
});

test("part of a review is accepted as one step, with their file read here and nothing run", async () => {
  const { ann, bob } = await sent();
  await bob.whence.replaceFile("sales", sales("9.50"));
  await bob.whence.setCell("extra", "SELECT 100 AS fee");
  await bob.whence.setCell("total", "SELECT sum(amount) + max(fee) AS total FROM sales, extra");
  await bob.whence.setCell("one", "SELECT 2 AS v");
  await bob.whence.run();
  await ann.whence.setCell("one", "SELECT 3 AS v");
  const { session } = ann.manager;
  session.edit({ kind: "set-auto-run", on: true });
  const review = await ann.review(await bob.send());
  expect(listed(review)).toEqual([
    "theirs sales: files and import settings",
    "theirs total: SQL",
    "conflict one: SQL",
    "theirs Add the cell extra",
  ]);
  const [file, total] = review.changes;
  expect(textIn(file, "theirs")).toContain("File sales.csv, 2 rows, with other contents");
  expect(warningsOf(review, total, [file, total])).toEqual([
    "It reads extra, which you will not have, so it will fail.",
  ]);

  const before = session.state.value;
  const memo = { owner: "memo", what: "total.total", before: "6.75" };
  expect((await sendersEffects(review, [file], signal)).figures[0]).toMatchObject({ ...memo, after: "113.75" });
  expect(await trialEffects(review, [file], signal)).toMatchObject({
    figures: [
      { ...memo, after: "13.75" },
      { owner: "total", after: "13.75" },
    ],
    faults: [],
  });
  expect((await trialEffects(review, [total], signal)).faults[0]).toMatch(/^total: .*extra/);
  expect(session.state.value).toMatchObject({
    workspace: before.workspace,
    outcomes: before.outcomes,
    runs: before.runs,
  });

  await accept(review, only(review, "sales", "total", "extra"));
  expect(statesOf(session)).toMatchObject({ sales: "fresh", total: "stale", extra: "stale" });
  expect(asKind(getByName(session.workspace, "sales"), "source").table.received).toBeUndefined();
  expect(session.workspace.autoRun).toBe(false);
  undo(session);
  await session.saver.saved();
  expect(session.workspace.nodes).toEqual(before.workspace.nodes);
  redo(session);
  await ann.whence.run();
  expect([await rowsOf(session, "total"), await rowsOf(session, "one")]).toEqual([[["113.75"]], [["3"]]]);
});

test("rounds in both directions, with two colleagues, show only what is new", async () => {
  const { ann, bob, bundle } = await sent();
  const cy = await person();
  await cy.open(bundle);
  await bob.whence.setCell("one", "SELECT 2 AS v");
  await bob.whence.setCell("declined", "SELECT 0");
  await cy.whence.setCell("cys", "SELECT 5");
  const first = await ann.review(await bob.send());
  await accept(first, only(first, "one"));
  const second = await ann.review(await cy.send());
  expect(listed(second)).toEqual(["theirs Add the cell cys"]);
  await accept(second, second.changes);

  await bob.whence.setCell("one", "SELECT 22 AS v");
  const third = await ann.review(await bob.send());
  expect(listed(third)).toEqual(["theirs one: SQL", "earlier Add the cell declined"]);
  await accept(third, only(third, "one"));
  const again = await ann.send();
  expect(listed(await bob.review(again))).toEqual(["theirs Add the cell cys", "declined Delete the cell declined"]);
  expect(listed(await cy.review(again))).toEqual(["theirs one: SQL"]);
});

test("a change that was left out comes back unticked, and an edit of one that was taken is theirs", async () => {
  const { ann, bob } = await sent();
  await bob.whence.setCell("one", "SELECT 2 AS v");
  await bob.whence.setCell("taken", "SELECT 0");
  const review = await ann.review(await bob.send());
  await accept(review, only(review, "taken"));
  await ann.whence.setCell("taken", "SELECT 5");
  expect(listed(await bob.review(await ann.send()))).toEqual(["declined one: SQL", "theirs taken: SQL"]);
});

test("a stand-in's closed period comes back with its files and figures, though the file is left out", async () => {
  const { ann, bob } = await sent();
  await bob.whence.rerunHere();
  await bob.whence.replaceFile("sales", sales("9.50"));
  await bob.whence.run();
  await closePeriod(bob.manager.session, "August");
  await closePeriod(ann.manager.session, "August");
  const runs = () => ann.manager.session.state.value.runs;
  const back = await bob.send();
  const review = await ann.review(back);
  const pins = pinsOffered(review, runs());
  expect(pins).toMatchObject([{ run: { pin: "August" }, isNew: true }]);
  await accept(review, [], { pins });
  await ann.whence.newWorkspace("Other");
  await ann.whence.openWorkspace("My workspace");

  const pinned = runs().filter(({ pin }) => pin);
  expect(pinned.map(({ pin, snapshot }) => [pin, snapshot!.received])).toEqual([
    ["August", undefined],
    ["August 2", true],
  ]);
  const { session } = ann.manager;
  const past = session.snapshot.openPast(pinned[1].id).snapshot;
  expect([await rowsOf(past, "total"), await rowsOf(session, "total")]).toEqual([[["13.75"]], [["6.75"]]]);
  expect(await textInZip(await ann.send())).toContain("tea,9.50");
  expect(pinsOffered(await ann.review(back), runs())).toEqual([]);
});

test("the review of a handover says that a closed period is not in it", async () => {
  const { ann, bob } = await sent();
  await bob.whence.replaceFile("sales", sales("9.50"));
  expect(openingWords(await ann.review(await bob.send({ handover: true })), false)).toMatch(/ask them for a backup/);
  expect(openingWords(await ann.review(await bob.send()), false)).not.toMatch(/backup/);
});

test("a report's bridge runs an accepted pin's SQL only where that is one's own too, or once it is allowed", async () => {
  const { ann, bob } = await sent();
  await bob.whence.replaceFile("sales", sales("9.50"));
  pinRun(bob.manager.session, (await bob.whence.run()).id, "Same");
  await bob.whence.setCell("total", `${TOTAL} WHERE item <> 'cake'`);
  const { id } = await bob.whence.run();
  pinRun(bob.manager.session, id, "Other");
  const review = await ann.review(await bob.send());
  const { session } = ann.manager;
  await accept(review, [], { pins: pinsOffered(review, session.state.value.runs) });
  async function bridge({ snapshot }: { snapshot: Snapshot }, pin: string) {
    const [shown] = (await resolveReport(snapshot, `{{ bridge total.total since '${pin}' }}`)).shown.values();
    return shown;
  }
  expect(await bridge(session, "Same")).toMatchObject({ sentence: expect.stringMatching(/fell by 7.00/) });

  const later = await ann.whence.run();
  await session.saver.saved();
  const connections = vi.spyOn(session.host.engine, "withConnection");
  expect(await bridge(session, "Other")).toMatchObject({ waits: true, run: id });
  expect(connections).not.toHaveBeenCalled();
  connections.mockRestore();
  expect(await bridge(session.snapshot.openPast(later.id), "Other")).toMatchObject({ waits: true });
  allowRun(session, id);
  expect(await bridge(session, "Other")).toMatchObject({ sentence: expect.stringMatching(/fell by 2.75/) });

  const carl = await person();
  await carl.open(await ann.send());
  await runStale(carl.manager.session, { from: idOf(session, "total") });
  expect(await bridge(carl.manager.session, "Other")).toMatchObject({ waits: true, run: id });
  await carl.whence.rerunHere();
  expect(await bridge(carl.manager.session, "Other")).toMatchObject({ kind: "bridge" });
});

test("their pin on a run that is kept here leaves it one's own", async () => {
  const { ann, bob } = await sent();
  const runs = () => ann.manager.session.state.value.runs;
  const [own] = runs();
  pinRun(bob.manager.session, own.id, "July");
  const review = await ann.review(await bob.send());
  await accept(review, [], { pins: pinsOffered(review, runs()) });
  expect(runs()).toMatchObject([{ id: own.id, pin: "July" }]);
  expect(runs()[0].snapshot).toBe(own.snapshot);
});

test("their SQL in a check that has run here is not set off by a new file", async () => {
  const { ann, bob } = await sent();
  const check = ({ manager: { session } }: typeof ann, sql: string) => {
    const checks = [{ id: "c", rule: { kind: "query", title: "", sql }, severity: "warn" } as const];
    session.edit({ kind: "annotate", node: idOf(session, "sales"), changes: { checks } });
  };
  check(ann, "FROM sales WHERE amount < 0");
  await ann.whence.run();
  check(bob, "FROM sales WHERE amount < 1");
  const review = await ann.review(await bob.send());
  await accept(review, review.changes);
  const { runs } = ann.manager.session.state.value;
  await ann.whence.replaceFile("sales", sales("9.50"));
  expect(ann.manager.session.state.value.runs).toBe(runs);
});

test("what a handover trimmed or a bundle lost is no change, and typed rows keep their names", async () => {
  const [ann, bob] = [await person(), await person()];
  const sheets = [
    {
      name: "Prices",
      rows: [
        ["item", "price"],
        ["tea", 2],
      ],
    },
    { name: "Pay", rows: [["Secret"]], hidden: true },
  ];
  await ann.whence.addFile(new File([makeXlsx(sheets)], "prices.xlsx"), { name: "prices" });
  await ann.whence.addFile(sales("2.50"));
  const table = (...rows: string[]) => ({ columns: [{ name: "v", type: "VARCHAR" }], rows: rows.map((row) => [row]) });
  await ann.whence.setTable("map", table("Secret", "b", "c"));
  await ann.whence.setTable("map", table("a", "b", "c"));
  await ann.whence.saved();
  const { session } = ann.manager;
  const files = allFiles(session.workspace);
  await session.host.database.commit({ puts: [], deletes: [recordKey(session.id, `file/${files[1].sha256}`)] });
  const handover = await ann.send({ handover: true });
  expect(await textInZip(handover)).not.toContain("Secret");
  expect((await ann.review(handover)).changes).toEqual([]);

  await bob.open(handover);
  await bob.whence.rerunHere();
  await bob.whence.setTable("map", table("a", "b", "C"), { reason: "Bob's" });
  await ann.whence.setTable("map", table("A", "b", "c"), { reason: "Ann's" });
  const review = await ann.review(await bob.send({ handover: true }));
  expect(listed(review)).toEqual(["theirs map: typed rows"]);
  await accept(review, review.changes);
  expect(await rowsOf(session, "map")).toEqual([["A"], ["b"], ["C"]]);
  expect((await ann.whence.edits("map")).slice(-2).map(({ reason }) => reason)).toEqual(["Ann's", "Bob's"]);
  expect(allFiles(session.workspace)).toEqual(files);
});

test("an old backup says that it is unchanged, and comes back in part or as a copy", async () => {
  const { ann, bundle } = await sent();
  expect(await ann.review(bundle)).toMatchObject({ verdict: "unchanged", changes: [] });
  await ann.whence.remove("one");
  await ann.whence.newWorkspace("Other");
  const review = await ann.review(bundle);
  expect([review.verdict, review.mine.name, listed(review)]).toEqual([
    "unchanged",
    "My workspace",
    ["open Add the cell one"],
  ]);
  await openAsCopy(ann.manager, review.returned);
  const { workspace } = ann.manager.session;
  expect(workspace.name).toMatch(/^My workspace \(copy of \d{4}-\d\d-\d\d\)$/);
  expect(identityOf(workspace)).not.toBe(identityOf(review.mine));
  expect(await rowsOf(ann.manager.session, "one")).toEqual([["1"]]);
});

test("a backup of a workspace that no longer opens becomes a copy", async () => {
  const { ann, bundle } = await sent();
  const { id, host, workspace } = ann.manager.session;
  await ann.whence.newWorkspace("Other");
  await host.database.commit({
    puts: [[recordKey(id, "document"), { format: 2, workspace: { ...workspace, nodes: 1 } }]],
    deletes: [],
  });
  expect(await ann.open(bundle)).toBeUndefined();
  expect(await rowsOf(ann.manager.session, "total")).toEqual([["6.75"]]);
});

test("where the state that was sent is not known, every difference is one to choose", async () => {
  const { ann, bob } = await sent();
  const { session } = ann.manager;
  await session.host.database.commit({
    puts: [],
    deletes: await session.host.database.keys(recordKey(session.id, "exchange")),
  });
  await bob.whence.setCell("one", "SELECT 2 AS v");
  await ann.whence.setCell("mine", "FROM total");
  const review = await ann.review(await bob.send());
  expect([review.verdict, listed(review)]).toEqual(["unknown-start", ["open one: SQL", "open Delete the cell mine"]]);
});

test("a check says that its other table is not ticked, and a deletion names its readers", async () => {
  const { ann, bob } = await sent();
  await bob.whence.setCell("items", "SELECT 'tea' AS item");
  await bob.whence.remove("total");
  const { session } = bob.manager;
  const rule = { kind: "relationship", column: "item", node: idOf(session, "items"), otherColumn: "item" } as const;
  session.edit({
    kind: "annotate",
    node: idOf(session, "sales"),
    changes: { checks: [{ id: "c", rule, severity: "block" }] },
  });
  const review = await ann.review(await bob.send());
  const [check, deletion] = only(review, "check", "Delete");
  expect(textIn(check, "theirs")).toBe("every item exists in items.item (blocks)");
  expect([check, deletion].flatMap((each) => warningsOf(review, each, [check, deletion]))).toEqual([
    "It reads items, which you will not have, so it will fail.",
    "It is still read by memo, which will fail.",
  ]);
  expect(warningsOf(review, check, review.changes)).toEqual([]);
});

test("two exports with nothing changed differ only in their time, also after reopening", async () => {
  const { ann, bundle } = await sent();
  await ann.whence.newWorkspace("Other");
  await ann.whence.openWorkspace("My workspace");
  const texts = async (file: File) =>
    Object.entries(await entriesOf(file))
      .filter(([path]) => !path.startsWith("caches/"))
      .map(([path, bytes]) => [path, strFromU8(bytes).replace(/"exportedAt": .*/, "")]);
  expect(await texts(await ann.send())).toEqual(await texts(bundle));
});

test("a workspace of format 1 is known again, by its old bundle and through a handover", async () => {
  const [ann, bob] = [await person(), await person()];
  await ann.open(bundleFixture(1));
  expect(await ann.review(bundleFixture(1))).toMatchObject({ verdict: "unknown-start", changes: [] });
  await bob.open(await ann.send({ handover: true }));
  await bob.whence.rerunHere();
  await bob.whence.setCell("bobs", "SELECT 1");
  expect(listed(await ann.review(await bob.send()))).toEqual(["theirs Add the cell bobs"]);
});

test("a pivot that gains a month still shows what a late row does to an earlier one", async () => {
  const [ann, bob] = [await person(), await person()];
  const rows = "FROM (VALUES ('Rent', '2026-01', 10)) t(line, month, amount)";
  await ann.whence.setCell("by_month", `PIVOT (${rows}) ON month USING sum(amount)`);
  await runStale(ann.manager.session);
  await bob.open(await ann.send());
  const later = `${rows} UNION ALL VALUES ('Rent', '2026-02', 20), ('Rent', '2026-01', 5)`;
  await bob.whence.setCell("by_month", `PIVOT (${later}) ON month USING sum(amount)`);
  const review = await ann.review(await bob.send());
  expect((await trialEffects(review, review.changes, signal)).figures).toMatchObject([
    { what: "columns", before: "2", after: "3, with 2026-02" },
    { what: "2026-01", before: "10", after: "15" },
  ]);
});
