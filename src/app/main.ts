import { messageOf, Refusal } from "../model/refusal.ts";
import { showRecovery } from "./recovery/page.ts";
import type { Whence } from "./scripting/api.ts";
import { Updater } from "./update/updater.ts";
import "../ui/base/theme/base.css";

declare global {
  interface Window {
    whence: Whence;
  }
}

const target = document.getElementById("app") ?? document.body;
const updater = new Updater();
if (import.meta.env.PROD) updater.start().catch(() => undefined);

/** The app is a chunk of its own, so that the recovery page and updates outlive any fault in it. */
async function load(): Promise<Whence> {
  if (new URLSearchParams(location.search).has("recover")) {
    throw new Refusal("recovery", "This is the recovery page, where no workspace is open.");
  }
  // public/check-address.js says so on the page.
  if (!isSecureContext || location.protocol === "file:") {
    throw new Refusal("insecure", "Whence needs an https address, or one on localhost, to store and hash files.");
  }
  wakeStorage().catch(() => undefined);
  const { start } = await import("./start.ts").catch((error: unknown) => {
    throw new Refusal(
      "not-loaded",
      `Whence could not load (${messageOf(error)}). Check the connection, and try again.`,
    );
  });
  return start(target, updater, (trouble) => void showRecovery(target, updater, trouble));
}

/** A browser that has just started opens its storage on first use, which can go on while the app loads. */
async function wakeStorage(): Promise<void> {
  await indexedDB.databases();
}

/** Takes the calls that a script makes while the app loads, and passes them on in order. */
function standIn(loading: Promise<Whence>): Whence {
  const ready = loading.then((whence) => whence.ready);
  // Whoever awaits `ready` hears of a failure. Everyone else sees it on the page.
  ready.catch(() => undefined);
  return new Proxy({ ready } as Whence, {
    get(known, name) {
      if (name in known || typeof name === "symbol" || name === "then") return Reflect.get(known, name) as unknown;
      return (...args: unknown[]) => loading.then((whence) => Reflect.apply(Reflect.get(whence, name), whence, args));
    },
  });
}

const loading = load();
window.whence = standIn(loading);
loading.then(
  (whence) => (window.whence = whence),
  (error: unknown) => {
    const wasAskedFor = error instanceof Refusal && error.code === "recovery";
    return showRecovery(target, updater, { cause: wasAskedFor ? undefined : messageOf(error) });
  },
);
