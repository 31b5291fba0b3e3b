import { messageOf, Refusal } from "../model/refusal.ts";

/** `head` is the record that was found in place of the expected one. */
export function conflict(head: unknown): Refusal {
  const cause =
    head === undefined
      ? "The browser's storage has been cleared, so all that is left of this workspace is in this tab"
      : "Another tab has changed this workspace, so the work done here is only in this tab";
  return new Refusal("conflict", `${cause}. Save it as a new workspace, or export a bundle.`);
}

/** A full disk can arrive as a bare abort, with no error to name it. */
export function writeFailure(error: unknown): Refusal {
  if (error instanceof Refusal) return error;
  const isFull = error instanceof Error && error.name === "QuotaExceededError";
  const cause = isFull
    ? "The browser's storage is full"
    : `The browser's storage refused the write${error ? ` (${messageOf(error)})` : ""}, perhaps because the disk is full`;
  return new Refusal(
    isFull ? "storage-full" : "storage-failed",
    `${cause}. Your work is still in this tab: export a bundle, or free some space.`,
    { cause: error },
  );
}
