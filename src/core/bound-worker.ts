/** By their text. None is revoked, since some browsers fetch a worker's script only after its constructor has returned. */
const scriptUrls = new Map<string, string>();

/**
 * Starts a worker that the page's Content-Security-Policy binds. A policy in a meta tag does not reach a worker that is
 * loaded by URL, but a blob: worker inherits it. `prelude` is code to run in it besides the script.
 */
export function boundWorker(url: string, type: WorkerType = "classic", prelude = ""): Worker {
  const script = JSON.stringify(new URL(url, document.baseURI).href);
  const source = prelude + (type === "module" ? importLate(script) : `importScripts(${script});`);
  const scriptUrl = scriptUrls.get(source) ?? URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
  scriptUrls.set(source, scriptUrl);
  return new Worker(scriptUrl);
}

/** Offline, Firefox cannot load a blob: worker's static imports. Messages wait until the module listens. */
function importLate(script: string): string {
  return `
    self.earlyMessages = [];
    onmessage = (event) => earlyMessages.push(event);
    import(${script}).then(() => {
      onmessage = null;
      earlyMessages.splice(0).forEach((event) => dispatchEvent(event));
    }, reportError);`;
}
