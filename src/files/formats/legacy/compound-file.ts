import { viewOf } from "../../grid/copy-bytes.ts";
import { CUT_SHORT, Damage } from "../../grid/unreadable.ts";

interface Entry {
  name: string;
  start: number;
  size: number;
}

const HEADER_SIZE = 512;
const ENTRY_SIZE = 128;
const MINI_SECTOR = 64;
const MINI_LIMIT = 4096;
const broken = (): Damage => new Damage("its list of parts is broken");

function wordsOf(bytes: Uint8Array): number[] {
  const view = viewOf(bytes);
  return Array.from({ length: bytes.length >> 2 }, (_, at) => view.getInt32(4 * at, true));
}

/** The sectors of a chain, joined. With no size, the whole chain. */
function follow(area: Uint8Array, sectorSize: number, links: number[], start: number, size?: number): Uint8Array {
  const chain = new Set<number>();
  for (let sector = start; sector >= 0 && chain.size * sectorSize < (size ?? Infinity); sector = links[sector]) {
    if (chain.has(sector)) throw broken();
    if (sector * sectorSize >= area.length) throw new Damage(CUT_SHORT);
    chain.add(sector);
  }
  const joined = new Uint8Array(chain.size * sectorSize);
  let end = 0;
  for (const sector of chain) {
    const piece = area.subarray(sector * sectorSize, (sector + 1) * sectorSize);
    joined.set(piece, end);
    end += piece.length;
  }
  if (size !== undefined && end < size) throw new Damage(CUT_SHORT);
  return joined.subarray(0, size ?? end);
}

/** Excel wraps an encrypted workbook in a compound file. */
export function holdsEncryptedWorkbook(bytes: Uint8Array): boolean {
  const name = [..."EncryptedPackage"].flatMap((letter) => [letter.charCodeAt(0), 0]);
  for (let at = 0; at < bytes.length; at += ENTRY_SIZE)
    if (name.every((byte, i) => bytes[at + i] === byte)) return true;
  return false;
}

/** The container of xls. SheetJS has a reader for it, which never returns from a chain of sectors that loops. */
export class CompoundFile {
  readonly #area: Uint8Array;
  readonly #sectorSize: number;
  readonly #links: number[];
  readonly #header: number[];
  readonly #root: Entry;
  /** Those at the top only: an embedded object has a workbook of its own. */
  readonly #entries: Entry[] = [];

  constructor(bytes: Uint8Array) {
    if (bytes.length < HEADER_SIZE) throw new Damage(CUT_SHORT);
    if (bytes[30] !== 9 && bytes[30] !== 12) throw broken();
    this.#sectorSize = 1 << bytes[30];
    this.#area = bytes.subarray(this.#sectorSize);
    this.#header = wordsOf(bytes.subarray(0, HEADER_SIZE));
    this.#links = this.#readLinks();

    const directory = this.#chain(this.#header[12]);
    const entryAt = (index: number): [Entry, number[]] => {
      const entry = directory.subarray(index * ENTRY_SIZE, (index + 1) * ENTRY_SIZE);
      if (entry.length < ENTRY_SIZE) throw broken();
      const words = wordsOf(entry);
      const [name] = new TextDecoder("utf-16le").decode(entry.subarray(0, 64)).toLowerCase().split("\0");
      return [{ name, start: words[29], size: words[30] >>> 0 }, words.slice(17, 20)];
    };
    const [root, [, , firstChild]] = entryAt(0);
    this.#root = root;
    const indexes = new Set([firstChild]);
    for (const index of indexes) {
      if (index < 0) continue;
      const [entry, [left, right]] = entryAt(index);
      this.#entries.push(entry);
      indexes.add(left).add(right);
    }
  }

  /** In lower case. */
  get names(): string[] {
    return this.#entries.map(({ name }) => name);
  }

  /** A copy, which the caller may change. */
  read(name: string): Uint8Array | undefined {
    const entry = this.#entries.find((each) => each.name === name);
    if (!entry) return undefined;
    if (entry.size >= MINI_LIMIT) return this.#chain(entry.start, entry.size);
    const miniLinks = wordsOf(this.#chain(this.#header[15]));
    return follow(this.#chain(this.#root.start), MINI_SECTOR, miniLinks, entry.start, entry.size);
  }

  #chain(start: number, size?: number): Uint8Array {
    return follow(this.#area, this.#sectorSize, this.#links, start, size);
  }

  #readLinks(): number[] {
    const size = this.#sectorSize;
    const wordsAt = (sector: number): number[] => {
      if (sector * size >= this.#area.length) throw new Damage(CUT_SHORT);
      return wordsOf(this.#area.subarray(sector * size, (sector + 1) * size));
    };
    const needed = Math.min(this.#header[11], Math.ceil(this.#area.length / size / (size / 4)));
    const sectors = this.#header.slice(19);
    for (let next = this.#header[17]; next >= 0 && sectors.length < needed;) {
      const words = wordsAt(next);
      if (words.length * 4 < size) throw new Damage(CUT_SHORT);
      next = words.pop() ?? -1;
      sectors.push(...words);
    }
    return sectors.slice(0, Math.max(0, needed)).flatMap((sector) => (sector < 0 ? [] : wordsAt(sector)));
  }
}
