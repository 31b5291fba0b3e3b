/** "a, b and c", or "a, b and 5 more", in parts, so that each name can be a link. */
export function listed(names: readonly string[], most: number): { text: string; isName: boolean }[] {
  const shown = names.length > most ? names.slice(0, most - 1) : names;
  const items = shown.map((text) => ({ text, isName: true }));
  if (shown !== names) items.push({ text: `${names.length - shown.length} more`, isName: false });
  return items.flatMap((item, place) =>
    place === 0 ? [item] : [{ text: place === items.length - 1 ? " and " : ", ", isName: false }, item],
  );
}
