import { createHash } from "node:crypto";
import fc from "fast-check";
import { expect, test } from "vitest";
import { undo } from "../../../src/core/commands/undo.ts";
import { openTable } from "../../../src/core/open-table.ts";
import type { Session } from "../../../src/core/session/session.ts";
import { addFiles } from "../../../src/features/sources/add/add-several.ts";
import { joined } from "../../../src/features/sources/next-file/addition.ts";
import { adviseOn } from "../../../src/features/sources/next-file/advice.ts";
import { takeNextFiles } from "../../../src/features/sources/next-file/next-file.ts";
import { answerQuestion, setOriginColumn } from "../../../src/features/sources/reread.ts";
import { createReader } from "../../../src/files/reader.ts";
import type { FileToRead, SourcePlan, SourceReader, StoredFiles } from "../../../src/files/reading.ts";
import { openQuestions, questionKey, withAnswer } from "../../../src/model/question.ts";
import { newRecipe, type Recipe } from "../../../src/model/recipe.ts";
import { Refusal } from "../../../src/model/refusal.ts";
import { asKind } from "../../../src/model/workspace.ts";
import { openSession, reopen, rowsOf, testHost, textFile } from "../../support/session.ts";
import { fileFor, histories, monthFile, outlineOf, QUIRKS } from "./months.ts";

const sourceOf = (session: Session) => asKind(session.workspace.nodes[0], "source");
const append = (session: Session, ...files: File[]) => takeNextFiles(session, sourceOf(session).id, files, () => []);

/** Notes the names of the files that are planned. Without `buildsOn`, it gives an append nothing to build on. */
function watchedReader(read: Set<string>, buildsOn = true): SourceReader {
  return {
    start(onProgress) {
      const reading = createReader().start(onProgress);
      const plan = reading.plan.bind(reading);
      reading.plan = async (files, recipe, options) => {
        for (const { name } of files) read.add(name);
        const planned = await plan(files, recipe, options);
        return buildsOn ? planned : { ...planned, table: { ...planned.table, manners: undefined } };
      };
      return reading;
    },
  };
}

async function contentsOf(session: Session) {
  const source = sourceOf(session);
  const { origins } = await openTable(session.snapshot, source);
  return {
    ...outlineOf(source),
    rows: await rowsOf(session, source.name),
    origins: await session.host.engine.query(`FROM ${origins}`),
  };
}

const REPEATING = ["runsIntoLast", "repeatsOne", "repeatsLast"];

test("where files are planned without the earlier ones, the plan is that of them all", async () => {
  const quirksOf = Object.keys(QUIRKS).filter((quirk) => !REPEATING.includes(quirk));
  let alone = 0;
  const property = fc.asyncProperty(histories(quirksOf, ["", "", "", "restates"]), async (history) => {
    const { quirks, kinds, choice, months } = history;
    const reading = createReader().start();
    const blobs = new Map<string, Blob>();
    const plan = (files: Omit<FileToRead, "blob">[], recipe: Recipe, after?: StoredFiles) =>
      reading.plan(
        files.map((file) => ({ ...file, blob: blobs.get(file.sha256)! })),
        recipe,
        { withEffects: false, after },
      );
    let source: SourcePlan | undefined;
    for (const [month, { quirk, kind, event }] of months.entries()) {
      const file = fileFor(month, quirks[quirk], kinds[kind] ?? kinds[0], event === "restates" && month > 1);
      const { blob, sha256, sheets } = await reading.copy(file, file.name);
      if (blobs.has(sha256)) continue;
      blobs.set(sha256, blob);
      const next = { name: file.name, sha256, size: blob.size, importedAt: "", sheet: sheets && "Data" };
      const { files = [], recipe = newRecipe(null), table } = source ?? {};
      let whole = await plan([...files, next], recipe);
      const added = table && (await plan([next], recipe, { version: table.version, files, repeats: [] }));
      const found = source && added && joined(source, added);
      if (found) expect(openQuestions(found).length > 0).toBe(openQuestions(whole).length > 0);
      if (found && openQuestions(found).length === 0) {
        expect(outlineOf(found)).toEqual(outlineOf(whole));
        expect(found.questions.map(questionKey)).toEqual(expect.arrayContaining(whole.questions.map(questionKey)));
        [whole, alone] = [found, alone + 1];
      }
      for (let open; (open = openQuestions(whole)[0]);) {
        const answered = withAnswer(whole, open, open.choices[choice % open.choices.length].value);
        whole = await plan(answered.files, answered.recipe);
      }
      source = whole;
    }
  });
  const numRuns = 80;
  await fc.assert(property, { seed: 36, numRuns, endOnFailure: true });
  expect(alone).toBeGreaterThan(numRuns);
});

const refusalOr = <T>(work: Promise<T>) =>
  work.catch((error) => (error instanceof Refusal ? error.message : Promise.reject(error)));

