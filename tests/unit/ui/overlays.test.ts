// @vitest-environment jsdom
import { afterEach, expect, test } from "vitest";
import { overlays } from "../../../src/ui/base/overlays.svelte.ts";

const CHOICE = { title: "Which?", description: "", action: "Take", choices: [] };
const at = (row: number) => ({ node: "n", row, column: 0 });

function button(parent: Element = document.body): HTMLElement {
  return parent.appendChild(document.createElement("button"));
}

function buttonInInquiry(): HTMLElement {
  const sheet = document.body.appendChild(document.createElement("aside"));
  sheet.dataset.inquiry = "";
  return button(sheet);
}

afterEach(() => (["rows", "present", "workspace", "app"] as const).forEach((scope) => overlays.closeAll(scope)));

test("questions wait their turn, and are cancelled with their workspace", async () => {
  const asked = [overlays.ask("choice", CHOICE), overlays.ask("choice", { ...CHOICE, title: "And then?" })];
  expect(overlays.shownIn("workspace")).toMatchObject([{ request: { title: "Which?" } }]);
  overlays.close("question");
  expect(overlays.shownIn("workspace")).toMatchObject([{ request: { title: "And then?" } }]);
  overlays.closeAll("workspace");
  const cancelled = { status: "rejected", reason: { code: "cancelled" } };
  expect(await Promise.allSettled(asked)).toMatchObject([cancelled, cancelled]);
});

test("a source waits for the import screen only once", () => {
  for (const source of ["a", "b", "a", "b"]) overlays.open("import", { source });
  overlays.close("import");
  expect(overlays.shown("import")?.request).toEqual({ source: "b" });
  overlays.close("import");
  expect(overlays.shown("import")).toBeUndefined();
});

test("an inquiry asked from another goes back to it, and the focus returns to where the first was asked", () => {
  const first = button();
  overlays.open("trace", at(1), first);
  overlays.open("explain", at(2), buttonInInquiry());
  overlays.goBack();
  expect(overlays.shownIn("rows")).toMatchObject([{ kind: "trace", request: at(1) }]);
  overlays.open("explain", at(3), buttonInInquiry());
  overlays.close("inquiry");
  expect(overlays.shownIn("rows")).toEqual([]);
  expect(document.activeElement).toBe(first);
});

test("an inquiry cannot be gone back to once a table has changed", () => {
  overlays.open("trace", at(1), button());
  overlays.open("trace", at(2), buttonInInquiry());
  overlays.outdateInquiries();
  expect(overlays.previousInquiry).toBeUndefined();
  overlays.open("trace", at(3), buttonInInquiry());
  expect(overlays.previousInquiry).toBeUndefined();
  overlays.open("trace", at(4), buttonInInquiry());
  expect(overlays.previousInquiry?.request).toEqual(at(3));
});

test("an inquiry opens over the checks, and the checks take an inquiry's place", () => {
  overlays.open("checks", { node: "n" });
  overlays.open("trace", at(1));
  expect(overlays.shown("checks")).toBeDefined();
  overlays.open("checks", { node: "m" });
  expect(overlays.shownIn("present")).toMatchObject([{ request: { node: "m" } }]);
  expect(overlays.shown("inquiry")).toBeUndefined();
});
