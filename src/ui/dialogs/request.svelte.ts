import type { SourceFile } from "../../model/recipe.ts";
import type { NodeId } from "../../model/workspace.ts";

export type DialogRequest =
  | { kind: "new-workspace" | "rename-workspace" | "delete-workspace" | "export" | "storage" | "save-workbook" }
  | { kind: "handover" }
  | { kind: "large-bundle"; file: File; cause: string }
  | { kind: "delete-node"; node: NodeId }
  | { kind: "remove-file"; source: NodeId; file: SourceFile };

/** One dialog is open at a time, and any part of the screen can ask for one. */
class OpenDialog {
  request = $state.raw<DialogRequest>();

  open(request: DialogRequest): void {
    this.request = request;
  }

  readonly close = (): void => {
    this.request = undefined;
  };
}

export const dialog = new OpenDialog();
