<script lang="ts">
  import ArrowRightFromLine from "@lucide/svelte/icons/arrow-right-from-line";
  import ArrowRightToLine from "@lucide/svelte/icons/arrow-right-to-line";
  import Columns from "@lucide/svelte/icons/columns-3";
  import Ellipsis from "@lucide/svelte/icons/ellipsis";
  import GitCompare from "@lucide/svelte/icons/git-compare";
  import Info from "@lucide/svelte/icons/info";
  import Plus from "@lucide/svelte/icons/plus";
  import ShieldCheck from "@lucide/svelte/icons/shield-check";
  import { addCell } from "../../core/commands/nodes.ts";
  import type { NodeId } from "../../model/workspace.ts";
  import { quoteIfNeeded, quoteText } from "../../sql/names.ts";
  import { getLiveSession } from "../base/live.svelte.ts";
  import { attempt } from "../base/messages.svelte.ts";
  import { overlays } from "../base/overlays.svelte.ts";
  import Menu from "../base/parts/Menu.svelte";
  import MenuItem from "../base/parts/MenuItem.svelte";
  import { abilitiesOf, KIND_LOOKS, OPEN_PAGE } from "../base/parts/kinds.ts";
  import { showComparison, showDetails, showNotebook } from "../base/route.svelte.ts";
  import { previewRun } from "../base/run.ts";
  import { getSelection } from "../base/selection.svelte.ts";
  import { getScene } from "./columns/scene.ts";
  import type { GraphCard } from "./drawing/cards.ts";

  const { id, card }: { id: NodeId; card: GraphCard } = $props();
  const scene = getScene();
  const live = getLiveSession();
  const selection = getSelection();
  const can = $derived(abilitiesOf(card.kind));
  const isOpen = $derived(scene.columns.opened.has(id));

  function addReader(): void {
    const { name } = card;
    const sql =
      can?.readAs === "variable"
        ? `SELECT getvariable(${quoteText(name)}) AS ${quoteIfNeeded(name)}`
        : `SELECT *\nFROM ${quoteIfNeeded(name)}`;
    scene.leave();
    showNotebook();
    void attempt(() => selection.edit(addCell(live.session, { sql })));
  }

  function openDetails(): void {
    scene.leave();
    showDetails(id);
  }

  function showChecks(): void {
    scene.leave();
    overlays.open("checks", { node: id });
  }

  function compare(): void {
    scene.leave();
    showComparison(id);
  }

  function openWhenAsked(button: HTMLElement): void {
    if (scene.menuToOpen !== id) return;
    scene.menuToOpen = undefined;
    button.focus({ preventScroll: true });
    button.click();
  }
</script>

<Menu align="start">
  {#snippet trigger(props)}
    <button
      {...props}
      type="button"
      class="nopan"
      aria-label="Actions for {card.name}"
      style:scale={1 / scene.zoom}
      {@attach openWhenAsked}
    >
      <Ellipsis size={14} />
    </button>
  {/snippet}
  {#if can?.isDerived}
    <MenuItem label="Run up to here" icon={ArrowRightToLine} onselect={() => previewRun({ target: id })} />
  {/if}
  {#if can?.readAs !== null}
    <MenuItem label="Run from here" icon={ArrowRightFromLine} onselect={() => previewRun({ from: id })} />
    <MenuItem label="New cell that reads it" icon={Plus} disabled={live.readOnly} onselect={addReader} />
  {/if}
  {#if can?.readAs === "table"}
    <MenuItem
      label={isOpen ? "Hide columns" : "Show columns"}
      icon={Columns}
      onselect={() => scene.columns.setOpen(id, !isOpen)}
    />
    <MenuItem label="Checks" icon={ShieldCheck} onselect={showChecks} />
  {/if}
  {#if card.kind !== "file"}<MenuItem label="Compare with an earlier run" icon={GitCompare} onselect={compare} />{/if}
  <MenuItem label={OPEN_PAGE[KIND_LOOKS[card.kind].page]} icon={Info} onselect={openDetails} />
</Menu>

<style>
  button {
    position: absolute;
    right: 2px;
    bottom: calc(100% - 5px);
    display: grid;
    place-items: center;
    width: 26px;
    height: 18px;
    padding: 0;
    transform-origin: bottom right;
    border-radius: var(--radius);
    background: var(--accent);
    color: var(--on-accent);
  }

  button:hover {
    background: var(--accent-hover);
  }
</style>
