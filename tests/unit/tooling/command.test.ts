import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { expect, test } from "vitest";
import { HELP, readOptions } from "../../../src/app/server/options.js";

const { bin, version } = JSON.parse(fs.readFileSync("package.json", "utf8"));

function whence(...args: string[]) {
  return spawnSync(process.execPath, [path.resolve(bin.whence), ...args], { cwd: os.tmpdir(), encoding: "utf8" });
}

test("the port is 4817 unless another is given", () => {
  expect([[], ["--port", "5000"], ["--port=65535"]].map((args) => readOptions(args).port)).toEqual([4817, 5000, 65535]);
});

test("the command prints its version and its help, from any folder", () => {
  expect(whence("--version")).toMatchObject({ status: 0, stdout: `${version}\n` });
  expect(whence("--help")).toMatchObject({ status: 0, stdout: expect.stringContaining("--port NUMBER") });
});

test("the manual, the help and the command have the same flags", () => {
  const flagsIn = (text: string) => [...new Set(text.match(/--\w+/g))].sort();
  const rows = fs.readFileSync("docs/installing.md", "utf8").match(/^\| `--[^|]*/gm)!;
  const taken = Object.keys(readOptions([])).map((name) => `--${name}`);
  for (const text of [rows.join(), HELP, taken.join()])
    expect(flagsIn(text)).toEqual(["--help", "--port", "--version"]);
  expect(readOptions(["-h"]).help).toBe(true);
});

test.each(["0", "65536", "80.5", "1e3", "0x50", "", "http"])("%j is no port", (port) => {
  expect(() => readOptions([`--port=${port}`])).toThrow(`from 1 to 65535, not "${port}"`);
});

test.each(["--port", "--port=http", "--prot", "orders.xlsx"])("%s is named, with the usage and status 2", (word) => {
  const { status, stdout, stderr } = whence(word);
  expect({ status, stdout }).toEqual({ status: 2, stdout: "" });
  expect(stderr.split("\n")[0]).toContain(word.split("=")[0]);
  expect(stderr).toContain("Usage: whence");
});
