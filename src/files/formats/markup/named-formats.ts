const NAMED_FORMATS: [RegExp, string][] = [
  [/^\w+ Date$/, "yyyy-mm-dd"],
  [/^\w+ Time$/, "hh:mm:ss"],
  [/^Euro Currency$/, "[$EUR]0.00"],
  [/^(General Number|Currency|Fixed|Standard|Percent|Scientific|Yes\/No|True\/False|On\/Off)$/, "General"],
];

/** Excel's XML and HTML name some number formats in words, whose letters are no codes. */
export function formatCode(written: string): string {
  return NAMED_FORMATS.find(([name]) => name.test(written))?.[1] ?? written;
}
