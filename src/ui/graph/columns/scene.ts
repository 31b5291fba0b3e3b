import { createContext } from "svelte";
import type { NodeId } from "../../../model/workspace.ts";
import type { Look } from "../drawing/looks.ts";
import type { ShapeId } from "../drawing/shape.ts";
import type { ColumnView } from "./column-view.svelte.ts";

/** What every node of one graph shares. */
export interface Scene {
  /** Starts the ids of this graph's icons. */
  readonly id: string;
  readonly zoom: number;
  readonly columns: ColumnView;
  /** The node whose menu was asked for, and has yet to open. */
  menuToOpen: NodeId | undefined;
  lookOf(id: ShapeId): Look | undefined;
  select(id: NodeId): void;
  openMenu(id: NodeId): void;
  /** Pans until the node is in view. */
  reveal(id: ShapeId): void;
  /** Makes way for another part of the page. */
  leave(): void;
}

export const [getScene, setScene] = createContext<Scene>();
