import { withReadingOf } from "../../core/reading-job.ts";
import { loadPlanned, planAgain } from "../../core/source-table.ts";
import { isEngineTrouble } from "../../engine/errors.ts";
import type { ScopeTable } from "../../engine/scope.ts";
import { sameContent } from "../../model/origins.ts";
import type { Notice } from "../../model/recipe.ts";
import { Refusal } from "../../model/refusal.ts";
import { fileChoiceLines } from "../../model/reshaping.ts";
import type { Source } from "../../model/workspace.ts";
import type { RowKey } from "../compare/changes/key.ts";
import { summedBelow } from "../compare/changes/summed.ts";
import { compareTables, type TableDiff } from "../compare/queries/diff.ts";
import { isReordered, stagesOf, type SourceStage } from "./queries/stages.ts";
import type { RunPair } from "./run-pair.ts";
import type { BridgeChange } from "./steps/bridge.ts";
import { describeChoices, describeColumnChanges, isReshaped } from "./steps/source-changes.ts";

/** How one source got from its earlier table to its present one. */
export interface SourceSteps {
  before: Source;
  after: Source;
  /** In order, each with the source as it leaves it. The last needs none. */
  steps: { change: BridgeChange; stage?: SourceStage }[];
  diff?: TableDiff;
  doubts: string[];
}

/** The files change first, read by the earlier recipe, as they are when a person replaces them. Then the recipe does. */
export async function findSourceSteps(
  runs: RunPair,
  pair: Pick<SourceSteps, "before" | "after">,
): Promise<SourceSteps> {
  const { before, after } = pair;
  const about = { node: after.id, name: after.name };
  const choices = (before.typed ?? after.typed) ? [] : describeChoices(before.recipe, after.recipe);
  const recipe = (details: string[]): { change: BridgeChange } => ({ change: { cause: "recipe", ...about, details } });

  if (sameContent(before, after)) {
    const isOtherSheet = after.files.some(({ sheet }, place) => sheet !== before.files[place].sheet);
    const chosenFor = ({ files }: Source): string => files.flatMap(fileChoiceLines).join();
    const details = [
      ...choices,
      ...(isOtherSheet ? ["another sheet is read"] : []),
      ...(chosenFor(before) === chosenFor(after) ? [] : ["other rows of a file are read"]),
    ];
    if (details.length > 0) return { ...pair, steps: [recipe(details)], doubts: [] };
  }

  const reread = choices.length > 0 ? await readByEarlierRecipe(runs, before, after) : after;
  if (!reread) {
    const doubt = `The earlier recipe of ${after.name} cannot read its present files, so one part stands for both changes.`;
    return { ...pair, steps: [recipe([...choices, "its files changed too"])], doubts: [doubt] };
  }
  const isPresent = reread.table.version === after.table.version;
  const earlier = await runs.open("before", before);
  const later = isPresent ? await runs.open("after", after) : await runs.open("before", reread);
  const { steps, diff } = await rowSteps(runs, after, earlier, later);
  return { ...pair, diff, steps: isPresent ? steps : [...steps, recipe(choices)], doubts: keyDoubts(after, diff) };
}

async function readByEarlierRecipe(runs: RunPair, before: Source, after: Source): Promise<Source | undefined> {
  const { snapshot, past, control } = runs;
  try {
    return await withReadingOf(snapshot, after.files, { signal: control.signal }, async (job) => {
      const plan = await planAgain(snapshot, job, {
        ...after,
        recipe: { ...before.recipe, sheet: after.recipe.sheet },
      });
      if (losesValues(plan.notices, after.notices)) return undefined;
      if (plan.table.version !== after.table.version) await loadPlanned(past, job, plan.table);
      return { ...before, ...plan };
    });
  } catch (error) {
    if (error instanceof Refusal && !isEngineTrouble(error) && error.code !== "file-gone") return undefined;
    throw error;
  }
}

/** A type that was chosen for the earlier file reads what it cannot hold as NULL, and that would pass for an edit. */
function losesValues(earlier: readonly Notice[], present: readonly Notice[]): boolean {
  const lost = (notices: readonly Notice[]): number => notices.filter(({ code }) => code === "type-misfit").length;
  return lost(earlier) > lost(present);
}

async function rowSteps(
  runs: RunPair,
  { id, name, grain }: Source,
  earlier: ScopeTable,
  later: ScopeTable,
): Promise<{ steps: SourceSteps["steps"]; diff: TableDiff }> {
  const { engine, analysis } = runs.snapshot;
  const { signal, report } = runs.control;
  report({ label: `Comparing the rows of ${name}` });
  const given = runs.question.keys?.[id];
  const chosen = given?.length === 0 ? null : given;
  const summed = summedBelow(analysis, id);
  const wishes = { kind: "source", chosen, summed, grain: grain?.length ? grain : undefined } as const;
  const diff = await compareTables(engine, earlier, later, wishes, signal);
  runs.onClose(() => diff.release());
  const reordered = await isReordered(engine, diff, signal);
  const stages = stagesOf(diff, reordered);

  const about = { node: id, name };
  const rows = (cause: "rows-removed" | "rows-edited" | "rows-added", rowCount: number): SourceSteps["steps"] =>
    rowCount > 0 ? [{ change: { cause, ...about, rowCount, key: diff.key.columns ?? [] }, stage: stages[cause] }] : [];
  const details = describeColumnChanges(diff.columns);
  // Without a row that brings it, a wider type is a change of its own.
  const isNewShape = isReshaped(diff.columns) || (details.length > 0 && diff.edited.count + diff.added.count === 0);
  const steps: SourceSteps["steps"] = [
    ...rows("rows-removed", diff.removed.count),
    ...rows("rows-edited", diff.edited.count),
    ...(isNewShape ? [{ change: { cause: "columns" as const, ...about, details }, stage: stages.columns }] : []),
    ...(reordered ? [{ change: { cause: "row-order" as const, ...about }, stage: stages["row-order"] }] : []),
    ...rows("rows-added", diff.added.count),
  ];
  return { steps, diff };
}

function keyDoubts({ name }: Source, { key, keyIsUnique, edited, removed, added }: TableDiff): string[] {
  if (edited.count === 0 && (removed.count === 0 || added.count === 0)) return [];
  const cause = keyTrouble(key, keyIsUnique);
  return cause ? [`Rows of ${name} were matched by ${key.columns?.join(" and ")}, which ${cause}.`] : [];
}

function keyTrouble({ doubt }: RowKey, isUnique: boolean): string | undefined {
  if (!isUnique) return "different rows share, so those were paired in their order";
  return doubt && `seems only to count them. ${doubt.instead} may be a better key`;
}
