import { changesBetween } from "../../model/history/changes.ts";
import { isKept, type KeptRun } from "../../model/history/kept.ts";
import type { SourceRun } from "../../model/history/runs.ts";
import { allFiles } from "../../model/kinds.ts";
import { freeName } from "../../model/naming.ts";
import { periodIn, periodOf } from "../../model/period.ts";
import type { SourceFile } from "../../model/recipe.ts";
import { nodesOfKind, type Parameter, type Source, type Workspace } from "../../model/workspace.ts";
import { inputsOf, type Arrival } from "../workspaces/arrival.ts";

/** What the period in hand started from. */
export interface PeriodStart {
  /** The last run that was pinned, or that the sender made. */
  run?: KeptRun;
  /** The SHA-256 of the files that were there. Undefined where nothing marks a start. */
  files?: ReadonlySet<string>;
  parameters?: Arrival["parameters"];
  /** The SHA-256 of the files that were there when the period before started. */
  earlierFiles?: ReadonlySet<string>;
}

export function periodStart(runs: readonly SourceRun[], arrival?: Arrival): PeriodStart {
  const starts = runs.filter(isKept).filter(({ pin, snapshot }) => pin !== undefined || snapshot.received);
  const run = starts.at(-1);
  const then = run ? inputsOf(run.snapshot.workspace) : arrival;
  if (!then) return {};
  // A period that was closed twice with the same files is one period.
  const earlierFiles = starts
    .map(({ snapshot }) => new Set(inputsOf(snapshot.workspace).files))
    .findLast((files) => then.files.some((file) => !files.has(file)));
  return { run, files: new Set([...then.files, ...(arrival?.files ?? [])]), parameters: then.parameters, earlierFiles };
}

/** By their bytes, so that last month's file under a new name is not new. Undefined where that cannot be told. */
export function newFilesOf({ files: old }: PeriodStart, { files, table }: Source): SourceFile[] | undefined {
  if (table.received) return [];
  return old && files.filter(({ sha256 }) => !old.has(sha256));
}

/** Whether it is news that a source has no new file: others have theirs, and it had one in the period before. */
export function isOverdue(workspace: Workspace, start: PeriodStart, source: Source): boolean {
  return (
    newFilesOf(start, source)?.length === 0 &&
    source.files.some(({ sha256 }) => !start.earlierFiles?.has(sha256)) &&
    nodesOfKind(workspace, "source").some((other) => newFilesOf(start, other)?.length)
  );
}

/** A number such as 2000 would pass for a year, and "07" alone for a month. */
function periodOfParameter({ value }: Parameter): string | undefined {
  const period = value.type === "number" ? undefined : periodIn(value.text);
  return /\p{L}|\d{4}/u.test(value.text) ? period : undefined;
}

/** The parameters that name a period, and the same one as at the start. */
export function unmovedParameters(workspace: Workspace, start: PeriodStart): Parameter[] {
  return nodesOfKind(workspace, "parameter").filter(
    (parameter) => periodOfParameter(parameter) && start.parameters?.[parameter.id]?.text === parameter.value.text,
  );
}

const MONTHS = new Intl.DateTimeFormat("en", { month: "long", timeZone: "UTC" });

function periodWords(period: string): string {
  const [, year, month] = /^(?:(\d{4})-)?(\d\d)(?:-\d\d)?$/.exec(period) ?? [];
  return month ? `${MONTHS.format(Date.UTC(2000, Number(month) - 1))} ${year ?? ""}`.trim() : period;
}

/** "August 2026". What changed in this period speaks before what did not, and a parameter before a file. */
function periodInHand(workspace: Workspace, start: PeriodStart): string | undefined {
  const [sources, unmoved] = [nodesOfKind(workspace, "source"), unmovedParameters(workspace, start)];
  const evidence = [
    nodesOfKind(workspace, "parameter").flatMap((each) => (unmoved.includes(each) ? [] : periodOfParameter(each))),
    sources.flatMap((source) => newFilesOf(start, source) ?? []).map(periodOf),
    unmoved.map(periodOfParameter),
    allFiles(workspace).map(periodOf),
  ];
  const period = evidence.map((periods) => periods.filter(Boolean).sort().at(-1)).find(Boolean);
  return period && periodWords(period);
}

export function proposedName(workspace: Workspace, runs: readonly SourceRun[], start: PeriodStart): string {
  const period = periodInHand(workspace, start);
  const pins = runs.flatMap(({ pin }) => pin ?? []);
  return freeName(pins, period ? `${period} close` : "Close", " ");
}

/** The pin, while nothing has changed since. */
export function closedAs(workspace: Workspace, { run }: PeriodStart): string | undefined {
  return run && changesBetween(run.snapshot.workspace, workspace).length === 0 ? run.pin : undefined;
}

/** What tells this period's exports from the last one's. Nothing, where the files and the parameters disagree. */
export function periodLabel(workspace: Workspace, start: PeriodStart): string | undefined {
  const period = periodInHand(workspace, start);
  const stated = nodesOfKind(workspace, "parameter").flatMap((each) => periodOfParameter(each) ?? []);
  const isAgreed = stated.length === 0 || stated.some((each) => periodWords(each) === period);
  return closedAs(workspace, start) ?? (isAgreed ? period : undefined);
}
