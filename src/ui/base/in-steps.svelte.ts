const ITEMS_A_STEP = 100;

/**
 * The start of a list, which grows to all of it over several tasks, since mounting a thousand components at once would
 * hold up the page. A few new items show at once. Call it while a component is set up.
 */
export function inSteps<Item>(
  items: () => readonly Item[],
  firstStep = ITEMS_A_STEP,
): { readonly items: readonly Item[] } {
  let end = $state(firstStep);
  const shown = $derived(items().slice(0, end));
  const count = $derived(shown.length);
  $effect(() => {
    const next = count + ITEMS_A_STEP;
    const timer = setTimeout(() => (end = next));
    return () => clearTimeout(timer);
  });
  return {
    get items(): readonly Item[] {
      return shown;
    },
  };
}
