import { AS_STORED, type ViewSettings } from "../../features/view/settings.ts";

/** What outlasts a rerun, and a card's going off screen. It is never saved. */
export interface GridMemory {
  settings: ViewSettings;
  /** By column name. */
  widths: Map<string, number>;
}

export function blankMemory(): GridMemory {
  return { settings: AS_STORED, widths: new Map() };
}
