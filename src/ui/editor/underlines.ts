import { forEachDiagnostic, nextDiagnostic, previousDiagnostic, setDiagnostics } from "@codemirror/lint";
import type { Extension } from "@codemirror/state";
import { EditorView, keymap, ViewPlugin, type Command, type PluginValue, type ViewUpdate } from "@codemirror/view";
import { checkText, checkWithEngine } from "../../features/assist/check.ts";
import type { Problem } from "../../sql/assist/problem.ts";
import { withoutHelp, type EditorContext } from "./context.ts";
import { diagnosticFor, fixNearest } from "./fixes.ts";

const TEXT_DELAY_MS = 150;
const ENGINE_DELAY_MS = 350;

/** Checks again after each edit, here or elsewhere. Only the editor that has the keyboard asks the engine. */
class Checker implements PluginValue {
  readonly #view: EditorView;
  readonly #around: EditorContext;
  readonly #unsubscribe: () => void;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #round: AbortController | undefined;
  /** The engine's last verdict, which stays while it is asked again about the same text. */
  #verdict: Problem[] | undefined;
  #shown: string | undefined;

  constructor(view: EditorView, around: EditorContext) {
    this.#view = view;
    this.#around = around;
    let last: unknown[] = [];
    this.#unsubscribe = around.session.state.subscribe(({ workspace, outcomes, runs, task, readOnly }) => {
      const now = [workspace, outcomes, runs, task === null, readOnly];
      if (now.every((part, i) => part === last[i])) return;
      last = now;
      if (!view.hasFocus) this.#verdict = undefined;
      this.#restart();
    });
  }

  update({ docChanged, focusChanged, view }: ViewUpdate): void {
    if (docChanged) this.#verdict = this.#shown = undefined;
    if (docChanged || (focusChanged && view.hasFocus)) this.#restart();
  }

  destroy(): void {
    this.#unsubscribe();
    this.#stop();
  }

  #stop(): void {
    clearTimeout(this.#timer);
    this.#round?.abort();
    this.#round = undefined;
  }

  #restart(): void {
    this.#stop();
    this.#timer = setTimeout(() => this.#check(), TEXT_DELAY_MS);
  }

  #check(): void {
    const { signal } = (this.#round = new AbortController());
    const { session, cell } = this.#around;
    const sql = this.#view.state.doc.toString();
    const inText = checkText(session.snapshot, sql, cell);
    this.#show(this.#verdict ?? inText);
    this.#timer = setTimeout(async () => {
      if (!this.#view.hasFocus) return;
      const verdict = await checkWithEngine(session.snapshot, sql, cell, signal).catch(withoutHelp);
      if (signal.aborted) return;
      this.#verdict = verdict;
      this.#show(verdict ?? inText);
    }, ENGINE_DELAY_MS);
  }

  #show(problems: Problem[]): void {
    const { state } = this.#view;
    // Setting the same again would close a tooltip that is being read.
    const key = JSON.stringify([problems, state.readOnly]);
    if (key === this.#shown) return;
    this.#shown = key;
    const diagnostics = problems.map((problem) => diagnosticFor(problem, state));
    this.#view.dispatch(setDiagnostics(state, diagnostics));
  }
}

/** Also reads the fault out, since a tooltip is silent. */
function announcing(move: Command): Command {
  return (view) => {
    move(view);
    forEachDiagnostic(view.state, ({ message, actions = [], source = "" }, from) => {
      if (from !== view.state.selection.main.from) return;
      const spoken = [message, ...actions.map(({ name }) => `${name}.`), source].join(" ");
      view.dispatch({ effects: EditorView.announce.of(spoken) });
    });
    return true;
  };
}

export function underlines(around: EditorContext): Extension {
  return [
    ViewPlugin.define((view) => new Checker(view, around)),
    keymap.of([
      { key: "F8", run: announcing(nextDiagnostic), shift: announcing(previousDiagnostic) },
      { key: "Mod-.", run: fixNearest },
    ]),
  ];
}
