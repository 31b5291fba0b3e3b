import { barFor, followScroll, type ScrollPosition, type Travel } from "./scrolling.ts";

/** The scrollbar is corrected only at rest, because setting it interrupts a smooth scroll. */
const REST_MS = 200;

/** Where a grid is scrolled to, in pixels of the whole table, however much taller that is than its element. */
export class Scroller {
  #position: ScrollPosition = $state.raw({ rows: 0, bar: 0 });
  #left = $state(0);
  readonly #travel: () => Travel;
  #element: HTMLElement | undefined;

  constructor(travel: () => Travel) {
    this.#travel = travel;
  }

  get top(): number {
    return Math.min(this.#position.rows, this.#travel().rows);
  }

  get left(): number {
    return this.#left;
  }

  scrollTo(top: number, left: number): void {
    const element = this.#element;
    if (!element) return;
    const rows = Math.min(Math.max(top, 0), this.#travel().rows);
    element.scrollTo(left, barFor(rows, this.#travel()));
    this.#position = { rows, bar: element.scrollTop };
    this.#left = element.scrollLeft;
  }

  readonly attach = (element: HTMLElement): (() => void) => {
    this.#element = element;
    let resting: ReturnType<typeof setTimeout> | undefined;
    const correct = (restedAt: number): void => {
      // A scroll's event comes with the next frame, and correcting before it would undo that scroll.
      if (element.scrollTop !== restedAt) return;
      element.scrollTop = barFor(this.top, this.#travel());
      this.#position = { rows: this.top, bar: element.scrollTop };
    };
    const onscroll = (): void => {
      const travel = this.#travel();
      this.#position = followScroll(this.#position, element.scrollTop, travel);
      this.#left = element.scrollLeft;
      clearTimeout(resting);
      if (travel.rows > travel.bar) resting = setTimeout(correct, REST_MS, element.scrollTop);
    };
    // Moving an element in the page, as reordering cells does, resets its scrollbars with no event.
    const moves = new IntersectionObserver(onscroll);
    moves.observe(element);
    element.addEventListener("scroll", onscroll, { passive: true });
    return () => {
      clearTimeout(resting);
      moves.disconnect();
      element.removeEventListener("scroll", onscroll);
    };
  };
}
