/** A hidden tab draws nothing, and rows that are not stored may take long to make. */
const LONGEST_WAIT_MS = 2000;

let holds = 0;
let open: () => void;

/** Settles once the first rows are on screen, or none are coming. The engine, the editor and the graph load after it. */
export const firstScreen = new Promise<void>((resolve) => (open = resolve));

/** Says that a part of the first screen is on its way. Gives the function to call once it is there, or never will be. */
export function holdFirstScreen(): () => void {
  let isHeld = true;
  if (holds++ === 0) setTimeout(open, document.hidden ? 0 : LONGEST_WAIT_MS);
  return () => {
    if (!isHeld) return;
    isHeld = false;
    // After the next frame, by when whatever this part has brought holds it in its turn.
    requestAnimationFrame(() => setTimeout(() => --holds === 0 && open()));
  };
}
