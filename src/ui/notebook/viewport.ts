import type { Attachment } from "svelte/attachments";
import { firstScreen, holdFirstScreen } from "../base/first-screen.ts";

/** How far beyond the screen a card already has its editor and its grid. */
const MARGIN = "800px 0px";
const FRAME_MS = 20;

/** Tells the cards of one scrolling list when they come near the screen, and when they leave. */
export class ViewportWatcher {
  readonly #listeners = new WeakMap<Element, (near: boolean) => void>();
  readonly #observer: IntersectionObserver;
  /** Cards that have come near and are yet to be told, with their distance from the middle of the screen. */
  readonly #arrivals = new Map<Element, number>();
  #timer: ReturnType<typeof setTimeout> | undefined;
  #releaseFirstScreen: (() => void) | undefined;

  constructor(root: Element) {
    this.#observer = new IntersectionObserver((entries) => entries.forEach((entry) => this.#note(entry)), {
      root,
      rootMargin: MARGIN,
    });
  }

  watch(listener: (near: boolean) => void): Attachment {
    return (element) => {
      this.#releaseFirstScreen ??= holdFirstScreen();
      this.#listeners.set(element, listener);
      this.#observer.observe(element);
      return () => {
        this.#arrivals.delete(element);
        this.#observer.unobserve(element);
      };
    };
  }

  #note({ target, isIntersecting, boundingClientRect: { y, height } }: IntersectionObserverEntry): void {
    if (isIntersecting) {
      this.#arrivals.set(target, Math.abs(y + height / 2 - innerHeight / 2));
      if (this.#timer === undefined) this.#timer = setTimeout(this.#tellNearest);
    } else {
      this.#arrivals.delete(target);
      this.#listeners.get(target)?.(false);
    }
  }

  /** One card a frame, since a screenful of editors and grids at once would hold up the keyboard. */
  readonly #tellNearest = (): void => {
    const [nearest] = [...this.#arrivals].sort(([, a], [, b]) => a - b)[0] ?? [];
    // The first rows do not wait behind the building of further cards.
    this.#timer = nearest && setTimeout(() => void firstScreen.then(this.#tellNearest), FRAME_MS);
    if (!nearest) return;
    this.#arrivals.delete(nearest);
    this.#listeners.get(nearest)?.(true);
    this.#releaseFirstScreen?.();
  };
}
