import type { Snapshot } from "../../../core/snapshot.ts";
import type { Place, Sheet } from "../../../files/xlsx-writer/sheet.ts";
import { writeWorkbook } from "../../../files/xlsx-writer/write.ts";
import { counted } from "../../../model/wording.ts";
import type { WrittenFile } from "../../tables/save/outgoing.ts";
import { rowCountOf } from "../backing/backing.ts";
import { appendix, byline, cautions } from "./appendix.ts";
import type { ReportBasis } from "./basis.ts";
import { addBlocks, LABEL_WIDTH, runsOf } from "./xlsx-blocks.ts";
import { Book, gap, heading, line } from "../workbook/book.ts";
import { figuresGrid } from "../workbook/figures.ts";
import type { Page } from "../workbook/page.ts";
import { Prose } from "../workbook/prose.ts";
import { Support } from "../workbook/support.ts";
import { COLOURS, NOTE } from "../workbook/theme.ts";

/** One sheet to read, and then its long tables, its figures as numbers, any backing, and its sources and checks. */
export async function reportAsWorkbook(snapshot: Snapshot, basis: ReportBasis): Promise<WrittenFile> {
  const support = basis.backing?.proofs.length ? new Support(basis.backing) : undefined;
  const book = new Book(support);
  const report = book.page("Report");
  const figures = book.page("Figures", { isTable: true });
  const charts = book.page("Chart values");
  const sources = book.page("Sources and checks", { widths: [LABEL_WIDTH] });
  const prose = await Prose.read({ snapshot, book, report, charts }, basis.report.text, basis.resolved);
  const title = prose.title ?? basis.report.name;
  const evidence = appendix(basis);

  const made = byline(basis);
  report.add(line(basis.analysis.workspace.name, NOTE), heading(title, 1));
  if (made.kind === "paragraph") report.add(line(runsOf(made.line), NOTE));
  if (evidence.length > 0)
    report.add(line("How these figures were made →", { ...NOTE, colour: COLOURS.accent }, { to: "appendix" }));
  if (basis.backing && support) {
    const rows = counted(rowCountOf(basis.backing), "source row");
    report.add(
      line(
        `A figure in a table links to what gives it. This file holds ${rows} for that, on sheets that are left out of a print.`,
        NOTE,
      ),
    );
  }
  report.add(gap(12));
  addBlocks(book, report, cautions(basis), 2);
  await prose.add();

  if (prose.figures.size > 0) {
    const known = book.remarks.size;
    const grid = figuresGrid(book, snapshot.workspace, [...prose.figures.values()]);
    const notes = [...book.remarks].slice(known).map((remark) => line(remark, NOTE));
    figures.add(heading("The figures in the report's text", 2), { kind: "grid", grid }, gap(3), ...notes);
  }
  const ownTables = book.tables.length;
  addBlocks(book, sources, evidence, 1);

  const anchors = new Map<string, Place>();
  const footer = title.replace(/\s+/g, " ");
  async function sheetsOf(pages: Page[]): Promise<Sheet[]> {
    const sheets: Sheet[] = [];
    for (const page of pages) if (page.items.length > 0) sheets.push(await page.sheet(footer, anchors));
    return sheets;
  }
  const blob = await writeWorkbook([
    ...(await sheetsOf([report, ...book.tables.slice(0, ownTables), figures, charts])),
    ...(support?.sheets(footer, anchors, book.remarks) ?? []),
    ...(await sheetsOf([sources, ...book.tables.slice(ownTables)])),
  ]);
  return { blob, remarks: [...book.remarks] };
}
