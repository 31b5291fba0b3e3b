import { isUnicode } from "../../model/encodings.ts";
import type { Notice } from "../../model/recipe.ts";
import { counted } from "../../model/wording.ts";
import { quote } from "../grid/grid.ts";

const WORD_BEYOND_ASCII = /[a-zA-Z]{0,20}[^\p{ASCII}\s](?:[a-zA-Z]|[^\p{ASCII}\s]){0,20}/gu;
const SEARCHED_FOR_A_WORD = 4000;

/** One with letters if there is one early, since a lone sign says less about the encoding. */
function accentedWord(texts: string[]): string | undefined {
  for (const text of texts) {
    const first = text.search(/[\u0080-\u009f\u00a1-\uffff]/);
    if (first < 0) continue;
    const words = text.slice(Math.max(0, first - 20), first + SEARCHED_FOR_A_WORD).match(WORD_BEYOND_ASCII) ?? [];
    return words.find((word) => word.length > 1) ?? words[0];
  }
  return undefined;
}

/** `texts` are the file's pieces, as they were decoded. */
export function encodingNotices(texts: string[], encoding: string, isGuess: boolean): Notice[] {
  const notices: Notice[] = [];
  if (!isUnicode(encoding)) {
    const word = accentedWord(texts);
    const message = `The file is not Unicode, so its encoding is taken to be ${encoding}${word ? ` (${quote(word)})` : ""}.`;
    notices.push({ code: isGuess ? "encoding-guessed" : "encoding-named", message });
  }
  let damaged = 0;
  for (const text of texts)
    for (let at = text.indexOf("\ufffd"); at >= 0; at = text.indexOf("\ufffd", at + 1)) damaged++;
  if (damaged > 0) {
    const message = `${counted(damaged, "character")} could not be read as ${encoding}, and each shows as \ufffd.`;
    notices.push({ code: "unreadable-characters", message });
  }
  return notices;
}
