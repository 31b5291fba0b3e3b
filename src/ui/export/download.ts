import type { Saved } from "../../features/tables/save/save.ts";
import { attempt, messages } from "../base/messages.svelte.ts";

export function downloadFile(file: File): void {
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: file.name }).click();
  // No event says when the browser has taken the bytes.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Downloads what `save` gives, and says what the format could not hold as it is. */
export async function deliver(save: () => Promise<Saved>): Promise<void> {
  await attempt(async () => {
    const { file, remarks } = await save();
    downloadFile(file);
    if (remarks.length > 0) messages.report(`Saved ${file.name}.`, remarks, "save");
    else messages.spoken = `Saved ${file.name}.`;
  }, "save");
}
