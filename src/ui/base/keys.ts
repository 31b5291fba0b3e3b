export const IS_APPLE = /Mac|iPhone|iPad/.test(navigator.platform);

/** The shortcuts that work on every page, as this computer spells them. */
export const KEYS = {
  palette: IS_APPLE ? "⌘ K" : "Ctrl+K",
  runStale: IS_APPLE ? "⇧⌘ Enter" : "Ctrl+Shift+Enter",
  undo: IS_APPLE ? "⌘ Z" : "Ctrl+Z",
  redo: IS_APPLE ? "⇧⌘ Z" : "Ctrl+Shift+Z",
};

/** Cmd on a Mac, where Ctrl has its own meanings in text, and Ctrl elsewhere. */
export function holdsCommandKey({ metaKey, ctrlKey, altKey }: KeyboardEvent): boolean {
  return (IS_APPLE ? metaKey : ctrlKey) && !altKey;
}

export function isDialogOpen(): boolean {
  return document.querySelector("[role='dialog'], dialog[open]") !== null;
}
