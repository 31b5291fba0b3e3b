import { counted } from "../../model/counted.ts";
import type { Notice } from "../../model/recipe.ts";

export function encodingNotices(encoding: string, guessed: boolean, damaged: number): Notice[] {
  const notices: Notice[] = [];
  if (guessed && encoding !== "utf-8") {
    const message = `The file does not name its encoding, and is read as ${encoding}. If letters look wrong, choose another.`;
    notices.push({ code: "encoding-guessed", message });
  }
  if (damaged > 0) {
    const message = `${counted(damaged, "character")} could not be read as ${encoding}, and each shows as \ufffd.`;
    notices.push({ code: "unreadable-characters", message });
  }
  return notices;
}
