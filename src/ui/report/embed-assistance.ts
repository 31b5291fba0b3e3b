import {
  autocompletion,
  closeBrackets,
  closeBracketsKeymap,
  type CompletionContext,
  type CompletionResult,
} from "@codemirror/autocomplete";
import { nextDiagnostic, previousDiagnostic } from "@codemirror/lint";
import { EditorState, Prec, StateField, type Extension } from "@codemirror/state";
import { Decoration, EditorView, keymap } from "@codemirror/view";
import type { Session } from "../../core/session/session.ts";
import { parseReport, type ParsedEmbed } from "../../model/report/syntax.ts";
import { suggestionsAfter } from "./suggestions.ts";

const MARK = Decoration.mark({ class: "cm-embed" });

const parts = StateField.define<readonly ParsedEmbed[]>({
  create: (state) => parseReport(state.doc.toString()),
  update: (last, { docChanged, newDoc }) => (docChanged ? parseReport(newDoc.toString()) : last),
  provide: (field) =>
    EditorView.decorations.from(field, (all) =>
      Decoration.set(all.map(({ span }) => MARK.range(span.start, span.end))),
    ),
});

export function partsIn(state: EditorState): readonly ParsedEmbed[] {
  return state.field(parts);
}

/** The embed that the cursor is in, or touches. */
export function partAtCursor(state: EditorState): ParsedEmbed | undefined {
  const { from, to } = state.selection.main;
  return state.field(parts).find(({ span }) => span.start <= from && to <= span.end);
}

function complete(session: Session, { state, pos }: CompletionContext): CompletionResult | null {
  const part = state.field(parts).find(({ span, source }) => {
    return span.start + 2 <= pos && pos <= span.end - (source.endsWith("}}") ? 2 : 0);
  });
  if (!part) return null;
  const { length, options } = suggestionsAfter(session.analysis, state.sliceDoc(part.span.start + 2, pos));
  return { from: pos - length, options };
}

/** Highlights embeds, closes their braces and completes the names in them. */
export function embedAssistance(session: Session): Extension {
  return [
    parts,
    closeBrackets(),
    EditorState.languageData.of(() => [{ closeBrackets: { brackets: ["{"], before: "}.,;:!?)*_|" } }]),
    autocompletion({
      override: [(context) => complete(session, context)],
      activateOnCompletion: ({ apply }) => typeof apply === "string" && /[. ]$/.test(apply),
    }),
    Prec.high(keymap.of([...closeBracketsKeymap, { key: "F8", run: nextDiagnostic, shift: previousDiagnostic }])),
  ];
}
