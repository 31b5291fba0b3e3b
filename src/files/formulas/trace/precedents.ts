import type { Formula } from "../book/formula.ts";
import { PivotFormula } from "./pivots.ts";
import { reachOf } from "./reach.ts";
import type { Numbering, Runs } from "./runs.ts";
import { DISAGREES, takenExactly } from "./taken.ts";
import { TookStore, type Took } from "./took.ts";

/** With more numbers than this in the runs, a formula that takes many scattered cells gets its whole ranges. */
const MOST_HELD = 30_000_000;
const MANY = 100;
const TOO_MANY = "The formulas on the way take too many cells to tell apart.";
/** Going on through deciders can cost far more than the trace, and Excel protests at a circle unless it iterates. */
const MOST_FORMULAS_SEARCHED = 5000;
const SETTLED = -1;
const NOWHERE = 2 ** 29;

interface Frame {
  cell: number;
  edges: Runs;
  run: number;
  next: number;
  /** The earliest place among the open cells that it leads back to. */
  low: number;
}

/** Evaluates each of a workbook's formulas at most once, when it is first asked for. */
export class Precedents {
  readonly #numbering: Numbering;
  readonly #took: TookStore;
  /** By cell: 0 if it is not evaluated, then its place from 1 among the open cells, and in the end `SETTLED`. */
  readonly #state: Int32Array;
  readonly #followsDeciders: boolean;
  readonly #crowding = new Set<Formula>();
  #held = 0;

  constructor(numbering: Numbering) {
    this.#numbering = numbering;
    this.#took = new TookStore(numbering.formulas.length);
    this.#state = new Int32Array(numbering.formulas.length);
    this.#followsDeciders = numbering.book.iterates === true || numbering.formulaCount <= MOST_FORMULAS_SEARCHED;
  }

  /** It should be dropped, so that one large trace does not make the next wider. */
  get isCrowded(): boolean {
    return this.#held > MOST_HELD / 2;
  }

  /** `cell` holds a formula. `onWork` is called for each formula that has to be evaluated. */
  of(cell: number, onWork: (formula: Formula) => void): Took {
    if (this.#state[cell] !== SETTLED) this.#settle(cell, onWork);
    return this.#took.get(cell);
  }

  /** Finds the circles by Tarjan's method. It keeps its own stack, as a running balance is very deep. */
  #settle(start: number, onWork: (formula: Formula) => void): void {
    const [{ formulas }, state] = [this.#numbering, this.#state];
    const open: number[] = [];
    const frames: Frame[] = [];
    const enter = (cell: number): void => {
      const formula = formulas[cell] as Formula;
      const took = this.#evaluate(cell, formula);
      this.#took.set(cell, formula, took);
      const edges = this.#edgesOf(took);
      state[cell] = open.push(cell);
      frames.push({ cell, edges, run: 0, next: edges[0] ?? 0, low: NOWHERE });
      onWork(formula);
    };
    enter(start);
    while (frames.length > 0) {
      const frame = frames[frames.length - 1];
      const { cell, edges } = frame;
      if (frame.run < edges.length) {
        const end = edges[frame.run + 1];
        let { next } = frame;
        while (next < end && (formulas[next] === undefined || state[next] === SETTLED)) next++;
        frame.next = next < end ? next + 1 : (edges[(frame.run += 2)] ?? 0);
        if (next < end && state[next] === 0) enter(next);
        else if (next < end) frame.low = Math.min(frame.low, state[next]);
        continue;
      }
      frames.pop();
      if (frame.low < state[cell]) {
        frames[frames.length - 1].low = Math.min(frames[frames.length - 1].low, frame.low);
      } else if (frame.low === NOWHERE) state[open.pop() as number] = SETTLED;
      else {
        for (const member of open.splice(state[cell] - 1)) {
          const formula = formulas[member] as Formula;
          this.#took.set(member, formula, this.#widely(member, formula, "It is part of a circular reference."));
          state[member] = SETTLED;
        }
      }
    }
  }

  /** A wider answer can hold the formula's own cell with no circle, so only one with an unexpected result counts. */
  #edgesOf({ cells, deciders, notes: { decidingAreas, wider } }: Took): Runs {
    if (wider) return wider === DISAGREES ? cells : [];
    return this.#followsDeciders ? cells.concat(deciders, this.#numbering.runsOf([], decidingAreas)) : cells;
  }

  #evaluate(cell: number, formula: Formula): Took {
    const numbering = this.#numbering;
    const { sheet, cells: column, first } = numbering.columnOf(cell);
    const place = { sheet, row: column.rows[cell - first], column: column.column };
    // Once there is no room, the other copies of such a formula need not be evaluated.
    if (this.#crowding.has(formula)) return this.#widely(cell, formula, TOO_MANY);
    const taken = takenExactly(numbering.book, place, formula, column.values[cell - first]);
    if (typeof taken === "string") return this.#widely(cell, formula, taken);
    const cells = numbering.runsOf(taken.cells);
    const deciders = numbering.runsOf(taken.decidingCells);
    const size = cells.length + deciders.length;
    if (size > MANY && (this.#held += size) > MOST_HELD) {
      this.#crowding.add(formula);
      return this.#widely(cell, formula, TOO_MANY);
    }
    return { cells, deciders, notes: { decidingAreas: taken.decidingAreas, links: [], wider: undefined } };
  }

  #widely(cell: number, formula: Formula, wider: string): Took {
    const numbering = this.#numbering;
    const { areas, links } = reachOf(numbering.book, numbering.placeOf(cell), formula);
    const decidingAreas = formula instanceof PivotFormula ? formula.decidingAreas : [];
    return { cells: numbering.runsOf([], areas), deciders: [], notes: { decidingAreas, links, wider } };
  }
}
