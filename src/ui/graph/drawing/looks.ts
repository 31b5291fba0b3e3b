import { SvelteMap } from "svelte/reactivity";
import type { GraphCard } from "./cards.ts";
import type { Light } from "./lighting.ts";
import type { ShapeId } from "./shape.ts";

/** All that one node shows. */
export interface Look {
  card: GraphCard;
  light: Light | undefined;
  isSelected: boolean;
  /** Whether it shows its menu's button. */
  hasMenu: boolean;
  /** From far away a node is a box with a name, which costs a fraction of one with facts and icons. */
  isFar: boolean;
}

const NODES_PER_FRAME = { near: 15, far: 60 };
const FRAME_MS = 16;

function isSame(shown: Look | undefined, wanted: Look): boolean {
  return shown?.card === wanted.card && shown.light === wanted.light && shown.isFar === wanted.isFar;
}

/**
 * The looks on screen. Each is a signal of its own, so that a node sleeps through the changes of others. They catch up
 * a few each frame, so that drawing hundreds never holds up a keystroke.
 */
export class Looks {
  readonly #shown = new SvelteMap<ShapeId, Look | undefined>();
  #wanted: ReadonlyMap<ShapeId, Look> = new Map();
  #timer: ReturnType<typeof setTimeout> | undefined;

  get(id: ShapeId): Look | undefined {
    return this.#shown.get(id);
  }

  follow(looks: ReadonlyMap<ShapeId, Look>): void {
    this.#wanted = looks;
    for (const id of this.#shown.keys()) if (!looks.has(id)) this.#shown.delete(id);
    for (const [id, look] of looks) {
      // With a key of its own, a node that waits for its look does not wake for the others'.
      if (!this.#shown.has(id)) this.#shown.set(id, undefined);
      const { isSelected = false, hasMenu = false } = this.#shown.get(id) ?? {};
      if (isSelected !== look.isSelected || hasMenu !== look.hasMenu) this.#shown.set(id, look);
    }
    // Many changes wait for a task of their own, since this one may be a keystroke's.
    if (this.#timer === undefined)
      this.#catchUp(this.#behind().length > NODES_PER_FRAME.near ? 0 : NODES_PER_FRAME.near);
  }

  stop(): void {
    clearTimeout(this.#timer);
  }

  #behind(): [ShapeId, Look][] {
    return [...this.#wanted].filter(([id, look]) => !isSame(this.#shown.get(id), look));
  }

  #catchUp(most?: number): void {
    const behind = this.#behind();
    const share = most ?? NODES_PER_FRAME[behind[0]?.[1].isFar ? "far" : "near"];
    for (const [id, look] of behind.slice(0, share)) this.#shown.set(id, look);
    this.#timer = behind.length > share ? setTimeout(() => this.#catchUp(), FRAME_MS) : undefined;
  }
}
