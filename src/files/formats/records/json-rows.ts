import { GridBuilder } from "../../grid/grid-builder.ts";
import { quote, type Grid } from "../../grid/grid.ts";
import { checkColumnCount } from "../../grid/limits.ts";
import { CellKind } from "../../grid/sheet.ts";
import { Damage } from "../../grid/unreadable.ts";
import type { JsonScanner } from "./json-scanner.ts";

interface JsonColumn {
  position: number;
  name: string;
  /** The columns of the object that this one holds. */
  members: Map<string, JsonColumn>;
  hasValues: boolean;
  lastRecord: number;
}

type JsonCell = [position: number, kind: CellKind, text: string];

const STRING_OR_SPACE = /("[^"\\]*(?:\\.[^"\\]*)*")|\s+/g;

/** Collects JSON records as rows. Objects name their columns; arrays are rows of a sheet, whose header is found. */
export class JsonRows {
  /** The columns in which a list is kept as JSON text. */
  readonly nested = new Set<string>();
  readonly #json: JsonScanner;
  readonly #fileName: string;
  readonly #builder: GridBuilder;
  readonly #columns: JsonColumn[] = [];
  readonly #topColumns = new Map<string, JsonColumn>();
  #cells: JsonCell[] = [];
  #shape: string | undefined;
  #count = 0;

  constructor(json: JsonScanner, fileName: string) {
    this.#json = json;
    this.#fileName = fileName;
    this.#builder = new GridBuilder(fileName);
  }

  readRecord(): void {
    const json = this.#json;
    const first = json.peek();
    const { line } = json;
    const shape = first === "{" || first === "[" ? first : "value";
    this.#count++;
    this.#cells = [];
    if (shape === "{") this.#readObject(this.#topColumns, "");
    else if (shape === "[") {
      let position = 0;
      json.array(() => this.#readValue(++position, `column ${position}`));
    } else if (first === "n" && this.#shape !== "value") json.raw();
    else this.#readMember(this.#topColumns, "value", "");
    if (first !== "n" && shape !== (this.#shape ??= shape))
      throw new Damage(`the record in line ${line} is of another kind than those before it`);
    this.#builder.startRow(line);
    for (const cell of this.#cells.sort((a, b) => a[0] - b[0])) this.#builder.add(...cell);
  }

  finish(): Grid {
    const grid = this.#builder.finish();
    // A line's number cannot tell apart records that share the line.
    if (grid.rowNumbers.some((line, at, lines) => line === lines[at - 1]))
      grid.rowNumbers = grid.rowNumbers.map((_, at) => at + 1);
    if (this.#shape === "[") return grid;
    const kept = this.#columns.filter(({ hasValues, members }) => hasValues || members.size === 0);
    const positions = new Map(kept.map(({ position }, at) => [position, at + 1]));
    const columns = grid.columns.map((position) => positions.get(position) ?? 0);
    return { ...grid, columns, fields: kept.map(({ name }) => ({ name })) };
  }

  #readObject(columns: Map<string, JsonColumn>, prefix: string): void {
    this.#json.object((key) => this.#readMember(columns, key, prefix));
  }

  #readMember(columns: Map<string, JsonColumn>, key: string, prefix: string): void {
    let column = columns.get(key);
    if (!column) {
      const position = this.#columns.length + 1;
      checkColumnCount(this.#fileName, position);
      column = { position, name: prefix + key, members: new Map(), hasValues: false, lastRecord: 0 };
      columns.set(key, column);
      this.#columns.push(column);
    }
    if (column.lastRecord === this.#count)
      throw new Damage(`line ${this.#json.line} gives ${quote(column.name)} twice in one record`);
    column.lastRecord = this.#count;
    if (this.#json.peek() === "{") this.#readObject(column.members, `${column.name}.`);
    else if (this.#readValue(column.position, column.name)) column.hasValues = true;
  }

  /** Says whether there was a value. */
  #readValue(position: number, name: string): boolean {
    const first = this.#json.peek();
    const text = first === '"' ? this.#json.string() : this.#json.raw();
    if (first === "n") return false;
    if (first === "[" || first === "{") {
      this.nested.add(name);
      this.#cells.push([position, CellKind.Text, text.replace(STRING_OR_SPACE, "$1")]);
    } else if (first === '"') this.#cells.push([position, CellKind.Text, text]);
    else if (first === "t" || first === "f") this.#cells.push([position, CellKind.Boolean, text]);
    // Python writes these, though JSON has no such numbers.
    else if (text === "NaN" || text.endsWith("Infinity")) this.#cells.push([position, CellKind.Error, text]);
    // Without its sign, 12E3 would pass for a code.
    else this.#cells.push([position, CellKind.Number, text.replace(/e(?=\d)/i, "e+")]);
    return true;
  }
}
