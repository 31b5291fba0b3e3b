/** A spreadsheet takes text that starts like this for a formula, also behind white space. An apostrophe keeps it text. */
export function guardFormula(text: string): string {
  return /^\s*[=+\-@＝＋－＠]/.test(text) ? `'${text}` : text;
}
