export { ungrouped } from "../../../engine/decimal.ts";
export type { Profile } from "./profile.ts";
export type { Area } from "./rows.ts";
export * from "./settings.ts";
export type { Totals } from "./totals.ts";
