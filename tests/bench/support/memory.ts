import { execFileSync } from "node:child_process";
import fs from "node:fs";
import type { Profile } from "../../support/browser.ts";

const SAMPLE_MS = 25;
const HAS_PROC = fs.existsSync("/proc/self/status");

function residentKb(pid: number) {
  try {
    if (!HAS_PROC) return Number(execFileSync("ps", ["-o", "rss=", "-p", String(pid)], { encoding: "utf8" }));
    const status = fs.readFileSync(`/proc/${pid}/status`, "utf8");
    // Mapped files are left out: they are the browser's own code, and the system's to reclaim.
    return [...status.matchAll(/^Rss(?:Anon|Shmem):\s+(\d+)/gm)].reduce((sum, [, kb]) => sum + Number(kb), 0);
  } catch {
    // The process has ended.
    return 0;
  }
}

/** Gives a function that reads the resident MB of all of a browser's processes, workers and Blobs included. */
export async function memoryGauge(profile: Profile) {
  const session = await profile.context.browser()!.newBrowserCDPSession();
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  await session.detach();
  return () => processInfo.reduce((sum, { id }) => sum + residentKb(id), 0) / 1024;
}

/**
 * How far the browser's memory rose during `work`. A WebAssembly heap never shrinks, so measure in a browser that has
 * not done such work before.
 */
export async function peakMemory<T>(profile: Profile, work: () => Promise<T>) {
  const gauge = await memoryGauge(profile);
  const before = gauge();
  let peak = before;
  const timer = setInterval(() => (peak = Math.max(peak, gauge())), SAMPLE_MS);
  try {
    const value = await work();
    return { value, mb: Math.max(peak, gauge()) - before };
  } finally {
    clearInterval(timer);
  }
}