test("appending to the stored table gives what reading every file again gives", async () => {
  const now = () => new Date(2026, 7, 1);
  const some = [...REPEATING, ...REPEATING, ...REPEATING, "widerAmounts", "newColumn", "lostColumn", "eitherOrder"];
  const events = [...Array(10).fill(""), "reload", "no cache", "two files", "restates"];
  let builtOn = 0;
  const property = fc.asyncProperty(histories(some, events), fc.boolean(), async (history, hasFileNames) => {
    const { quirks, kinds, choice, months } = history;
    const read = new Set<string>();
    const readers = [watchedReader(read), watchedReader(new Set(), false)];
    const sessions = await Promise.all(readers.map((reader) => openSession(testHost({ reader, now }))));
    for (const [month, { quirk, kind, event }] of months.entries()) {
      const files = (event === "two files" ? [month, month + 12] : [month]).map((each) =>
        fileFor(each, quirks[quirk], kinds[kind] ?? kinds[0], event === "restates" && month > 0),
      );
      const results = [];
      for (const at of [0, 1]) {
        let session = sessions[at];
        if (month === 0) {
          await addFiles(session, files.slice(0, 1));
          if (hasFileNames) await setOriginColumn(session, sourceOf(session).id, "fileNameColumn", true);
        }
        if (event === "reload" || event === "no cache") session = sessions[at] = await reopen(session);
        if (event === "no cache") await session.saver.clearCaches();
        read.clear();
        const advice = month > 0 && (await adviseOn(session.snapshot, sourceOf(session), files[0]));
        const taken = month > 0 && (await refusalOr(append(session, ...files).then(({ rowCount }) => rowCount)));
        if (at === 0 && typeof taken === "number" && read.size === files.length) builtOn++;
        results.push({ advice, taken, ...(await contentsOf(session)) });
        for (let turn = 0, open; turn < 5 && (open = openQuestions(sourceOf(session))[0]); turn++) {
          const { value } = open.choices[choice % open.choices.length];
          await answerQuestion(session, sourceOf(session).id, questionKey(open), value);
        }
      }
      expect(results[0]).toEqual(results[1]);
    }
    await Promise.all(sessions.map((session) => session.close()));
  });
  const numRuns = 8;
  await fc.assert(property, { seed: 36, numRuns, endOnFailure: true });
  expect(builtOn).toBeGreaterThan(numRuns);
});

/** Three months, each too large for the blocks of a small cache file. */
const LARGE = 15_000;

async function threeMonths(read: Set<string>) {
  const session = await openSession(testHost({ reader: watchedReader(read) }));
  await addFiles(session, [monthFile(0, LARGE), monthFile(1, LARGE)]);
  await append(session, monthFile(2, LARGE));
  return reopen(session);
}

async function expectMonths(session: Session, count: number) {
  const { name, table } = sourceOf(session);
  const rows = await rowsOf(session, name);
  expect(rows.findIndex(([id], at) => Number(id) !== at + 1)).toBe(-1);
  expect(rows).toHaveLength(count * LARGE);
  const misplaced = `SELECT count(*) FROM ${session.tables.find(table.version)?.origins}
    WHERE file <> rowid // ${LARGE} OR file_row <> rowid % ${LARGE} + 2`;
  expect(await session.host.engine.query(misplaced)).toEqual([["0"]]);
}

test("after a reload only the new file is read, and the table can be undone, stored and rebuilt", async () => {
  const read = new Set<string>();
  let session = await threeMonths(read);
  read.clear();
  expect(await adviseOn(session.snapshot, sourceOf(session), monthFile(3, LARGE))).toEqual({ follows: true });
  await append(session, monthFile(3, LARGE));
  await append(session, monthFile(4, LARGE));
  expect([...read]).toEqual(["sales_2020-04.csv", "sales_2020-05.csv"]);
  await expectMonths(session, 5);

  undo(session);
  await expectMonths(session, 4);
  session = await reopen(session);
  await expectMonths(session, 4);
});

test.each([
  ["cut short", (bytes: Uint8Array) => bytes.subarray(0, bytes.length >> 1)],
  ["damaged among its rows", (bytes: Uint8Array) => bytes.with(20_000, bytes[20_000] ^ 1)],
  ["damaged at its end", (bytes: Uint8Array) => bytes.with(-9, bytes.at(-9)! ^ 1)],
])("a cache file that is %s is not built on", async (_, damage) => {
  const read = new Set<string>();
  let session = await threeMonths(read);
  const key = `workspace/${session.id}/cache/${sourceOf(session).table.version}`;
  const bytes = new Uint8Array(await ((await session.host.database.get(key)) as Blob).arrayBuffer());
  await session.host.database.commit({ puts: [[key, new Blob([damage(bytes) as BlobPart])]], deletes: [] });
  await append(session, monthFile(3, LARGE));
  session = await reopen(session);
  await expectMonths(session, 4);
});

/** Labels that hardly compress, so that the cache file has blocks which only a scan of the rows reads. */
function fileFrom(first: number, count: number) {
  const row = (id: number) => `${id},x${createHash("md5").update(`${id}`).digest("hex")}\n`;
  return textFile(`part ${first}.csv`, `id,label\n${Array.from({ length: count }, (_, i) => row(first + i)).join("")}`);
}

async function reopenDamaged(before: Session) {
  const session = await reopen(before);
  const key = `workspace/${session.id}/cache/${sourceOf(session).table.version}`;
  const bytes = new Uint8Array(await ((await session.host.database.get(key)) as Blob).arrayBuffer());
  bytes[bytes.length >> 1] ^= 1;
  await session.host.database.commit({ puts: [[key, new Blob([bytes])]], deletes: [] });
  return session;
}

test("a file with no rows does not carry a damaged cache file on", async () => {
  let session = await openSession();
  await addFiles(session, [fileFrom(0, 60_000), fileFrom(60_000, 10)]);
  await append(session, fileFrom(70_000, 0));
  session = await reopenDamaged(session);
  await append(session, textFile("none.csv", "id,label\r\n"));
  expect(await rowsOf(session, sourceOf(session).name)).toHaveLength(60_010);
});

test("an append that reads all files again goes on from the originals where the cache file is damaged", async () => {
  let session = await openSession();
  await addFiles(session, [fileFrom(0, 60_000)]);
  session = await reopenDamaged(session);
  await append(session, fileFrom(60_000, 10));
  expect(await rowsOf(session, sourceOf(session).name)).toHaveLength(60_010);
});
