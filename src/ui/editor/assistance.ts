import { isolateHistory } from "@codemirror/commands";
import type { Extension } from "@codemirror/state";
import { keymap, type EditorView } from "@codemirror/view";
import { attempt } from "../base/messages.svelte.ts";
import { completion } from "./completion.ts";
import type { EditorContext } from "./context.ts";
import { formatSql } from "./format.ts";
import { popups } from "./popups.ts";
import { tableLinks } from "./table-links.ts";
import { underlines } from "./underlines.ts";

/** All that the editor can do without at first. */
export function assistance(around: EditorContext): Extension {
  return [
    completion(around),
    underlines(around),
    tableLinks(around),
    popups,
    // On a Mac these keys make a letter.
    keymap.of([
      { key: "Shift-Alt-f", run: format },
      { mac: "Alt-Ï", run: format },
    ]),
  ];
}

function format(view: EditorView): boolean {
  const { doc, readOnly } = view.state;
  if (readOnly) return true;
  void attempt(async () => {
    const sql = doc.toString();
    const insert = await formatSql(sql);
    if (view.state.doc !== doc || insert === sql) return;
    view.dispatch({
      changes: { from: 0, to: doc.length, insert },
      selection: { anchor: samePlace(sql.slice(0, view.state.selection.main.head), insert) },
      annotations: isolateHistory.of("full"),
    });
  }, "format");
  return true;
}

/** Only white space has changed, so the cursor goes behind as many other characters as before. */
function samePlace(beforeCursor: string, formatted: string): number {
  let at = 0;
  for (let left = beforeCursor.replace(/\s/g, "").length; left > 0 && at < formatted.length; at++) {
    if (/\S/.test(formatted.charAt(at))) left--;
  }
  return at;
}
