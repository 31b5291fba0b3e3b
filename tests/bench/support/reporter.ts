import { execFileSync } from "node:child_process";
import os from "node:os";
import type { Reporter, TestCase, TestResult } from "@playwright/test/reporter";
import { findChromium } from "../../support/chromium.ts";
import { COLUMNS, FIGURE, figureRow } from "./figures.ts";
import { SCALE } from "./rounds.ts";

function machine() {
  const cpus = os.cpus();
  const browser = execFileSync(findChromium()!, ["--version"], { encoding: "utf8", stdio: "pipe" }).trim();
  return `${cpus.length} cores of ${cpus[0].model}, ${Math.round(os.totalmem() / 2 ** 30)} GiB, ${browser}`;
}

/** Ends a run with every figure in one Markdown table. */
export default class FiguresReporter implements Reporter {
  readonly #rows: string[][] = [];

  onTestEnd(_test: TestCase, { annotations }: TestResult) {
    const figures = annotations.filter(({ type }) => type === FIGURE);
    this.#rows.push(...figures.map(({ description }) => figureRow(JSON.parse(description!))));
  }

  onEnd() {
    const lines = [COLUMNS, COLUMNS.map(() => "---"), ...this.#rows].map((cells) => `| ${cells.join(" | ")} |`);
    console.log(`\n${lines.join("\n")}\n\n${machine()}${SCALE === 1 ? "" : `, at ${SCALE} times the rows`}`);
  }
}
