export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

/** Returns the offset in `target` after the copy. For a cell's few bytes, `set` takes longer to call than this to run. */
export function copyBytes(source: DataView, start: number, end: number, target: DataView, to: number): number {
  const shift = (to - start) | 0;
  if (end - start < 4) {
    for (let at = start; at < end; at++) target.setUint8(at + shift, source.getUint8(at));
  } else {
    // The last word overlaps the one before it, so that no single bytes remain.
    const last = (end - 4) | 0;
    for (let at = start; at < last; at += 4) target.setInt32(at + shift, source.getInt32(at, true), true);
    target.setInt32(last + shift, source.getInt32(last, true), true);
  }
  return (end + shift) | 0;
}
