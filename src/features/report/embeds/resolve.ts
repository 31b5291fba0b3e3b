import type { TaskControl } from "../../../core/jobs.ts";
import type { Snapshot } from "../../../core/snapshot.ts";
import { cancellation } from "../../../engine/errors.ts";
import { isReadable } from "../../../model/kinds.ts";
import { paced } from "../../../model/pace.ts";
import { messageOf, Refusal } from "../../../model/refusal.ts";
import { isExplanation, isSplit, type Embed } from "../../../model/report/embed.ts";
import { parseReport, type ParsedEmbed } from "../../../model/report/syntax.ts";
import { findByName } from "../../../model/workspace.ts";
import { MAX_TABLE_ROWS, type ReportError, type ResolvedReport, type Shown } from "../resolved.ts";
import { showBridge } from "./show-bridge.ts";
import { showEmbed, shownNode } from "./show-embed.ts";

export interface ResolveOptions {
  /** The job that asks, if one does. Explanations are then worked out within its turn. */
  job?: TaskControl;
  /** Explanations can take long, so this is first given all the rest. */
  onpartial?(resolved: ResolvedReport): void;
}

/** Reads what each embed in `text` stands for, and runs no stale cell. It rejects only when it is cancelled. */
export async function resolveReport(
  snapshot: Snapshot,
  text: string,
  signal?: AbortSignal,
  { job, onpartial }: ResolveOptions = {},
): Promise<ResolvedReport> {
  const { analysis } = snapshot;
  const parts = parseReport(text);
  const { DROPPED, MarkedProse } = await import("../render/marked-prose.ts");
  const { dropped } = await MarkedProse.parse(text, parts);
  const names = new Set(parts.flatMap(({ mentions }) => mentions.map(({ name }) => name)));
  const named = new Set([...names].map((name) => findByName(analysis.workspace, name)));
  const nodes = [...named].filter(isReadable).map((node) => shownNode(analysis, node));
  const notFresh = nodes.filter(({ status }) => status.state !== "fresh");

  const shown = new Map<string, Shown>();
  const read = async (some: ParsedEmbed[]): Promise<ResolvedReport> => {
    for await (const part of paced(new Map(some.map((part) => [part.source, part])).values())) {
      if (!shown.has(part.source)) shown.set(part.source, await showPart(snapshot, part, job));
      if (signal?.aborted) throw cancellation();
    }
    const errors = parts.flatMap(({ span, source }, index): ReportError[] => {
      if (dropped.has(index)) return [{ span, source, message: DROPPED }];
      const item = shown.get(source);
      return item?.kind === "error" && !item.waits ? [{ span, source, message: item.message }] : [];
    });
    return { analysis, shown: new Map(shown), errors, nodes, notFresh };
  };

  const kept = parts.filter((_, index) => !dropped.has(index));
  const quick = await read(kept.filter(({ embed }) => !isExplanation(embed)));
  if (kept.every(({ source }) => shown.has(source))) return quick;
  onpartial?.(quick);
  return read(kept);
}

async function showPart(snapshot: Snapshot, part: ParsedEmbed, job?: TaskControl): Promise<Shown> {
  const { embed } = part;
  if (!embed) return { kind: "error", message: part.problem };
  return show(snapshot, embed, job).catch((error) => ({
    kind: "error",
    message: messageOf(error),
    ...(error instanceof Refusal && error.code === "not-asked" && { waits: true }),
  }));
}

async function show(snapshot: Snapshot, embed: Embed, job?: TaskControl): Promise<Shown> {
  if (isSplit(embed)) return (await import("./show-split.ts")).showSplit(snapshot, embed, job);
  return embed.kind === "bridge"
    ? showBridge(snapshot, embed, job)
    : showEmbed(snapshot, embed, MAX_TABLE_ROWS, job !== undefined);
}
