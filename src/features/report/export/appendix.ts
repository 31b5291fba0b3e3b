import { isolate } from "../../../model/bidi.ts";
import { filesOf, isDerived, noticesOf } from "../../../model/kinds.ts";
import { groupNotices, isRoutine } from "../../../model/notices.ts";
import { writtenPart } from "../../../model/plan.ts";
import type { Notice } from "../../../model/recipe.ts";
import { storedWords } from "../../../model/report/stored-words.ts";
import { counted } from "../../../model/wording.ts";
import { getNode } from "../../../model/workspace.ts";
import { rowCountOf } from "../backing/backing.ts";
import { isOpen, lastAcceptance } from "../../cautions/caution.ts";
import { describeGrain, limitationsOf } from "../../plan/plan.ts";
import { linkTo, manualEntryCount, PLAN_ANCHOR, tally, type ReportBasis } from "./basis.ts";
import { facts, ifWritten, joined, list, paragraph, section, type Block, type Inline, type Inlines } from "./blocks.ts";
import { earlierRunBlocks } from "./earlier-runs.ts";
import { inputsLine, instant, parameterEntry, pinAndTime, stepEntry } from "./entries.ts";
import { manualBlocks } from "./manual-blocks.ts";
import { openingLines } from "./opening.ts";
import { shortAppendix } from "./short-appendix.ts";

function introduction(basis: ReportBasis): string {
  const also = basis.manual.some(({ giving }) => giving.size > 0) ? " and the manual entries behind them" : "";
  const backed = basis.backing ? ` Its backing adds ${counted(rowCountOf(basis.backing), "source row")}.` : "";
  const holds = `${basis.backing ? "Backing aside, this" : "This"} document holds only the rows that the report shows${also}`;
  return (
    "Each figure is worked out from the files listed here, in the steps listed here. " +
    `${holds}, and not the files themselves.${backed}`
  );
}

function limitationLines({ analysis, report, steps, examined }: ReportBasis): {
  stated: Inlines[];
  notices: Inlines[];
} {
  const stated = [
    ...writtenPart(analysis.workspace.plan).limitations.map((text) => [isolate(text)]),
    ...limitationsOf(analysis, report.id).map(({ text, origin }) => [linkTo(origin), `: ${isolate(text)}`]),
    ...examined.cautions
      .filter((caution) => !isOpen(analysis.workspace, caution))
      .map((caution) => [
        linkTo(getNode(analysis.workspace, caution.node)),
        `: ${caution.message} Accepted: ${isolate(lastAcceptance(analysis.workspace, caution)?.reason ?? "")}`,
      ]),
  ];
  const notices = steps.flatMap(({ node }) =>
    groupNotices(noticesOf(node)).map(({ notice, files }) => {
      const file = filesOf(node).length > 1 && files.length > 0 ? ` (${files.join(", ")})` : "";
      return [linkTo(node), `${file}: ${storedWords(withoutValues(notice), analysis.workspace.separators)}`];
    }),
  );
  return { stated, notices };
}

function planBlocks(basis: ReportBasis): Block[] {
  const { question, scope, definitions, assumptions } = writtenPart(basis.analysis.workspace.plan);
  const meanings = definitions.map(({ metric, meaning }): Inlines =>
    metric.trim() === "" ? [isolate(meaning)] : [{ kind: "strong", text: metric }, `: ${isolate(meaning)}`],
  );
  const rows = basis.steps.map(({ number, node, checks }): Inlines[] => [
    [String(number)],
    inputsLine(basis, node),
    [linkTo(node)],
    [node.grain ? describeGrain(node.grain) : { kind: "muted", text: "Not stated" }],
    [checks.length > 0 ? tally(checks) : { kind: "muted", text: "None" }],
  ]);
  const steps: Block = { kind: "table", heads: ["Step", "Made from", "Result", "Its rows", "Checks"], rows };
  return [
    ...facts(
      ["Question", ...ifWritten(question)],
      ["Scope", ...ifWritten(scope)],
      ["Definitions", ...meanings],
      ["Assumptions", ...assumptions.flatMap(ifWritten)],
    ),
    ...(rows.length > 0 ? [steps] : []),
  ];
}

