/** The cards around have all been built by the time that the list has kept its height for this long. */
const SETTLED_MS = 500;

let stopHolding: (() => void) | undefined;

/**
 * Scrolls to a card. After a jump, the cards around it grow from outlines to their real height and would push it out of
 * sight, so it is held in view until they have, or until the person types or scrolls.
 */
export function bringIntoView(card: HTMLElement, isJump: boolean): void {
  stopHolding?.();
  const scroller = card.closest("[data-scroller]");
  const list = card.closest("ol");
  if (!scroller || !list) return;
  const scroll = (): { top: number; height: number } => {
    card.scrollIntoView({ block: card.offsetHeight < scroller.clientHeight ? "nearest" : "start" });
    return { top: scroller.scrollTop, height: list.offsetHeight };
  };
  let left = scroll();
  if (!isJump) return;

  let timer: ReturnType<typeof setTimeout> | undefined;
  const growth = new ResizeObserver(() => {
    left = scroll();
    clearTimeout(timer);
    timer = setTimeout(stop, SETTLED_MS);
  });
  const onscroll = (): void => {
    // The browser too scrolls, to make up for a card that has grown.
    if (Math.abs(scroller.scrollTop - left.top) > Math.abs(list.offsetHeight - left.height) + 1) stop();
  };
  const stop = (): void => {
    clearTimeout(timer);
    growth.disconnect();
    scroller.removeEventListener("scroll", onscroll);
    card.removeEventListener("beforeinput", stop);
  };
  growth.observe(list);
  scroller.addEventListener("scroll", onscroll, { passive: true });
  card.addEventListener("beforeinput", stop);
  stopHolding = stop;
}
