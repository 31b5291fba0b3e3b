import { fileLabels } from "../../model/file-names.ts";
import type { Notice } from "../../model/recipe.ts";
import type { Source } from "../../model/workspace.ts";
import type { ImportRequest } from "../base/overlay-kinds.ts";

/** Where in the import screen a notice or a question can be looked into. */
export function importRequestFor(
  source: Source,
  { file, row, column }: Pick<Notice, "file" | "row" | "column">,
): ImportRequest {
  const place = fileLabels(source.files).lastIndexOf(file ?? "");
  return { source: source.id, file: place < 0 ? undefined : place, row, column };
}
