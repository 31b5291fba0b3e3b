/** Moves every size and offset of a zip's directory into its 64-bit fields. */
export function asZip64(bytes: Uint8Array) {
  const zip = Buffer.from(bytes);
  const little = (size: number, ...values: number[]) =>
    Buffer.concat(values.map((value) => Buffer.from(BigUint64Array.of(BigInt(value)).buffer, 0, size)));
  const end = zip.length - 22;
  const start = zip.readUInt32LE(end + 16);
  const headers: Buffer[] = [];
  for (let at = start; at < end; at += 46 + zip.readUInt16LE(at + 28)) {
    const header = Buffer.from(zip.subarray(at, at + 46 + zip.readUInt16LE(at + 28)));
    const wide = little(8, ...[24, 20, 42].map((field) => header.readUInt32LE(field)));
    header.fill(0xff, 20, 28).fill(0xff, 42, 46).writeUInt16LE(28, 30);
    headers.push(Buffer.concat([header, little(2, 1, 24), wide]));
  }
  const directory = Buffer.concat(headers);
  const counts = little(8, headers.length, headers.length, directory.length, start);
  const record = [little(4, 0x06064b50, 44, 0, 0, 0, 0), counts];
  const locator = little(4, 0x07064b50, 0, start + directory.length, 0, 1);
  return Buffer.concat([zip.subarray(0, start), directory, ...record, locator, zip.subarray(end).fill(0xff, 8, 20)]);
}
