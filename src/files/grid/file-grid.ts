import type { Notice, SourceFile } from "../../model/recipe.ts";
import type { Grid } from "./grid.ts";

/** What is known of a file's encoding, as WHATWG labels. The first that is present counts. */
export interface KnownEncoding {
  /** What a stored file was read as. The others give way to a file in Unicode. */
  stored?: string;
  chosen?: string;
  /** What an HTML or XML file says of itself. */
  declared?: string;
  /** That of the source's earlier file. */
  usual?: string;
}

export interface ReadOptions {
  encoding: KnownEncoding;
  delimiter: string | undefined;
  /** The file was stored in format 1. */
  recorded: boolean;
  onProgress: (fraction: number) => void;
}

/** What every format is read into. */
export interface FileGrid {
  grid: Grid;
  /** The delimiter is empty for text that has none: HTML and JSON. */
  text?: SourceFile["text"];
  notices: Notice[];
}
