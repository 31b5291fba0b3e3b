/** A new page hands the keyboard to its heading, which also tells a screen reader where it is. */
export function arrive(heading: HTMLElement): void {
  heading.focus({ preventScroll: true });
}
