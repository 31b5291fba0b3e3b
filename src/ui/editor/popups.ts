import type { Extension } from "@codemirror/state";
import { closeHoverTooltips, EditorView, hasHoverTooltips, tooltips } from "@codemirror/view";

const LIST = ".cm-tooltip.cm-tooltip-autocomplete > ul";
const ONE_LINE = { overflow: "hidden", textOverflow: "ellipsis", whiteSpace: "nowrap" };
/** The second string is what a screen reader says. */
const icon = (glyph: string): Record<string, string> => ({ content: `"${glyph}" / ""` });

const theme = EditorView.theme({
  ".cm-tooltip": {
    zIndex: "var(--layer-popup)",
    border: "1px solid var(--border-strong)",
    borderRadius: "var(--radius)",
    background: "var(--surface-raised)",
    boxShadow: "var(--shadow-large)",
    color: "var(--text)",
    font: "var(--text-sm) / 18px var(--font-sans)",
    fontVariantLigatures: "none",
  },
  ".cm-tooltip-section:not(:first-child)": { borderTop: "1px solid var(--border)" },
  [LIST]: { minWidth: "260px", maxWidth: "420px", maxHeight: "248px", padding: "4px", fontFamily: "var(--font-mono)" },
  [`${LIST} > li`]: {
    display: "flex",
    gap: "var(--space-2)",
    padding: "0 var(--space-2)",
    borderRadius: "var(--radius-small)",
    lineHeight: "24px",
  },
  [`${LIST} > li[aria-selected]`]: { background: "var(--accent-soft)", color: "var(--text)" },
  ".cm-tooltip.cm-tooltip-autocomplete-disabled > ul > li[aria-selected]": { background: "var(--surface-hover)" },
  ".cm-completionLabel": { ...ONE_LINE, flex: "none", maxWidth: "280px" },
  ".cm-completionMatchedText": { color: "var(--accent)", fontWeight: "700", textDecoration: "none" },
  ".cm-completionDetail": {
    ...ONE_LINE,
    marginLeft: "auto",
    color: "var(--text-muted)",
    fontSize: "var(--text-xs)",
    fontStyle: "normal",
  },
  ".cm-completionIcon": { flex: "none", width: "12px", padding: "0", color: "var(--text-muted)", opacity: "1" },
  ".cm-completionIcon-table:after": icon("▦"),
  ".cm-completionIcon-column:after": icon("c"),
  ".cm-completionIcon-function:after": icon("ƒ"),
  ".cm-completionIcon-parameter:after": icon("$"),
  ".cm-completionIcon-keyword:after": icon("·"),
  ".cm-tooltip.cm-completionInfo": { maxWidth: "340px", padding: "var(--space-2) var(--space-3)" },
  ".cm-signature": { fontFamily: "var(--font-mono)" },
  ".cm-note": { marginTop: "var(--space-1)", color: "var(--text-muted)" },

  ".cm-lintRange-error": {
    padding: "0",
    backgroundImage: "none",
    textDecoration: "underline wavy var(--failed) 1px",
    textDecorationSkipInk: "none",
    textUnderlineOffset: "3px",
  },
  ".cm-diagnostic": { maxWidth: "460px", margin: "0", padding: "var(--space-2) var(--space-3)", border: "none" },
  ".cm-diagnosticText": { display: "block", overflowWrap: "anywhere" },
  ".cm-diagnosticAction": {
    margin: "6px 6px 0 0",
    padding: "3px var(--space-2)",
    borderRadius: "var(--radius-small)",
    background: "var(--accent)",
    color: "var(--on-accent)",
    fontWeight: "500",
  },
  ".cm-diagnosticSource": { marginTop: "6px", color: "var(--text-muted)", fontSize: "var(--text-xs)", opacity: "1" },

  ".cm-table-card": { minWidth: "220px", maxWidth: "420px", padding: "var(--space-2) var(--space-3)" },
  ".cm-table-name": { display: "flex", justifyContent: "space-between", gap: "var(--space-4)" },
  ".cm-table-name span, .cm-table-card dd": { color: "var(--text-muted)" },
  ".cm-table-card dl": {
    display: "grid",
    gridTemplateColumns: "auto auto",
    columnGap: "var(--space-4)",
    margin: "6px 0",
    fontFamily: "var(--font-mono)",
  },
  ".cm-table-card dt, .cm-table-name strong": ONE_LINE,
  ".cm-table-name strong": { fontWeight: "700" },
  ".cm-table-card dd": { ...ONE_LINE, margin: "0", textAlign: "right" },
});

function closeHovers(view: EditorView): void {
  if (hasHoverTooltips(view.state)) view.dispatch({ effects: closeHoverTooltips });
}

/** A tooltip that the keyboard opened has no pointer to leave it. */
const dismissal = [
  EditorView.domEventObservers({
    keydown(event, view) {
      if (event.key === "Escape") closeHovers(view);
    },
  }),
  EditorView.focusChangeEffect.of((_state, isFocusing) => (isFocusing ? null : closeHoverTooltips)),
];

/** A list that scrolls has to be able to take the keyboard. */
const focusableList = EditorView.updateListener.of(({ view }) => {
  const id = view.contentDOM.getAttribute("aria-controls");
  if (id) document.getElementById(id)?.setAttribute("tabindex", "0");
});

/**
 * Popups hang from the page, since a card clips what overflows it. Each editor adds an element here that takes on its
 * theme, height included, so the layer is out of the page's flow and has no height.
 */
const layer = document.body.appendChild(document.createElement("div"));
layer.style.cssText = "position: fixed; inset: 0 0 auto; height: 0; z-index: var(--layer-popup)";

export const popups: Extension = [theme, dismissal, focusableList, tooltips({ parent: layer })];

/** Strings go in as text, never as markup. */
export function popupElement(tag: string, className: string, ...children: (Node | string)[]): HTMLElement {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}
