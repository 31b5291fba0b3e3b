/** A DuckDB file has three headers of this size, and then its blocks. Each of these starts with a checksum. */
const HEADER_BYTES = 4096;
const BLOCKS_START = 3 * HEADER_BYTES;
const CHECKSUM_BYTES = 8;
const DEFAULT_BLOCK_BYTES = 262_144;
const METADATA_PER_BLOCK = 64;

async function wordsAt(file: Blob, start: number, count: number): Promise<BigUint64Array> {
  const words = new BigUint64Array(count);
  new Uint8Array(words.buffer).set(new Uint8Array(await file.slice(start, start + words.byteLength).arrayBuffer()));
  return words;
}

/** Whether a DuckDB file lacks blocks that its header counts. DuckDB-WASM waits without end for such a block. */
export async function isCutShort(file: Blob): Promise<boolean> {
  if (file.size < BLOCKS_START) return true;
  const [first, second] = await Promise.all([1, 2].map((at) => wordsAt(file, at * HEADER_BYTES + CHECKSUM_BYTES, 5)));
  // The header that counts more checkpoints is in force.
  const [, , freeList, blockCount, statedBytes] = first[0] > second[0] ? first : second;
  const blockBytes = Number(statedBytes) || DEFAULT_BLOCK_BYTES;
  const missing = Number(blockCount) - (file.size - BLOCKS_START) / blockBytes;
  if (missing <= 0) return false;
  if (!Number.isInteger(missing)) return true;

  // DuckDB itself cuts free blocks off the end after it has written the header. Their list starts with a link and a count.
  const metadataBytes = Math.floor((blockBytes - CHECKSUM_BYTES) / METADATA_PER_BLOCK / 8) * 8;
  const [block, place] = [Number(BigInt.asUintN(56, freeList)), Number(freeList >> 56n)];
  const start = BLOCKS_START + block * blockBytes + CHECKSUM_BYTES + place * metadataBytes;
  if (start >= file.size) return true;
  const [, freeCount] = await wordsAt(file, start, 2);
  return missing > freeCount;
}
