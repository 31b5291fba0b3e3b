import { Store } from "../../core/store.ts";
import type { UpdateState } from "../../ui/update/state.ts";
import { Tabs, type Prepare } from "./tabs.ts";

const CHECK_MS = 60 * 60 * 1000;
const RETRY_MS = 1000;
const STALLED_ROUNDS = 12;

const pause = (): Promise<void> => new Promise((resolve) => setTimeout(resolve, RETRY_MS));

/** Installs the service worker, and lets a new version take over only with consent and once every tab has saved. */
export class Updater {
  readonly state = new Store<UpdateState>({ step: "none", obstacles: [] });
  /** Until a workspace is open, this tab has nothing to lose. */
  prepare: Prepare = async () => undefined;
  #tabs: Tabs | undefined;
  #registration: ServiceWorkerRegistration | undefined;

  /** Rejects where the browser allows no service worker. The app then works, but only online. */
  async start(): Promise<void> {
    const { serviceWorker } = navigator;
    this.#tabs = new Tabs(() => this.prepare());
    let hasVersion = serviceWorker.controller !== null;
    serviceWorker.addEventListener("controllerchange", () => {
      // The first version also takes over a page, and that one is its own.
      if (hasVersion) void this.#reload();
      hasVersion = true;
    });

    const registration = (this.#registration = await serviceWorker.register("sw.js"));
    // A forced reload leaves the page without a controller, though a version is installed.
    hasVersion ||= registration.active?.state === "activated";
    const offer = (): void => {
      const isWaiting = registration.waiting && registration.active;
      if (isWaiting && this.state.value.step === "none") this.state.update({ step: "offered" });
    };
    const follow = (): void => registration.installing?.addEventListener("statechange", offer);
    const check = (): void => void registration.update().then(offer, offer);
    registration.addEventListener("updatefound", follow);
    follow();
    offer();
    setInterval(check, CHECK_MS);
    addEventListener("online", check);
  }

  async accept(): Promise<void> {
    if (this.state.value.step !== "offered" || !this.#tabs) return;
    this.state.update({ step: "accepted" });
    const isWanted = (): boolean => this.state.value.step === "accepted";
    let clearRounds = 0;
    while (isWanted()) {
      const obstacles = await this.#tabs.prepareAll();
      if (!isWanted()) return;
      this.state.update({ obstacles });
      clearRounds = obstacles.length === 0 ? clearRounds + 1 : 0;
      // A request that meets the swap can make Chromium put it off for minutes. So the tabs get a moment to fall quiet,
      // and a swap that has stalled all the same is set going by a reload.
      if (clearRounds > 1) this.#registration?.waiting?.postMessage({ type: "SKIP_WAITING" });
      if (clearRounds > STALLED_ROUNDS) return location.reload();
      await pause();
    }
  }

  /** The offer returns with the next check. */
  postpone(): void {
    this.state.update({ step: "none", obstacles: [] });
  }

  /** The old version's files are gone by now. Only what was begun in the last moment holds this up. */
  async #reload(): Promise<void> {
    this.state.update({ step: "installed", obstacles: [] });
    for (let obstacle = await this.prepare(); obstacle; obstacle = await this.prepare()) {
      this.state.update({ obstacles: [obstacle] });
      await pause();
    }
    location.reload();
  }
}
