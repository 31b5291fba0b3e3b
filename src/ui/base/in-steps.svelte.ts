const ITEMS_A_STEP = 100;

/**
 * The start of a list, which grows to all of it over several tasks, since mounting a thousand components at once would
 * hold up the page. A few new items show at once. Call it while a component is set up.
 */
export function inSteps<Item>(items: () => readonly Item[]): { readonly items: readonly Item[] } {
  let mounted = $state(0);
  const shown = $derived(items().slice(0, mounted + ITEMS_A_STEP));
  const count = $derived(shown.length);
  $effect(() => {
    const next = count;
    const timer = setTimeout(() => (mounted = next));
    return () => clearTimeout(timer);
  });
  return {
    get items(): readonly Item[] {
      return shown;
    },
  };
}
