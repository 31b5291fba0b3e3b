import type { Check, Rule } from "../../model/check.ts";
import type { NodeId } from "../../model/workspace.ts";
import { inquiry } from "../trace/request.svelte.ts";

/** A check to edit, or else the kind and column to start a new one from. */
export interface CheckFormRequest {
  node: NodeId;
  check?: Check;
  kind?: Rule["kind"];
  column?: string;
}

let listed = $state.raw<NodeId>();
let form = $state.raw<CheckFormRequest>();
let opener: Element | null = null;

/** Shows a node's checks in a side sheet. */
export function openChecks(nodeId: NodeId): void {
  if (inquiry.shown) inquiry.close();
  [listed, opener] = [nodeId, document.activeElement];
}

export function openCheckForm(request: CheckFormRequest): void {
  form = request;
}

export const checksRequest = {
  get listed(): NodeId | undefined {
    return listed;
  },

  get form(): CheckFormRequest | undefined {
    return form;
  },

  closeList(): void {
    if (opener instanceof HTMLElement) opener.focus({ preventScroll: true });
    [listed, opener] = [undefined, null];
  },

  closeForm(): void {
    form = undefined;
  },
};
