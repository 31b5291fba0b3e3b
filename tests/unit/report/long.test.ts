import fc from "fast-check";
import { JSDOM } from "jsdom";
import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";
import { createWhence } from "../../../src/app/scripting/whence.ts";
import { runStale } from "../../../src/core/run/source-run.ts";
import { addReport, appendToReport } from "../../../src/features/report/embeds/reports.ts";
import { resolveReport } from "../../../src/features/report/embeds/resolve.ts";
import { renderSections } from "../../../src/features/report/render/render.ts";
import { SectionParser } from "../../../src/features/report/render/sections.ts";
import { LONGEST_REPORT } from "../../../src/model/report/limit.ts";
import { asKind, getByName } from "../../../src/model/workspace.ts";
import { setCells } from "../../support/cells.ts";
import { openManager, openSession, reopen } from "../../support/session.ts";

test("a text that is parsed in sections reads as it does whole", async () => {
  const filler = "word ".repeat(3300);
  const starts = ["", "# ", "- ", "  - ", "1. ", "> ", "    ", "| a | ", "[late] "];
  const line = fc.oneof(
    fc.tuple(fc.constantFrom(...starts), fc.constantFrom("*a*", "\0", filler)).map((parts) => parts.join("")),
    fc.constantFrom("", "", "```", "===", "|-|-|", "[late]: https://example.org"),
  );
  let mostSections = 0;
  const readsTheSame = fc.asyncProperty(
    fc.array(line, { maxLength: 16, size: "max" }),
    fc.constantFrom("\n", "\r\n"),
    async (lines, ending) => {
      const [text, parser] = [lines.join(ending), new SectionParser({})];
      const sections = await parser.sectionsOf(text);
      const { renderer, options } = parser.markdown;
      let html = "";
      for (const section of sections) html += renderer.render(await parser.readWords(section), options, {});
      expect(html).toBe(new MarkdownIt().render(text));
      mostSections = Math.max(mostSections, sections.length);
    },
  );
  await fc.assert(readsTheSame, { seed: 7, numRuns: 300 });
  expect(mostSections).toBeGreaterThan(2);
});

test("each embed of a long report shows in its own place, and one that Markdown drops is an error there", async () => {
  const session = await openSession();
  setCells(session, { numbers: "SELECT i, i * 2 AS twice FROM range(40) t(i)" });
  await runStale(session);
  const rows = [...Array(40).keys()];
  const chapter = (i: number) => `${"word ".repeat(300)}\n\n| a |\n| - |\n| {{ numbers.twice where i = ${i} }} |`;
  const text = `${rows.map(chapter).join("\n\n")} {{ numbers.i where i = 0 }} |`;
  const resolved = await resolveReport(session.snapshot, text);
  const sections = await renderSections(text, resolved, {});
  expect(sections.length).toBeGreaterThan(2);
  const { document } = new JSDOM(sections.join("")).window;
  const figures = [...document.querySelectorAll("td .report-figure")].map((figure) => figure.textContent);
  expect(figures).toEqual(rows.map((i) => String(2 * i)));
  expect(resolved.errors.map(({ source }) => source)).toEqual(["{{ numbers.i where i = 0 }}"]);
  expect([...document.querySelectorAll("td")].at(-1)?.querySelector(".report-error")).not.toBeNull();
});

test("a report cannot grow past its limit, and one that is stored longer opens whole and can be shortened", async () => {
  const manager = await openManager();
  const whence = createWhence(Promise.resolve(manager));
  const lengthIn = (session = manager.session, name = "old") =>
    asKind(getByName(session.workspace, name), "report").text.length;
  const tooLong = { code: "too-large", message: expect.stringContaining("holds 1,000,000 characters") };

  await expect(whence.setReport("full", "x".repeat(LONGEST_REPORT + 1))).rejects.toMatchObject(tooLong);
  await whence.setReport("full", "x".repeat(LONGEST_REPORT));
  const { id } = getByName(manager.session.workspace, "full");
  expect(() => appendToReport(manager.session, id, { kind: "parameter", node: "p" })).toThrow("was not made");
  expect(lengthIn(manager.session, "full")).toBe(LONGEST_REPORT);

  addReport(manager.session, { name: "old", text: "x".repeat(LONGEST_REPORT + 10) });
  await expect(whence.setReport("old", "x".repeat(LONGEST_REPORT + 11))).rejects.toMatchObject(tooLong);
  await whence.setReport("old", "x".repeat(LONGEST_REPORT + 5));
  expect(lengthIn(await reopen(manager.session))).toBe(LONGEST_REPORT + 5);
});
