import { isolateHistory } from "@codemirror/commands";
import { markdownKeymap, markdownLanguage } from "@codemirror/lang-markdown";
import { setDiagnostics, type Diagnostic } from "@codemirror/lint";
import { Compartment, EditorState, Prec, Transaction, type Extension } from "@codemirror/state";
import { keymap, placeholder } from "@codemirror/view";
import { EditorView, minimalSetup } from "codemirror";
import type { Session } from "../../core/session/session.ts";
import type { ResolvedReport } from "../../features/report/resolved.ts";
import { checkReportLength } from "../../model/report/limit.ts";
import type { NodeId } from "../../model/workspace.ts";
import { LiveSession } from "../base/live.svelte.ts";
import { attempt, messages } from "../base/messages.svelte.ts";
import { popups } from "../editor/popups.ts";
import { embedAssistance, partsIn } from "./embed-assistance.ts";
import { proseAppearance } from "./prose-appearance.ts";
import { textChangesBetween } from "./text-changes.ts";

const settings = new Compartment();

/** Undo passes no filter, so it can bring back a text that was too long. */
const withinLimit = EditorState.transactionFilter.of((transaction) => {
  const { startState, changes } = transaction;
  try {
    if (!transaction.annotation(Transaction.remote)) checkReportLength(startState.doc.length, changes.newLength);
    return transaction;
  } catch (error) {
    messages.failWith(error, "report-length");
    return [];
  }
});

/** A report's editor outlasts its page, so that a look at the notebook keeps the cursor and the undo history. */
export function editorOf(live: LiveSession, report: NodeId, text: string): ReportEditor {
  return live.keep(`editor of ${report}`, () => new ReportEditor(live.session, report, text));
}

/** One report's text, cursor and undo history. Each keystroke is an edit of the workspace. */
export class ReportEditor {
  readonly view: EditorView;
  /** Told of each new text or cursor. */
  onupdate: ((state: EditorState) => void) | undefined;

  constructor(session: Session, node: NodeId, text: string) {
    const state = EditorState.create({
      doc: text,
      extensions: [
        // It belongs to the palette, and on a Mac it would also delete the rest of the line.
        Prec.high(keymap.of([...markdownKeymap, { mac: "Ctrl-k", run: () => true }])),
        minimalSetup,
        markdownLanguage,
        placeholder("Write in Markdown: # starts a heading, and - a list. The buttons above insert live figures."),
        EditorView.lineWrapping,
        proseAppearance,
        popups,
        embedAssistance(session),
        withinLimit,
        settings.of([]),
        EditorView.updateListener.of(({ transactions, state }) => {
          this.onupdate?.(state);
          if (!transactions.some((each) => each.docChanged && !each.annotation(Transaction.remote))) return;
          messages.withdraw("report-length");
          void attempt(() => session.edit({ kind: "write-report", node, text: state.doc.toString() }));
        }),
      ],
    });
    this.view = new EditorView({ state: state.update({ selection: { anchor: state.doc.length } }).state });
  }

  configure(label: string, readOnly: boolean): void {
    const extensions: Extension = [
      EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
      EditorState.readOnly.of(readOnly),
    ];
    this.view.dispatch({ effects: settings.reconfigure(extensions) });
  }

  /** Takes up an edit made elsewhere as one step of undo, so that undoing only ever gives a text that the report has had. */
  follow(text: string): void {
    const { state } = this.view;
    const own = state.doc.toString();
    const changes = own === text ? [] : textChangesBetween(own, state.toText(text).toString());
    if (changes.length === 0) return;
    this.view.dispatch({ changes, annotations: [Transaction.remote.of(true), isolateHistory.of("full")] });
  }

  /** Faults are found by their embed's text, which holds although the prose may have moved on since. */
  underline({ shown }: ResolvedReport): void {
    const { state } = this.view;
    const diagnostics = partsIn(state).flatMap(({ span, source }): Diagnostic[] => {
      const found = shown.get(source);
      return found?.kind === "error" && !found.waits
        ? [{ from: span.start, to: span.end, severity: "error", message: found.message }]
        : [];
    });
    this.view.dispatch(setDiagnostics(state, diagnostics));
  }

  /** One step of undo, which leaves the cursor after the new text. */
  replace(from: number, to: number, text: string): void {
    const insert = this.view.state.toText(text);
    this.view.dispatch({
      changes: { from, to, insert },
      selection: { anchor: from + insert.length },
      annotations: isolateHistory.of("full"),
      scrollIntoView: true,
    });
  }
}
