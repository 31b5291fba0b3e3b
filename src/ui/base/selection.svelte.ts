import { createContext } from "svelte";
import type { NodeId } from "../../model/workspace.ts";
import { showNotebook } from "./route.svelte.ts";

/** The node that a person is looking at, shared by the notebook and the graph. */
export class Selection {
  id = $state<NodeId>();
  /** A node that the notebook has yet to scroll to. */
  toShow = $state<NodeId>();
  /** A cell whose editor has yet to take the keyboard. */
  toEdit = $state<NodeId>();

  readonly show = (id: NodeId): void => {
    showNotebook();
    this.id = this.toShow = id;
  };

  edit(id: NodeId): void {
    this.show(id);
    this.toEdit = id;
  }
}

export const [getSelection, setSelection] = createContext<Selection>();
