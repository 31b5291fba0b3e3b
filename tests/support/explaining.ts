import { expect } from "vitest";
import { setCell } from "../../src/core/commands/nodes.ts";
import { runStale } from "../../src/core/run/source-run.ts";
import type { Session } from "../../src/core/session/session.ts";
import { explainChange } from "../../src/features/explain/explain.ts";
import type { Bridge, ChangeQuestion } from "../../src/features/explain/steps/bridge.ts";
import { addFile } from "../../src/features/sources/add/add.ts";
import { replaceFile } from "../../src/features/sources/next-file/next-file.ts";
import { answerQuestion } from "../../src/features/sources/reread.ts";
import { asKind, getByName } from "../../src/model/workspace.ts";
import { idOf, openSession, textFile } from "./session.ts";

type Texts = Record<string, string>;

export async function run(session: Session, cells: Texts = {}) {
  for (const [name, sql] of Object.entries(cells)) setCell(session, name, sql);
  const summary = await runStale(session);
  expect(summary.failed).toEqual([]);
  return summary.id;
}

/** A workspace that has run once, and the means to change it and ask about the cell `result`. */
export async function firstRun(files: Texts, cells: Texts, given?: Session) {
  const session = given ?? (await openSession());
  for (const [name, text] of Object.entries(files)) await addFile(session, textFile(`${name}.csv`, text));
  const since = await run(session, cells);
  return {
    session,
    since,
    async change(nextFiles: Texts, nextCells: Texts = {}) {
      for (const [name, sql] of Object.entries(nextCells)) setCell(session, name, sql);
      for (const [name, text] of Object.entries(nextFiles)) {
        await replaceFile(session, idOf(session, name), textFile(`${name}_v2.csv`, text));
        const { id, questions } = asKind(getByName(session.workspace, name), "source");
        for (const asked of questions.filter((each) => each.id.startsWith("renamed:")))
          await answerQuestion(session, id, asked.id, "apart");
      }
      await run(session);
    },
    explain: (question: Partial<ChangeQuestion> = {}) =>
      explainChange(session.snapshot, {
        node: question.node ?? idOf(session, "result"),
        where: {},
        column: "v",
        since,
        ...question,
      }),
  };
}

/** Each part as "rows-added orders 1.50", with merged changes joined by "+". */
export function described({ parts }: Bridge) {
  return parts.map(
    ({ changes, amount }) => `${changes.map(({ cause, name }) => `${cause} ${name}`).join(" + ")} ${amount}`,
  );
}
