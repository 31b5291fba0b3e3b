import { createContext } from "svelte";

/** Hands an item's action to its menu, which runs it once it has closed and given the focus back. */
export const [getMenuChoice, setMenuChoice] = createContext<(action: () => void) => void>();
