import fs from "node:fs";
import path from "node:path";
import type { Plugin } from "vite";
import { chooseLicence } from "./licences.ts";
import { PREBUILT, SERVICE_WORKER_PACKAGES } from "./prebuilt.ts";

// Static hosts name no character set for a text file.
const BYTE_ORDER_MARK = "\uFEFF";

/**
 * `collect` goes into the app's build and each worker's, and `write` after it into the app's.
 * Vite's own `build.license` looks only at the app's chunks, so it misses workers, fonts and the wasm.
 */
export function thirdPartyNotices(): { collect(): Plugin; write(): Plugin } {
  const folders = new Set<string>();
  function note(files: string[]): void {
    for (const file of files) {
      const folder = packageFolderOf(file.replace("\0", ""));
      if (folder) folders.add(path.resolve(folder));
    }
  }
  return {
    collect: () => ({
      name: "whence:collect-packages",
      generateBundle(_, bundle) {
        for (const output of Object.values(bundle)) {
          note(output.type === "chunk" ? output.moduleIds : output.originalFileNames);
        }
      },
    }),
    write: () => ({
      name: "whence:write-notices",
      generateBundle() {
        note(SERVICE_WORKER_PACKAGES.map((name) => `node_modules/${name}`));
        const source = BYTE_ORDER_MARK + noticesOf(folders);
        this.emitFile({ type: "asset", fileName: "third-party-notices.txt", source });
      },
    }),
  };
}

const LEGAL_FILE = /^((un)?licen[cs]e|copying|notice)(?!.*\.[cm]?[jt]s$)/i;
const MIT_GRANT = "Permission is hereby granted, free of charge";
const RULE = "=".repeat(80);

const PREFACE = `Third-party notices

Whence is under the MIT licence, and includes the works below, unchanged save for bundling. The source of each is in
the npm package of that name and version. Where a work offers a choice of licences, the one named is the one taken.
The standard text of a licence is at https://spdx.org/licenses/ under its name.`;

/** The folder of the installed package that a bundled file belongs to, if any. */
export function packageFolderOf(file: string): string | undefined {
  return /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file.replaceAll("\\", "/"))?.[0];
}

function partsOf(name: string, version: string): string[] {
  const prebuilt = PREBUILT[name];
  if (!prebuilt) return [];
  if (prebuilt.version && prebuilt.version !== version) {
    throw new Error(`Check what ${name} ${version} contains, and update its entry in src/app/notices/prebuilt.ts.`);
  }
  const lines = prebuilt.parts.map(
    ([part, licence, holder]) => `- ${part} (${chooseLicence(part, licence)}), copyright ${holder}`,
  );
  return [...(prebuilt.source ? [`Source: ${prebuilt.source}`] : []), `It contains:\n${lines.join("\n")}`];
}

function noticeOf(folder: string): string {
  const read = (file: string): string => fs.readFileSync(path.join(folder, file), "utf8").trim();
  const { name, version, license }: { name: string; version: string; license?: string } = JSON.parse(
    read("package.json"),
  );
  const texts = fs
    .readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && LEGAL_FILE.test(entry.name))
    .map((entry) => read(entry.name));
  // A few packages state their licence in its file alone.
  const isMit = texts.length > 0 && texts.every((text) => text.includes(MIT_GRANT));
  const licence = chooseLicence(name, license ?? (isMit ? "MIT" : undefined));
  return [`${name} ${version} (${licence})`, ...partsOf(name, version), ...texts].join("\n\n");
}

/** Throws if any of the packages may not be shipped. */
export function noticesOf(packageFolders: Iterable<string>): string {
  const notices = new Set([...packageFolders].map(noticeOf));
  return `${[PREFACE, ...[...notices].sort()].join(`\n\n${RULE}\n\n`)}\n`;
}
