import { expect, test } from "vitest";
import { timelineOf } from "../../../src/model/period.ts";

const FISCAL = "Apr May Jun Jul Aug Sep Oct Nov Dec Jan Feb Mar".split(" ");

test.each([
  [FISCAL.slice(0, 4)],
  [FISCAL.slice(0, 11)],
  [["Oct", "Nov", "Jan"]],
  [["Oktober", "November", "Dezember", "Januar"]],
  [FISCAL.map((month, at) => `${month}-${at < 9 ? 25 : 26}`)],
  [FISCAL.map((month, at) => `${month} ${at < 9 ? 2025 : 2026}`)],
  [["FY25 Feb", "FY25 Mar", "FY26 Apr", "FY26 May"]],
  [FISCAL.slice(0, 10).map((month) => `FY26 ${month}`)],
  [["Nov 30", "Dec 31", "Jan 31", "Feb 28"]],
  [["Jun 25", "Sep 25", "Dec 25", "Mar 26", "Jun 26"]],
  [["Sep 30", "Dec 31", "Mar 31"]],
  [["Q4", "Q1"]],
  [["Q1", "Q2", "Q3", "Q4"]],
  [["W51", "W52", "W01"]],
  [["P1", "P2", "P10", "P12"]],
  [["2024", "2025", "2026"]],
])("%j is the order of time, however the columns stand", (periods) => {
  for (const names of [periods.toSorted(), periods.toReversed()])
    expect(timelineOf(names)).toEqual({ periods, isRound: false });
});

test("twelve months by their letters may start anywhere, and in any other order start with the first", () => {
  expect(timelineOf(FISCAL.toSorted()).isRound).toBe(true);
  expect(timelineOf(FISCAL)).toEqual({ periods: FISCAL, isRound: false });
});
