import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { coldTest } from "./browser.ts";

/** A copy of the build that a test may change, as a new release or a broken upload would. */
export class Build {
  readonly folder = fs.mkdtempSync(path.join(os.tmpdir(), "whence-build-"));

  constructor(original: string) {
    fs.cpSync(original, this.folder, { recursive: true });
  }

  /** The path, from the top of the build, of the one asset whose name matches. */
  asset(name: RegExp) {
    const found = fs.readdirSync(path.join(this.folder, "assets")).filter((file) => name.test(file));
    if (found.length !== 1) throw new Error(`${name} matches ${found.length} assets.`);
    return `assets/${found[0]}`;
  }

  change(file: string, edit: (text: string) => string) {
    const location = path.join(this.folder, file);
    fs.writeFileSync(location, edit(fs.readFileSync(location, "utf8")));
  }

  /** Gives the function that puts the file back. */
  withhold(file: string) {
    const location = path.join(this.folder, file);
    fs.renameSync(location, `${location}.withheld`);
    return () => fs.renameSync(`${location}.withheld`, location);
  }
}

/** The host serves `build` from the moment that `publish` returns it. */
export const buildTest = coldTest.extend<{ publish: () => Build }>({
  publish: async ({ host }, use) => {
    const builds: Build[] = [];
    await use(() => {
      const build = new Build(host.folder);
      builds.push(build);
      host.folder = build.folder;
      return build;
    });
    for (const { folder } of builds) fs.rmSync(folder, { recursive: true });
  },
});
