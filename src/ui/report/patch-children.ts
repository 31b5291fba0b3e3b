import { mapPaced } from "../../model/pace.ts";

/** The markup that each section or child came with, since moving the focus changes its attributes later. */
const markups = new WeakMap<Node, string | null>();

/**
 * Builds the sections that `holder` does not show already, off the page and giving way between them. The function that
 * it gives puts them all in place at once, and gives the first element that is new.
 */
export async function prepareSections(
  holder: Element,
  sections: readonly string[],
  adjust: (content: Element) => void,
): Promise<() => Element | undefined> {
  const changed = [...sections.entries()].filter(([at, html]) => markups.get(holder.children[at]) !== html);
  const built = await mapPaced(changed, ([at, html]) => {
    const content = Object.assign(document.createElement("div"), { className: "report-body", innerHTML: html });
    adjust(content);
    for (const node of content.childNodes)
      markups.set(node, node instanceof Element ? node.outerHTML : `#${node.textContent}`);
    return { at, html, content };
  });
  return () => {
    for (const surplus of [...holder.children].slice(sections.length)) surplus.remove();
    const firsts = built.map(({ at, html, content }) => {
      const shown = holder.children.item(at);
      markups.set(shown ?? content, html);
      return shown ? patchChildren(shown, content) : (holder.appendChild(content).firstElementChild ?? undefined);
    });
    return firsts.find(Boolean);
  };
}

/**
 * Gives `parent` the children of `next`, and leaves those at the start and the end that are the same already. They keep
 * their focus, selection and scroll position, and are not drawn again. Gives the first element that is new.
 */
function patchChildren(parent: Element, next: ParentNode): Element | undefined {
  const [old, fresh] = [[...parent.childNodes], [...next.childNodes]];
  const isSame = (a: Node, b: Node): boolean => markups.get(a) === markups.get(b);

  const shorter = Math.min(old.length, fresh.length);
  let start = 0;
  while (start < shorter && isSame(old[start], fresh[start])) start++;
  let end = 0;
  while (end < shorter - start && isSame(old[old.length - 1 - end], fresh[fresh.length - 1 - end])) end++;

  const following = old[old.length - end] ?? null;
  for (const node of old.slice(start, old.length - end)) node.remove();
  const added = fresh.slice(start, fresh.length - end);
  for (const node of added) parent.insertBefore(node, following);
  return added.find((node) => node instanceof Element);
}
