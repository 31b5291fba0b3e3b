import fc from "fast-check";
import { expect, test } from "vitest";
import type { Session } from "../../../src/core/session/session.ts";
import { bringBack, redo, undo } from "../../../src/core/commands/undo.ts";
import { cardsOf } from "../../../src/model/cards.ts";
import type { Edit } from "../../../src/model/edits/edit.ts";
import { newId } from "../../../src/model/ids.ts";
import { Refusal } from "../../../src/model/refusal.ts";
import { textsOf } from "../../../src/model/edits/texts.ts";
import { newCell, newReport, newWaitingSource, type Node, type Workspace } from "../../../src/model/workspace.ts";
import { openSession } from "../../support/session.ts";

// Few names, so that a rename often takes one that a text already reads.
const name = fc.constantFrom("a", "A", "b", "c", "d", "e f", "order");
const choice = fc.record({
  kind: fc.constantFrom("add", "note", "remove", "move", "rename", "rename", "rename", "replace", "check", "chart"),
  pick: fc.nat(20),
  shape: fc.nat(20),
  names: fc.tuple(name, name, name),
});
type Choice = typeof choice extends fc.Arbitrary<infer Value> ? Value : never;

function sqlOf({ shape, names: [, x, y] }: Choice): string {
  const queries = [
    `FROM "${x}"`,
    `SELECT "${x}".n FROM "${x}", "${y}"`,
    `SELECT getvariable('${x}') AS v FROM "${y.toUpperCase()}"`,
    `WITH "${y}" AS (FROM "${x}") FROM "${y}"`,
    `SELECT "${y}".n FROM "${x}" AS "${y}"`,
    `FROM query_table('${x}') UNION ALL FROM main."${y}"`,
    `SELECT "${x}". FROM "${x}" JOIN`,
  ];
  return queries[shape % queries.length];
}

function nodeOf(chosen: Choice): Node {
  const [own, x, y] = chosen.names;
  const nodes: Node[] = [
    newCell(own, sqlOf(chosen)),
    newReport(own, `{{ "${x}".n }}, {{ "${y}" }} and {{ table "${y}" }}\n\n{{ chart "${x}" }}`),
    newCell(own, sqlOf(chosen)),
    { kind: "parameter", id: newId(), name: own, description: "", value: { type: "text", text: x } },
    newWaitingSource(own),
  ];
  return nodes[chosen.pick % nodes.length];
}

function editOf(workspace: Workspace, chosen: Choice): Edit {
  const { kind, pick, shape, names } = chosen;
  const cards = cardsOf(workspace);
  const card = cards.at(pick % cards.length);
  if (kind === "add" || !card) return { kind: "add", nodes: [nodeOf(chosen)], at: shape % 5 };
  const node = card.id;
  switch (kind) {
    case "note":
      return { kind: "add-note", note: { kind, id: newId(), text: names[0], before: null }, at: shape % 5 };
    case "replace":
      return { kind, node: { ...nodeOf({ ...chosen, pick: shape }), id: node } };
    case "check": {
      const rule = { kind: "query", title: "None", sql: sqlOf(chosen) } as const;
      return { kind: "annotate", node, changes: { checks: [{ id: newId(), severity: "warn", rule }] } };
    }
    case "chart":
      return { kind: "annotate", node, changes: { chart: { type: "bar", x: names[0], y: [names[1]] }, grain: names } };
    default:
      return { kind, node, to: shape % 5, name: names[0] };
  }
}

function unlessRefused(action: () => unknown): void {
  try {
    action();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
  }
}

/** Gives the workspace before the first step, and after each. */
function play(session: Session, choices: Choice[]): Workspace[] {
  const states = [session.workspace];
  for (const chosen of choices) {
    unlessRefused(() => session.edit(editOf(session.workspace, chosen)));
    if (session.workspace !== states.at(-1)) states.push(session.workspace);
  }
  return states;
}

const start = fc.array(
  choice.map((chosen): Choice => ({ ...chosen, kind: "add" })),
  { minLength: 3, maxLength: 6 },
);
const edits = fc.array(choice, { maxLength: 20, size: "max" });

async function holds(law: (session: Session, first: Choice[], then: Choice[]) => void): Promise<void> {
  const session = await openSession();
  const { workspace } = session;
  const property = fc.property(start, edits, (first, then) => {
    session.dispatch({ kind: "loaded", contents: { ...session.state.value, workspace } });
    // Handing over empties undo and redo.
    session.dispatch({ kind: "handed-over" });
    session.dispatch({ kind: "status", readOnly: false });
    law(session, first, then);
  });
  fc.assert(property, { seed: 11, numRuns: 200 });
  await session.close();
}

test("any edits, undone one by one, give each workspace that there was, and so does redoing them", () =>
  holds((session, first, then) => {
    const states = play(session, [...first, ...then]);
    for (let round = 0; round < 2; round++) {
      for (const state of states.toReversed().slice(1)) {
        undo(session);
        expect(session.workspace).toEqual(state);
      }
      for (const state of states.slice(1)) {
        redo(session);
        expect(session.workspace).toEqual(state);
      }
    }
  }));

test("typing in between is kept, and every text reads again the names that it read", () =>
  holds((session, first, then) => {
    const read = () => textsOf(session.workspace.nodes).map(({ names }) => names.map((each) => each.toLowerCase()));
    play(session, first);
    const before = read();
    const removals = then.filter(({ kind }) => kind === "remove").slice(0, session.workspace.nodes.length - 1);
    const structural = then.filter((chosen) => chosen.kind === "rename" || removals.includes(chosen));
    const steps = play(session, structural).length - 1;
    const typedIn = session.workspace.nodes.flatMap((node) => {
      if (node.kind === "cell") session.edit({ kind: "set-sql", node: node.id, sql: `-- typed\n${node.sql}` });
      else if (node.kind === "report")
        session.edit({ kind: "write-report", node: node.id, text: `typed ${node.text}` });
      else return [];
      return node.id;
    });
    unlessRefused(() => {
      for (let step = 0; step < steps; step++) undo(session);
      expect(read()).toEqual(before);
    });
    const typed = textsOf(session.workspace.nodes).filter(({ text }) => text.includes("typed"));
    expect(typed.map(({ id }) => id)).toEqual(typedIn);
  }));

test("whatever changes after an undo, each card that it removed comes back or stays on offer", () =>
  holds((session, first, then) => {
    const ids =
      play(session, first)
        .at(-1)
        ?.nodes.map(({ id }) => id) ?? [];
    undo(session);
    undo(session);
    const removed = ids.filter((id) => !session.workspace.nodes.some((node) => node.id === id));
    play(session, then);
    const offers = () => session.state.value.redo.flatMap(({ offer }) => offer ?? []);
    for (const offer of offers().reverse()) unlessRefused(() => bringBack(session, offer));
    const within = [...session.workspace.nodes.map(({ id }) => id), ...offers().map(({ node }) => node)];
    expect(removed.map((id) => within.filter((each) => each === id))).toEqual(removed.map((id) => [id]));
  }));
