import type { Span } from "./tokens.ts";

/** One of the spans around a place, and through `outer` all the others. */
interface Layer<Item> {
  item: Item;
  end: number;
  outer: Layer<Item> | undefined;
}

/** The last of the places that starts at or before an offset. They must be in the order of the text. */
export function lastUpTo<Place extends { start: number }>(places: readonly Place[], offset: number): Place | undefined {
  let [low, high] = [0, places.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (places[middle].start <= offset) low = middle + 1;
    else high = middle;
  }
  return places[low - 1];
}

/**
 * Finds the innermost span around a token without a pass over them all, which for each token of a long query would
 * take seconds. The spans must nest or lie apart, as those of a tree do.
 */
export function indexSpans<Item>(
  items: readonly Item[],
  spanOf: (item: Item) => Span,
): (token: Span) => Item | undefined {
  const stretches: { start: number; layer: Layer<Item> | undefined }[] = [];
  let open: Layer<Item> | undefined;
  const closeUpTo = (offset: number): void => {
    for (; open && open.end <= offset; open = open.outer) stretches.push({ start: open.end, layer: open.outer });
  };
  for (const item of items.toSorted((a, b) => spanOf(a).start - spanOf(b).start || spanOf(b).end - spanOf(a).end)) {
    const { start, end } = spanOf(item);
    closeUpTo(start);
    open = { item, end, outer: open };
    stretches.push({ start, layer: open });
  }
  closeUpTo(Infinity);
  return (token) => lastUpTo(stretches, token.start)?.layer?.item;
}

/** Whether a token lies in any of the spans. */
export function insideAny(spans: readonly Span[]): (token: Span) => boolean {
  const around = indexSpans(spans, (span) => span);
  return (token) => around(token) !== undefined;
}
