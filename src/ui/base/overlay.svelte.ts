import type { RunRequest } from "../../core/run/run-plan.ts";

/** What lies over whichever page is on show. */
export const overlay = new (class {
  shown = $state.raw<{ kind: "palette" } | { kind: "run-preview"; request: RunRequest }>();

  readonly close = (): void => {
    this.shown = undefined;
  };
})();
