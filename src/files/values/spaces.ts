/** The length of the UTF-8 space that starts at `at`, or 0. These are the spaces that `String.trim` knows. */
function spaceAt(bytes: Uint8Array, at: number): number {
  const first = bytes[at];
  if (first < 0xc2) return first === 32 || (first >= 9 && first <= 13) ? 1 : 0;
  if (first === 0xc2) return bytes[at + 1] === 0xa0 ? 2 : 0;
  if (first < 0xe1 || first > 0xef) return 0;
  const code = ((first & 15) << 12) | ((bytes[at + 1] & 63) << 6) | (bytes[at + 2] & 63);
  return String.fromCharCode(code).trim() === "" ? 3 : 0;
}

export function afterSpaces(bytes: Uint8Array, start: number, end: number): number {
  for (let length; start < end && (length = spaceAt(bytes, start)) > 0;) start += length;
  return start;
}

export function beforeSpaces(bytes: Uint8Array, start: number, end: number): number {
  while (end > start) {
    let last = end - 1;
    while (last > start && (bytes[last] & 0xc0) === 0x80) last--;
    if (spaceAt(bytes, last) === 0) break;
    end = last;
  }
  return end;
}
