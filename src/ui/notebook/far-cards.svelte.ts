import { onDestroy, untrack } from "svelte";
import type { LiveSession } from "../base/live.svelte.ts";

/** Longer than the gap between two keystrokes. */
const PAUSE_MS = 300;
const CARDS_PER_TASK = 20;

/** Lets cards that are far from the screen sleep through typing and running, and wakes a few at a time in a pause. */
export class FarCards {
  readonly #live: LiveSession;
  // eslint-disable-next-line svelte/prefer-svelte-reactivity -- Nothing on screen depends on it.
  readonly #wakers = new Set<() => void>();

  /** Works for as long as the calling component lives. */
  constructor(live: LiveSession) {
    this.#live = live;
    $effect(() => {
      if (live.state.task?.kind === "run") return;
      const wake = (left: (() => void)[]): void => {
        for (const waker of left.splice(0, CARDS_PER_TASK)) waker();
        if (left.length > 0) timer = setTimeout(wake, 0, left);
      };
      let timer = setTimeout(() => wake([...this.#wakers]), PAUSE_MS);
      return () => clearTimeout(timer);
    });
  }

  /** The session as the calling card sees it: as it is while the card is active, else as it was when last woken. */
  sessionFor(isActive: () => boolean): LiveSession {
    const live = this.#live;
    let wakings = $state(0);
    const waker = (): void => void wakings++;
    this.#wakers.add(waker);
    onDestroy(() => this.#wakers.delete(waker));

    const state = $derived.by(() => {
      if (isActive()) return live.state;
      void wakings;
      return untrack(() => live.state);
    });
    return live.showing(() => state);
  }
}
