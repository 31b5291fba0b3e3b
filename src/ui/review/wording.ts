import type { Review, Standing } from "../../features/review/review.ts";
import { counted } from "../../model/wording.ts";
import { dateAndTime } from "../base/parts/wording.ts";

export const GROUPS: Record<Standing, { title: string; hint?: string }> = {
  theirs: { title: "Their changes" },
  conflict: { title: "Changed by both of you", hint: "Ticking one puts theirs in place of yours." },
  earlier: { title: "Left from an earlier review", hint: "They still have these, and you do not." },
  declined: { title: "Your changes that they did not take", hint: "Ticking one takes your change back." },
  open: {
    title: "Where it differs from your workspace",
    hint: "Ticking one makes your workspace as the bundle has it.",
  },
};

const DEEDS = { sent: "exported", opened: "opened", accepted: "accepted changes from" };

const NO_HISTORY = "It has no history, so if they closed a period, ask them for a backup to get its pinned run.";

export function openingWords(review: Review, hasPins: boolean): string {
  const { base, bundle } = review.returned;
  const mayLackPin = review.verdict === "changed" && base?.role !== "opened" && bundle.contents.runs.length === 0;
  return standingWords(review, hasPins) + (mayLackPin ? ` ${NO_HISTORY}` : "");
}

function standingWords({ verdict, changes, mine, returned: { base } }: Review, hasPins: boolean): string {
  if (!base) {
    const unknown = `This is a copy of ${mine.name}, and this browser does not know which state it started from`;
    return changes.length > 0
      ? `${unknown}, so it cannot tell who changed what.`
      : `${unknown}. It has the same contents.`;
  }
  const known = `the bundle that you ${DEEDS[base.role]} on ${dateAndTime(base.at)}`;
  if (verdict === "changed") return `Changes to ${mine.name}, set against ${known}. Their SQL runs only when you ask.`;
  if (verdict === "nothing-new" && hasPins) return `${mine.name} lacks only the pinned runs of this bundle.`;
  if (verdict === "nothing-new") return `${mine.name} already has every change in this bundle.`;
  const since = changes.length > 0 ? " To go back to it, open it as a copy, or tick what you want back." : "";
  return `Nothing has changed in it${hasPins ? " but for its pinned runs" : ""}: it is the same as ${known}.${since}`;
}

/** "3 changes and 1 pinned run" */
export function acceptedWords(changes: number, pins: number): string {
  const parts = [(changes > 0 || pins === 0) && counted(changes, "change"), pins > 0 && counted(pins, "pinned run")];
  return parts.filter(Boolean).join(" and ");
}
