import type { Elsewhere } from "./state.ts";

const WORDS: Record<Elsewhere, string> = {
  open: "is open in another tab, and this tab only follows its changes.",
  closed: "is no longer open in the other tab. Take over to work on it here.",
  deleted: "has been deleted in another tab. Restore it to work on it here.",
  gone: "is no longer in the browser's storage, and what this tab shows is all that is left of it.",
};

/** Why a tab cannot change its workspace, as a sentence. */
export function whyReadOnly(name: string, elsewhere: Elsewhere): string {
  return `${name} ${WORDS[elsewhere]}`;
}
