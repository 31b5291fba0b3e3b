import type { Address } from "./address.ts";
import type { LiveSession } from "./live.svelte.ts";
import { overlays } from "./overlays.svelte.ts";
import { route } from "./route.svelte.ts";

interface WorkbookPlace {
  sheet?: string;
  /** "B3" or "B3:B9" */
  ref?: string;
}

/** The workbook's page, within the past run if that is what is shown. */
function workbookAddress({ past }: LiveSession, sha256: string, { sheet, ref }: WorkbookPlace = {}): Address {
  return { page: "workbook", file: sha256, sheet, cell: ref, run: past?.id };
}

export function showWorkbook(live: LiveSession, sha256: string, place?: WorkbookPlace): void {
  // It would cover the page.
  overlays.close("inquiry");
  route.go(workbookAddress(live, sha256, place));
}
