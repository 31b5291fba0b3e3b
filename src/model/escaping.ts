/** A spreadsheet takes text that starts like this for a formula, also behind white space. An apostrophe keeps it text. */
export function guardFormula(text: string): string {
  return /^\s*[=+\-@＝＋－＠]/.test(text) ? `'${text}` : text;
}

/** A name that Windows, macOS and Linux all take for a file. */
export function safeFileName(name: string): string {
  const cleaned = Array.from(name.replace(/[\p{Cc}\p{Cs}<>:"/\\|?*]/gu, "_"))
    .slice(0, 80)
    .join("")
    .replace(/^[. ]+|[. ]+$/g, "");
  return /^(|con|prn|aux|nul|com\d|lpt\d)(\..*)?$/i.test(cleaned) ? `_${cleaned}` : cleaned;
}
