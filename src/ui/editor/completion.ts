import {
  acceptCompletion,
  autocompletion,
  closeCompletion,
  insertCompletionText,
  pickedCompletion,
  selectedCompletion,
  startCompletion,
  type Completion,
  type CompletionContext,
  type CompletionResult,
} from "@codemirror/autocomplete";
import { Prec, type Extension } from "@codemirror/state";
import { keymap, type EditorView } from "@codemirror/view";
import { catalogFor, learn } from "../../features/assist/catalog.ts";
import { named, type Catalog, type KnownFunction } from "../../sql/assist/catalog.ts";
import { suggest, type Suggestion } from "../../sql/assist/complete.ts";
import { foldName } from "../../sql/names.ts";
import { MAX_SQL_LENGTH } from "../../sql/statements/single-query.ts";
import { withoutHelp, type EditorContext } from "./context.ts";
import { fixChoices } from "./fixes.ts";
import { popupElement } from "./popups.ts";

/** How long the list waits for the engine before it shows what is known. */
const PATIENCE_MS = 400;
const SIGNATURES_SHOWN = 4;

/** Options that are selected only because they come first, behind a word that is finished. */
const unwanted = new WeakSet<Completion>();

export function completion(around: EditorContext): Extension {
  function listAt({ state, pos, explicit }: CompletionContext): CompletionResult | null {
    const catalog = catalogFor(around.session.snapshot, around.cell);
    const found = suggest(state.doc.toString(), pos, catalog, explicit);
    if (!found) return null;
    const options = found.options.map((each) => optionFor(each, catalog));
    if (found.isFinished && options[0]) unwanted.add(options[0]);
    return {
      from: found.start,
      to: found.end,
      options,
      filter: false,
      getMatch({ label }) {
        const start = foldName(label).indexOf(foldName(found.prefix));
        return found.prefix ? [start, start + found.prefix.length] : [];
      },
      update: (_list, _from, _to, context) => (catalog.functions.length > 0 ? listAt(context) : null),
    };
  }

  async function source(context: CompletionContext): Promise<CompletionResult | null> {
    const { doc, readOnly } = context.state;
    if (readOnly || doc.length > MAX_SQL_LENGTH) return null;
    const fixes = fixChoices(context);
    if (fixes) return fixes;
    const late = new AbortController();
    context.addEventListener("abort", () => late.abort(), { onDocChange: true });
    const learnt = learn(around.session.snapshot, doc.toString(), late.signal).catch(withoutHelp);
    await Promise.race([learnt, new Promise((resolve) => setTimeout(resolve, PATIENCE_MS))]);
    // A list that opened after the editor had lost the focus would never close.
    const list = (): CompletionResult | null =>
      context.aborted || context.view?.hasFocus === false ? null : listAt(context);
    return list() ?? learnt.then(list);
  }

  return [
    Prec.highest(
      keymap.of([
        { key: "Enter", run: dismissIfUnwanted },
        { key: "Tab", run: acceptCompletion },
      ]),
    ),
    autocompletion({ override: [source], maxRenderedOptions: 50 }),
  ];
}

function dismissIfUnwanted(view: EditorView): boolean {
  const selected = selectedCompletion(view.state);
  if (selected && unwanted.has(selected)) closeCompletion(view);
  return false;
}

function optionFor({ kind, name, insert, detail }: Suggestion, catalog: Catalog): Completion {
  const option = { type: kind, label: name, detail };
  if (kind !== "function") return { ...option, apply: insert };
  return {
    ...option,
    info() {
      const known = named(catalog.functions, name);
      return known ? describeFunction(known) : null;
    },
    apply(view, picked, from, to) {
      const hasBracket = view.state.sliceDoc(to, to + 1) === "(";
      const takesParameter = name === "getvariable" && !hasBracket;
      const text = hasBracket ? name : takesParameter ? `${name}('')` : insert;
      view.dispatch({
        ...insertCompletionText(view.state, text, from, to),
        selection: { anchor: from + name.length + (takesParameter ? 2 : 1) },
        annotations: pickedCompletion.of(picked),
      });
      if (takesParameter) startCompletion(view);
    },
  };
}

function describeFunction({ signatures, description }: KnownFunction): HTMLElement {
  const lines = signatures
    .slice(0, SIGNATURES_SHOWN)
    .map((signature) => popupElement("div", "cm-signature", signature));
  const more = signatures.length - lines.length;
  const note = [description, more > 0 && `(${more} more ${more > 1 ? "forms" : "form"})`].filter(Boolean).join(" ");
  return popupElement("div", "", ...lines, popupElement("div", "cm-note", note));
}
