import type { Attachment } from "svelte/attachments";
import { on } from "svelte/events";
import type { GridControl } from "./control.svelte.ts";
import { copySelection } from "./copy.ts";
import type { GridLayout } from "./layout.svelte.ts";
import { ROW_HEIGHT } from "./scrolling.ts";
import { afterStroke, clamped, covers, HEADER_ROW, single, type GridCell, type GridSelection } from "./selection.ts";

const RESIZE_STEP = 16;
/** While a drag rests beyond an edge, the grid scrolls on at this interval. */
const DRAG_SCROLL_MS = 60;

/** The keys and the pointer of a grid, which is one tab stop. */
export function gridInput(control: GridControl, layout: GridLayout): Attachment<HTMLElement> {
  return (element) => {
    let stopDrag: (() => void) | undefined;
    const current = (): GridSelection =>
      control.selection ?? single(clamped({ row: layout.rows.start, column: 0 }, control.size, 0));

    function placeOf({ clientX, clientY }: MouseEvent): GridCell {
      const { x, y } = element.getBoundingClientRect();
      return clamped(layout.placeAt(clientX - x, clientY - y), control.size, 0);
    }

    function openAt(place: GridCell): void {
      layout.reveal(place);
      const corner = element.getBoundingClientRect();
      const { x, y, width, height } = layout.rectOf(place);
      control.openPopup(place, new DOMRect(corner.x + x, corner.y + y, width, height));
    }

    /** False for a key that is not the grid's. */
    function press({ key, altKey, shiftKey: shift, ctrlKey, metaKey }: KeyboardEvent): boolean {
      const command = ctrlKey || metaKey;
      const { focus } = current();
      const letter = command && !shift && !altKey ? key.toLowerCase() : undefined;
      if (altKey && shift && (key === "ArrowLeft" || key === "ArrowRight")) {
        control.resize(focus.column, layout.widths[focus.column] + (key === "ArrowLeft" ? -RESIZE_STEP : RESIZE_STEP));
      } else if (altKey && key === "ArrowDown") openAt({ ...focus, row: HEADER_ROW });
      else if (altKey) return false;
      else if (key === "ContextMenu" || (shift && key === "F10") || (key === "Enter" && !command && !shift))
        openAt(focus);
      else if (letter === "c") copySelection(control);
      else if (letter === "f") control.findField?.focus();
      else {
        const pageRows = Math.max(1, Math.floor(layout.viewHeight / ROW_HEIGHT));
        const next = afterStroke(current(), { key, command, shift }, control.size, pageRows);
        if (!next) return false;
        control.selection = next;
        if (next.focus !== focus) layout.reveal(next.focus);
      }
      return true;
    }

    function drag(start: PointerEvent, follow: (event: PointerEvent) => void): void {
      let last = start;
      const timer = setInterval(() => last !== start && follow(last), DRAG_SCROLL_MS);
      const stop = (): void => {
        clearInterval(timer);
        for (const off of listeners) off();
      };
      const listeners = [
        on(window, "pointermove", (event) => follow((last = event))),
        on(window, "pointerup", stop),
        on(window, "pointercancel", stop),
      ];
      stopDrag?.();
      stopDrag = stop;
    }

    /** The value, column name or row number under the pointer. -1 is the header, or the row numbers. */
    function hit({ target }: Event): (GridCell & { isGrip: boolean }) | undefined {
      if (!(target instanceof Element)) return undefined;
      const [row, column] = ["aria-rowindex", "aria-colindex"].map((name) =>
        target.closest(`[${name}]`)?.getAttribute(name),
      );
      return row && column
        ? { row: Number(row) - 2, column: Number(column) - 2, isGrip: target.matches("[data-grip]") }
        : undefined;
    }

    function onpointerdown(event: PointerEvent): void {
      const found = hit(event);
      if (!found || event.button !== 0 || (event.target as Element).closest("button")) return;
      const { row, column, isGrip } = found;
      if (isGrip) {
        const width = layout.widths[column];
        return drag(event, ({ clientX }) => control.resize(column, width + clientX - event.clientX));
      }
      const whole = row === HEADER_ROW ? (column < 0 ? "table" : "columns") : column < 0 ? "rows" : undefined;
      const focus = { row, column: column < 0 ? placeOf(event).column : column };
      const kept = event.shiftKey ? control.selection?.anchor : undefined;
      const anchor = kept ? { ...kept, row: row === HEADER_ROW ? row : Math.max(kept.row, 0) } : focus;
      control.selection = { anchor, focus, whole };
      if (event.pointerType === "touch") return;
      drag(event, (moved) => {
        const place = { ...placeOf(moved), ...(row === HEADER_ROW && { row }) };
        const last = current().focus;
        if (place.row === last.row && place.column === last.column) return;
        control.selection = { anchor, focus: place, whole };
        layout.reveal(place);
      });
    }

    function oncontextmenu(event: MouseEvent): void {
      // The Menu key sends this to the grid itself, after its keydown has opened the menu.
      if (event.target === element) return event.preventDefault();
      const found = hit(event);
      if (!found || found.column < 0) return;
      event.preventDefault();
      const { row, column } = found;
      const point = new DOMRect(event.clientX, event.clientY);
      const { area } = control;
      const isInside = area && covers(area.rows, row) && covers(area.columns, column);
      if (!isInside && row !== HEADER_ROW) control.selection = single({ row, column });
      control.openPopup({ row, column }, point);
    }

    control.element = element;
    const listeners = [
      on(element, "keydown", (event) => press(event) && event.preventDefault()),
      on(element, "pointerdown", onpointerdown),
      on(element, "contextmenu", oncontextmenu),
      on(element, "dblclick", (event) => {
        const found = hit(event);
        if (found?.isGrip) control.resize(found.column);
      }),
      on(element, "focus", () => element.matches(":focus-visible") && (control.selection = current())),
    ];
    return () => {
      stopDrag?.();
      for (const off of listeners) off();
    };
  };
}