/** The line under the title: when the report was made, and what stands behind it. */
export function byline(basis: ReportBasis): Block {
  const { past, exportedAt } = basis;
  const checks = basis.steps.flatMap((step) => step.checks);
  const { stated } = limitationLines(basis);
  const notices = basis.steps.flatMap(({ node }) => noticesOf(node)).filter((notice) => !isRoutine(notice));
  const known = [
    stated.length && counted(stated.length, "limitation"),
    notices.length && counted(notices.length, "import notice"),
  ];
  const pointer = (text: string, anchor: string): Inline[] =>
    text === "" || basis.appendix === "none"
      ? []
      : [{ kind: "link", text, anchor: basis.appendix === "full" ? anchor : "appendix" }];
  const spans: Inline[] = [
    ...(past ? [`Run ${past.id.slice(0, 8)} ${pinAndTime(past)}`] : []),
    `Exported ${instant(exportedAt.toISOString())}`,
    ...(checks.length > 0 ? [tally(checks, "check")] : []),
    ...(basis.appendix === "full" ? pointer(known.filter(Boolean).join(", "), "limitations") : []),
    ...pointer(manualEntryCount(basis), "manual-entries"),
  ];
  return paragraph(...joined(spans, " · "));
}

/** The box that opens the file, whatever its format and appendix. */
export function cautions(basis: ReportBasis): Block[] {
  const lines = openingLines(basis).map(({ line }) => line);
  if (basis.past) {
    const meaning = `: this is the report as it stood in the run ${pinAndTime(basis.past)}. No later change is in it.`;
    lines.unshift([{ kind: "strong", text: "A past run" }, meaning]);
  }
  // Only the full appendix has the places that the links lead to.
  const unlinked = (span: Inline): Inline =>
    typeof span !== "string" && span.kind === "link" ? isolate(span.text) : span;
  const blocks = list(basis.appendix === "full" ? lines : lines.map((line) => line.map(unlinked)));
  return blocks.length > 0 ? [{ kind: "section", role: "caution", title: "Read this first", blocks }] : [];
}

/** As long as was asked for. Without `svg`, the lineage is left to the Plan's table. */
export function appendix(basis: ReportBasis, svg?: string): Block[] {
  if (basis.appendix === "none") return [];
  const blocks = basis.appendix === "short" ? shortAppendix(basis) : fullAppendix(basis, svg);
  return section("Appendix: how these figures were made", blocks, "appendix");
}

function fullAppendix(basis: ReportBasis, svg?: string): Block[] {
  const { stated, notices } = limitationLines(basis);
  const entriesOf = (areDerived: boolean): Block[] =>
    basis.steps.filter(({ node }) => isDerived(node) === areDerived).map((step) => stepEntry(basis, step));
  return [
    paragraph({ kind: "muted", text: introduction(basis) }),
    ...section("Plan", planBlocks(basis), PLAN_ANCHOR),
    ...section(
      "Limitations",
      [...list(stated), ...section("Noted when the files were read", list(notices))],
      "limitations",
    ),
    ...section(
      "Manual entries",
      basis.manual.flatMap((entries) => manualBlocks(entries, basis.backing?.without)),
      "manual-entries",
    ),
    ...section("From the files to the report", svg === undefined ? [] : [{ kind: "picture", svg }]),
    ...section("Sources", entriesOf(false)),
    ...section("Parameters", basis.parameters.map(parameterEntry)),
    ...section("Calculations", entriesOf(true)),
    ...basis.earlier.flatMap(earlierRunBlocks),
  ];
}

/**
 * An import notice without the values of the file that it quotes, since the report does not show them.
 * A quoted value can hold quotes itself, so each pattern takes all from the first quote to the last.
 */
export function withoutValues({ code, message, column, row }: Notice): string {
  if (code === "total-differs") {
    return `The total of ${column} in row ${row} differs from the sum of the rows that were loaded.`;
  }
  if (code === "mixed-currencies") return `${column} stays text, since it mixes currencies, which cannot be added up.`;

  const lead = column !== undefined && message.startsWith(column) ? column : "";
  const rest = message
    .slice(lead.length)
    .replace(/ \(".*"\)/s, "")
    .replace(/first ".*" in row/s, "first in row")
    .replace(/".*"/s, "a value");
  return lead + rest;
}
