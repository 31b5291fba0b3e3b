import * as v from "valibot";
import { cardsOf } from "../../model/cards.ts";
import { readContents, type Contents } from "../../model/format/format.ts";
import { dispensableVersions } from "../../model/format/pinned-tables.ts";
import { repeatedTyped } from "../../model/history/packed-typed.ts";
import type { SourceFile } from "../../model/recipe.ts";
import type { ReadableFolder } from "../../storage/folder.ts";
import { checkContents } from "../exchange/bundle/check-contents.ts";
import { originalsOf, withFilesAtHand } from "../exchange/bundle/gather.ts";
import { checkLimit, LIMITS, VeryLarge } from "../exchange/bundle/limits.ts";
import type { Bundle } from "../exchange/bundle/manifest.ts";
import { parseJson } from "../exchange/bundle/read.ts";
import { PRIVATE } from "./layout/paths.ts";
import { nameOf, STATE, StateSchema, type State } from "./layout/private.ts";
import { missingPins, withPins } from "../../model/history/others-pins.ts";
import { bytesOf, hashOf, trueCopy } from "./scanner.ts";

/** One browser's folder in `.whence`. */
interface Copy {
  copy: string;
  state: State;
  stateHash: string;
}

export interface History extends Bundle, Copy {
  /** No file that it names is missing, as one may be while a sync client is at work. */
  isWhole: boolean;
}

interface Wanted {
  /** Undefined where `whence.json` cannot be read. */
  identity: string | undefined;
  evenIfVeryLarge: boolean;
  /** From `files/`. */
  original(file: SourceFile): Promise<Blob | undefined>;
}

function unlessVeryLarge(error: unknown): undefined {
  if (error instanceof VeryLarge) throw error;
  return undefined;
}

/** Reads `.whence` under a bundle's limits and checks. */
class HistoryReader {
  /** Something in it could not be read. */
  isDamaged = false;
  readonly #folder: ReadableFolder;
  readonly #wanted: Wanted;
  readonly #label: string;
  #bytes = 0;
  /** By copy, since each is a history of its own. */
  readonly #json = new Map<string, number>();

  constructor(folder: ReadableFolder, wanted: Wanted) {
    this.#folder = folder;
    this.#wanted = wanted;
    this.#label = `The folder ${folder.name}`;
  }

  /** The latest first. */
  async copies(): Promise<Copy[]> {
    const found: Copy[] = [];
    const names = (await this.#folder.list(PRIVATE).catch(() => undefined)) ?? [];
    for (const copy of names.filter((name) => name.endsWith("/")).map((name) => name.slice(0, -1))) {
      const file = await this.#read(copy, STATE).catch(unlessVeryLarge);
      const state = await this.#parse(file).catch(() => undefined);
      if (!file || !v.is(StateSchema, state)) this.isDamaged = true;
      else if (state.identity === (this.#wanted.identity ?? state.identity))
        found.push({ copy, state, stateHash: await hashOf(file) });
    }
    return found.sort((a, b) => b.state.writtenAt.localeCompare(a.state.writtenAt));
  }

  /** All of a copy, or `sofar` with the pinned runs that only the copy has. */
  async add(found: Copy, sofar?: History): Promise<History> {
    const { copy, state } = found;
    let contents = await this.#contents(copy, state);
    if (sofar) {
      const pins = missingPins(sofar.contents.runs, contents.runs);
      if (pins.length === 0) return sofar;
      contents = { ...sofar.contents, runs: withPins(sofar.contents.runs, pins) };
    }
    const [files, caches] = [new Map(sofar?.files), new Map(sofar?.caches)];
    for (const [sha256, file] of new Map(originalsOf(contents).map((each) => [each.sha256, each]))) {
      const blob =
        files.get(sha256) ??
        (await this.#wanted.original(file)) ??
        (await trueCopy(await this.#read(copy, nameOf.file(sha256)), sha256));
      if (blob) files.set(sha256, blob);
    }
    // These come last, and only while there is room, since past the limit all of the history would be refused.
    const spare = dispensableVersions(contents.runs);
    const wanted = state.caches.filter((each) => !caches.has(each));
    for (const version of wanted.sort((a, b) => Number(spare.has(a)) - Number(spare.has(b)))) {
      const file = await this.#read(copy, nameOf.cache(version), spare.has(version));
      if (file?.size) caches.set(version, new Blob([await bytesOf(file)]));
    }
    const sizes = new Map(Array.from(files, ([sha256, { size }]) => [sha256, size]));
    const isWhole =
      originalsOf(contents).every(({ sha256 }) => files.has(sha256)) && state.caches.every((each) => caches.has(each));
    contents = checkContents(withFilesAtHand(contents, files), sizes, this.#label);
    const digests = { ...state.digests, ...sofar?.digests };
    return { ...(sofar ?? { ...found, isWhole }), contents, files, caches, digests };
  }

  async #contents(copy: string, state: State): Promise<Contents> {
    const label = this.#label;
    checkLimit("entries", state.runs.length + state.caches.length, label);
    const runs: unknown[] = [];
    for (const hash of state.runs)
      runs.push(await this.#parse(await trueCopy(await this.#read(copy, nameOf.run(hash)), hash)));
    checkLimit("repeatedTyped", repeatedTyped(runs), label);
    const stored = readContents({ ...state, runs }, label);
    const states = [stored, ...stored.runs.flatMap(({ snapshot }) => snapshot ?? [])];
    if (!this.#wanted.evenIfVeryLarge && states.some(({ workspace }) => cardsOf(workspace).length > LIMITS.nodes.most))
      throw new VeryLarge("nodes", label);
    return stored;
  }

  async #read(copy: string, name: string, isSpare = false): Promise<File | undefined> {
    const file = await this.#folder.read(`${PRIVATE}/${copy}/${name}`);
    if (isSpare && this.#bytes + (file?.size ?? 0) > LIMITS.bytes.most) return undefined;
    checkLimit("bytes", (this.#bytes += file?.size ?? 0), this.#label);
    const json = (this.#json.get(copy) ?? 0) + (name.endsWith(".json") ? (file?.size ?? 0) : 0);
    this.#json.set(copy, json);
    if (json > LIMITS.json.most && !this.#wanted.evenIfVeryLarge) throw new VeryLarge("json", this.#label);
    return file;
  }

  async #parse(file: Blob | undefined): Promise<unknown> {
    return file && parseJson(await bytesOf(file), STATE, this.#label);
  }
}

/** The latest state that passes a bundle's checks, with the pinned runs of the others. The workspace opens without one. */
export async function readHistory(
  folder: ReadableFolder,
  wanted: Wanted,
): Promise<{ history?: History; lacksHistory: boolean }> {
  const reader = new HistoryReader(folder, wanted);
  let history: History | undefined;
  for (const copy of await reader.copies()) {
    const added = await reader.add(copy, history).catch(unlessVeryLarge);
    if (added) history = added;
    else reader.isDamaged = true;
  }
  return { history, lacksHistory: reader.isDamaged || history?.isWhole === false };
}
