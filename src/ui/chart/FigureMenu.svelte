<script lang="ts">
  import Pencil from "@lucide/svelte/icons/pencil";
  import Table2 from "@lucide/svelte/icons/table-2";
  import { DropdownMenu } from "bits-ui";
  import { tick } from "svelte";
  import { findNode } from "../../model/workspace.ts";
  import { getLiveSession } from "../base/live.svelte.ts";
  import { attempt } from "../base/messages.svelte.ts";
  import MenuItem from "../base/parts/MenuItem.svelte";
  import { setMenuChoice } from "../base/parts/menu-choice.ts";
  import { showNodeOf } from "../base/route.svelte.ts";
  import { hasParts, openQuestion, QUESTIONS, type Question } from "../grid/questions.ts";
  import { assertUnchanged, type PickedValue } from "./picked.ts";

  interface Props {
    /** It gets the focus back. */
    element: HTMLElement | SVGElement;
    /** Where the menu hangs, on the screen. */
    rect: DOMRect;
    /** Absent for what is no table's value, such as a parameter. */
    value?: PickedValue;
    edit?: { label: string; open(): void };
    onclose(): void;
  }

  const { element, rect, value, edit, onclose }: Props = $props();
  const live = getLiveSession();
  const node = $derived(value && findNode(live.workspace, value.node));

  /** A menu traps the focus until it has gone. A click elsewhere keeps the focus that it took. */
  async function close(action?: () => void): Promise<void> {
    const opener = element;
    onclose();
    await tick();
    if (document.activeElement === document.body) opener.focus({ preventScroll: true });
    action?.();
  }

  setMenuChoice((action) => void close(action));

  function ask(kind: Question, picked: PickedValue, from: Element): void {
    void attempt(() => {
      assertUnchanged(picked, live.snapshot.analysis);
      openQuestion(live, kind, { node: picked.node, row: picked.row, column: picked.column }, from);
    }, "figure");
  }
</script>

<DropdownMenu.Root open onOpenChange={() => close()}>
  <DropdownMenu.Portal>
    <DropdownMenu.Content
      class="menu"
      aria-label="Figure"
      align="start"
      customAnchor={{ getBoundingClientRect: () => rect }}
      sideOffset={4}
      collisionPadding={8}
      preventScroll={false}
      onCloseAutoFocus={(event) => event.preventDefault()}
    >
      {#if value && node}
        <MenuItem {...QUESTIONS.trace} onselect={ask.bind(null, "trace", value, element)} />
        {#if hasParts(live, value.node, value.column)}
          <MenuItem {...QUESTIONS.breakdown} onselect={ask.bind(null, "breakdown", value, element)} />
          <MenuItem {...QUESTIONS.against} onselect={ask.bind(null, "against", value, element)} />
        {/if}
        {#if !live.past}<MenuItem {...QUESTIONS.explain} onselect={ask.bind(null, "explain", value, element)} />{/if}
        <hr />
        <MenuItem label="Open {node.name}" icon={Table2} onselect={showNodeOf.bind(null, live, node.id)} />
      {/if}
      {#if edit}<MenuItem label={edit.label} icon={Pencil} onselect={edit.open} />{/if}
    </DropdownMenu.Content>
  </DropdownMenu.Portal>
</DropdownMenu.Root>
