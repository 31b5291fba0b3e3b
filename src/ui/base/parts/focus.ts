import { tick } from "svelte";

/** A new page hands the keyboard to its heading, which also tells a screen reader where it is. */
export function focusHeading(heading: HTMLElement): void {
  heading.focus({ preventScroll: true });
}

/** Puts the caret in the entry that has just been added to a list. */
export async function focusLastEntry(list: HTMLElement | undefined): Promise<void> {
  await tick();
  [...(list?.querySelectorAll("li:has(textarea)") ?? [])].at(-1)?.querySelector("textarea")?.focus();
}
