import type { NodeId } from "../../model/workspace.ts";
import { showNotebook } from "../base/route.svelte.ts";

/** What the palette and the menus ask of the notebook. The part that meets a request clears it. */
class NotebookRequests {
  /** The node whose name is being edited. */
  renaming = $state<NodeId>();
  /** The note that is being written. A note is no node, so it cannot be the selection. */
  writing = $state<string>();
  /** The source or cell whose limitations are being written. */
  limiting = $state<NodeId>();
  pickingFiles = $state(false);
  scratchOpen = $state(false);
  scratchWantsFocus = $state(false);

  readonly pickFiles = (): void => {
    showNotebook();
    this.pickingFiles = true;
  };

  readonly openScratch = (): void => {
    showNotebook();
    this.scratchOpen = this.scratchWantsFocus = true;
  };
}

export const requests = new NotebookRequests();
