import { lowerBound } from "../../grid/cells.ts";
import { nameId, type XmlScanner } from "../../workbook/xml-scanner.ts";

const [STYLE, TIME_STYLE] = ["style", "time-style"].map(nameId);

/** Which cells of an ods count hours past 24. Its styles refer to one another by name. */
export class ElapsedStyles {
  readonly #elapsed = new Set<string | undefined>();
  /** For each style of a cell, the style of its number, or else its parent. */
  readonly #basedOn = new Map<string | undefined, string | undefined>();
  #columnEnds: number[] = [];
  #columnStyles: (string | undefined)[] = [];

  read(tag: number, xml: XmlScanner): void {
    if (tag === TIME_STYLE && xml.attribute("truncate-on-overflow") === "false")
      this.#elapsed.add(xml.attribute("name"));
    if (tag !== STYLE) return;
    this.#basedOn.set(xml.attribute("name"), xml.attribute("data-style-name") ?? xml.attribute("parent-style-name"));
  }

  /** At the tag of a run of columns, which follows the run before it unless it starts a sheet. */
  readColumns(xml: XmlScanner, first: number, count: number): void {
    if (first === 1) [this.#columnEnds, this.#columnStyles] = [[], []];
    this.#columnEnds.push(first + count - 1);
    this.#columnStyles.push(xml.attribute("default-cell-style-name"));
  }

  has(cellStyle: string | undefined, column: number): boolean {
    if (this.#elapsed.size === 0) return false;
    const base = this.#basedOn.get(cellStyle ?? this.#columnStyles[lowerBound(this.#columnEnds, column)]);
    return base !== undefined && (this.#elapsed.has(base) || this.#elapsed.has(this.#basedOn.get(base)));
  }
}
