import { expect, test } from "vitest";
import { isolate, isolateRuns } from "../../../src/model/bidi.ts";

const visible = (text: string) => text.replaceAll("\u2068", "<").replaceAll("\u2069", ">");

test.each([
  ["Müller 東京: -1,290.75", "Müller 東京: -1,290.75"],
  ["שלום עולם: -1,290.75", "<שלום עולם>: -1,290.75"],
  ["for مصر, قطر (+12)", "for <مصر>, <قطر> (+12)"],
  ["סניף_5_צפון -3", "<סניף_5_צפון> -3"],
  ["מס -3 מס", "<מס> -3 <מס>"],
  ["מס 1.50 מס", "<מס> 1.50 <מס>"],
  ["a\u202e 12 34", "a 12 34"],
  [`${isolate("שלום, Ltd")} 12`, "<שלום, Ltd> 12"],
])("in a sentence, %j becomes %j, and then stays so", (sentence, isolated) => {
  expect(visible(isolateRuns(sentence))).toBe(isolated);
  expect(visible(isolateRuns(isolateRuns(sentence)))).toBe(isolated);
});

test("a value cannot leave its isolate, and only gets one where it needs it", () => {
  expect(visible(isolate("א\u2069\u202eב\nג"))).toBe("<אב>\n<ג>");
  expect([isolate("-12"), isolate("-12", true)].map(visible)).toEqual(["-12", "<-12>"]);
});
