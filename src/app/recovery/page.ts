import { FORMAT } from "../../model/format/format.ts";
import { newId } from "../../model/ids.ts";
import { messageOf } from "../../model/refusal.ts";
import { emptyWorkspace, type Workspace } from "../../model/workspace.ts";
import { rememberOpened } from "../../storage/catalogue.ts";
import type { Database } from "../../storage/database.ts";
import { indexedDatabase } from "../../storage/indexed-db.ts";
import { headKey, recordKey } from "../../storage/keys.ts";
import { readPreference } from "../../ui/base/preferences.ts";
import { describeUpdate } from "../../ui/update/state.ts";
import type { Updater } from "../update/updater.ts";
import { rescueZip } from "./rescue-zip.ts";
import { cellsIn, salvageAll, type Salvaged } from "./salvage.ts";
import { writingsIn } from "./writings.ts";
import "./recovery.css";

export interface Trouble {
  cause?: string;
  /** The storage in use, where the app got as far as choosing one. */
  database?: Database;
  /** A workspace whose last changes exist only in memory. */
  unsaved?: { id: string; workspace: Workspace };
}

/** Plain DOM over raw records, so that it works whatever else is broken. */
export async function showRecovery(target: HTMLElement, updater: Updater, trouble: Trouble = {}): Promise<void> {
  const { cause, database = indexedDatabase(), unsaved } = trouble;
  const theme = readPreference("theme");
  if (theme) document.documentElement.dataset.theme = theme;
  document.title = "Recovery · Whence";

  const list = element("ul", { ariaLabel: "Workspaces" });
  const outcome = element("p", { role: "status" });
  const main = element(
    "main",
    {},
    element("h1", {}, "Recover your work"),
    cause ? element("p", { role: "alert" }, cause) : "",
    element(
      "p",
      {},
      "Save any workspace as a zip of its SQL, its reports and notes, and its original files. This changes and erases nothing.",
    ),
    updateOffer(updater),
    list,
    element(
      "div",
      { className: "actions" },
      button(cause ? "Try again" : "Back to Whence", outcome, async () => leave()),
      button("Start a new workspace", outcome, async () => open(database, await storeBlank(database))),
    ),
    outcome,
  );
  const header = element("header", {}, element("img", { src: "icon.svg", alt: "", width: 20, height: 20 }), "Whence");
  target.replaceChildren(element("div", { className: "recovery" }, header, main));

  try {
    const found = await salvageAll(database);
    const changed = found.find(({ id }) => id === unsaved?.id);
    if (changed && unsaved) {
      changed.cells = cellsIn(unsaved.workspace);
      changed.writings = writingsIn(unsaved.workspace);
      changed.records.set("unsaved", unsaved.workspace);
    }
    list.append(...found.map((each) => row(database, each)));
    if (found.length === 0) list.append(element("li", {}, "This browser holds no workspace for this address."));
  } catch (error) {
    list.append(element("li", {}, `The browser's storage cannot be read: ${messageOf(error)}`));
  }
}

function row(database: Database, workspace: Salvaged): HTMLElement {
  const { id, name, cells, files, isDeleted, updatedAt = "" } = workspace;
  const count = ({ length }: unknown[], noun: string): string => `${length} ${noun}${length === 1 ? "" : "s"}`;
  const changed = new Date(updatedAt).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  const facts = [count(cells, "cell"), count(files, "file")];
  if (Date.parse(updatedAt)) facts.push(`changed ${changed}`);
  if (isDeleted) facts.push("deleted");

  const outcome = element("p", { role: "status" });
  const save = button("Save as zip", outcome, async () => {
    const { file, missing } = await rescueZip(workspace);
    download(file);
    return missing.length > 0
      ? `The zip lacks what could not be read, or would not fit in 4 GB: ${missing.join(", ")}.`
      : "";
  });
  save.className = "primary";
  return element(
    "li",
    { ariaLabel: name },
    element("div", {}, element("h2", {}, name), element("p", {}, facts.join(" · ")), outcome),
    isDeleted || !workspace.records.has(headKey(id)) ? "" : button("Open", outcome, () => open(database, id)),
    save,
  );
}

/** A newer version may be the very thing that opens the workspace. */
function updateOffer(updater: Updater): HTMLElement {
  const words = element("p", {});
  const offer = element(
    "div",
    { className: "actions" },
    button("Update", element("p", {}), async () => updater.accept()),
    words,
  );
  updater.state.subscribe((state) => {
    offer.hidden = state.step === "none";
    words.textContent = describeUpdate(state);
  });
  return offer;
}

async function storeBlank(database: Database): Promise<string> {
  const [id, now] = [newId(), new Date()];
  const taken = new Set((await salvageAll(database)).map(({ name }) => name.toLowerCase()));
  let name = "New workspace";
  for (let copy = 2; taken.has(name.toLowerCase()); copy++) name = `New workspace ${copy}`;
  await database.commit({
    puts: [
      [headKey(id), { revision: 1, name, updatedAt: now.toISOString() }],
      [recordKey(id, "document"), { format: FORMAT, workspace: emptyWorkspace(name, now), outcomes: {} }],
    ],
    deletes: [],
  });
  return id;
}

/** Either note is enough, so that neither a full disk nor a lack of session storage bars the way. */
async function open(database: Database, id: string): Promise<void> {
  await Promise.any([rememberOpened(database, id), (async () => sessionStorage.setItem("whence-workspace", id))()]);
  leave();
}

function leave(): void {
  location.assign(location.pathname);
}

/** A string among the children becomes text, never markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** What the action returns, or the reason why it failed, shows in `outcome`. */
export function button(label: string, outcome: HTMLElement, action: () => Promise<string | void>): HTMLButtonElement {
  const made = element("button", { type: "button" }, label);
  made.onclick = async (): Promise<void> => {
    if (made.ariaBusy) return;
    made.ariaBusy = "true";
    outcome.textContent = (await action().catch(messageOf)) ?? "";
    made.ariaBusy = null;
  };
  return made;
}

export function download(file: File): void {
  // Never revoked: no event says when the browser has taken the bytes, and this page is soon left.
  element("a", { href: URL.createObjectURL(file), download: file.name }).click();
}
