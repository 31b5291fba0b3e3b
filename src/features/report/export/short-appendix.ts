import { isolate } from "../../../model/bidi.ts";
import { isDerived, noticesOf, tableOf } from "../../../model/kinds.ts";
import { isRoutine } from "../../../model/notices.ts";
import { parameterWords } from "../../../model/parameter.ts";
import { writtenPart } from "../../../model/plan.ts";
import { counted, listed } from "../../../model/wording.ts";
import type { Cell, Source } from "../../../model/workspace.ts";
import { isOpen } from "../../cautions/caution.ts";
import { manualEntryCount, tally, type ReportBasis } from "./basis.ts";
import { facts, ifWritten, list, paragraph, section, type Block, type Inline, type Inlines } from "./blocks.ts";
import { instant } from "./entries.ts";

// With these, and the lengths that texts are cut to, the most that it can hold fits a page of A4 or Letter.
const MOST = { sources: 6, cells: 5, parameters: 4 };
const LONGEST = { name: 36, sentence: 100, plan: 170 };
const NAME_ENDING = 14;

function cut(text: string, length: number): string {
  const letters = Array.from(text.trim().replace(/\s+/g, " "));
  return letters.length > length ? `${letters.slice(0, length - 1).join("")}…` : letters.join("");
}

/** Names that are alike mostly differ at the end, by a month or a number. */
function cutName(name: string): string {
  const letters = Array.from(name);
  if (letters.length <= LONGEST.name) return name;
  return cut(name, LONGEST.name - NAME_ENDING) + letters.slice(-NAME_ENDING).join("");
}

const named = (name: string): Inline => ({ kind: "strong", text: cutName(name) });

/** The first few, and a line that counts the rest. */
function some<Item>(items: Item[], most: number, line: (item: Item) => Inlines, noun: string): Inlines[] {
  const rest: Inlines = [{ kind: "muted", text: `${counted(items.length - most, `more ${noun}`)}, not listed` }];
  return [...items.slice(0, most).map(line), ...(items.length > most ? [rest] : [])];
}

function sourceLine({ analysis }: ReportBasis, source: Source): Inlines {
  const rows = counted(tableOf(source, analysis.outcomes)?.rowCount ?? 0, "row");
  const [last, ...others] = source.files.toSorted((a, b) => b.importedAt.localeCompare(a.importedAt));
  if (source.typed || !last) return [named(source.name), `: ${rows}, typed in`];
  const more = others.length > 0 ? ` and ${counted(others.length, "more file")}, last` : ",";
  const file = isolate(cutName(last.name));
  return [named(source.name), `: ${rows} from ${file}${more} imported ${cut(instant(last.importedAt), LONGEST.name)}`];
}

function cellLine({ name, description }: Cell): Inlines {
  return [named(name), ...ifWritten(cut(description, LONGEST.sentence)).flatMap((line) => [": ", ...line])];
}

function leftOut(basis: ReportBasis): string {
  const { analysis, steps, examined, earlier } = basis;
  const { definitions, assumptions } = writtenPart(analysis.workspace.plan);
  const notices = steps.flatMap(({ node }) => noticesOf(node)).filter((notice) => !isRoutine(notice));
  const accepted = examined.cautions.filter((caution) => !isOpen(analysis.workspace, caution));
  const count = ({ length }: readonly unknown[], noun: string): string => (length > 0 ? counted(length, noun) : "");
  const parts = [
    "the calculation of each step",
    "the details of each file and check",
    count(definitions, "definition"),
    count(assumptions, "assumption"),
    manualEntryCount(basis),
    count(notices, "import notice"),
    count(accepted, "accepted caution"),
    earlier.length > 0 ? `the files and steps of ${count(earlier, "earlier run")}` : "",
  ];
  return `Left out here: ${listed(parts.filter(Boolean))}. The full appendix has them.`;
}

/** One printed page, however large the workspace, with no SQL. */
export function shortAppendix(basis: ReportBasis): Block[] {
  const { analysis, report, steps, parameters } = basis;
  const { question, scope } = writtenPart(analysis.workspace.plan);
  const nodes = steps.map(({ node }) => node);
  const sources = nodes.filter((node) => !isDerived(node));
  const cells = nodes.filter((node) => isDerived(node));
  const checks = steps.flatMap((step) => step.checks);
  // Where not all fit, those whose figures the report shows come first.
  const isShown = ({ id }: Cell): number => Number(analysis.graph.inputs.get(report.id)?.includes(id) ?? false);
  const ordered = cells.length <= MOST.cells ? cells : cells.toSorted((a, b) => isShown(b) - isShown(a));
  const values = some(
    parameters,
    MOST.parameters,
    ({ name, value }) => [named(name), `: ${isolate(cut(parameterWords(value), LONGEST.name))}`],
    "parameter",
  );
  const extent = `${counted(sources.length, "source")} in ${counted(cells.length, "step")}`;
  return [
    paragraph({ kind: "muted", text: `The figures are worked out from ${extent}.` }),
    ...facts(
      ["Question", ...ifWritten(cut(question, LONGEST.plan))],
      ["Scope", ...ifWritten(cut(scope, LONGEST.plan))],
      ["Checks", [checks.length > 0 ? tally(checks) : { kind: "muted", text: "None" }]],
      ["Parameters", ...values],
    ),
    ...section("Sources", list(some(sources, MOST.sources, (source) => sourceLine(basis, source), "source"))),
    ...section("Steps", list(some(ordered, MOST.cells, cellLine, "step"))),
    paragraph({ kind: "muted", text: leftOut(basis) }),
  ];
}
