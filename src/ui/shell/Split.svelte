<script lang="ts">
  import type { Snippet } from "svelte";
  import { readPreference, writePreference } from "../base/preferences.ts";

  const { label, left, right }: { label: string; left: Snippet; right: Snippet } = $props();

  const NARROWEST = 30;
  const WIDEST = 80;
  const USUAL = 56;
  const KEY_STEPS: Record<string, number> = { ArrowLeft: -2, ArrowRight: 2, Home: -100, End: 100 };

  const within = (wanted: number): number => Math.min(WIDEST, Math.max(NARROWEST, wanted));
  let percent = $state(within(Number(readPreference("split")) || USUAL));
  let frame: HTMLElement;
  let handle: HTMLElement;

  function resize(wanted: number): void {
    percent = within(wanted);
    writePreference("split", String(percent));
  }

  function onpointermove(event: PointerEvent): void {
    if (!handle.hasPointerCapture(event.pointerId)) return;
    const { x, width } = frame.getBoundingClientRect();
    resize((100 * (event.clientX - x)) / width);
  }

  function onkeydown(event: KeyboardEvent): void {
    const step = KEY_STEPS[event.key];
    if (step === undefined) return;
    event.preventDefault();
    resize(percent + step);
  }
</script>

<div class="split" bind:this={frame} style:--left="{percent}%">
  {@render left()}
  <!-- A separator that takes the focus is a widget in ARIA, which Svelte's check does not know. -->
  <!-- svelte-ignore a11y_no_noninteractive_tabindex, a11y_no_noninteractive_element_interactions -->
  <div
    bind:this={handle}
    class="handle"
    role="separator"
    tabindex="0"
    aria-label={label}
    aria-orientation="vertical"
    aria-valuemin={NARROWEST}
    aria-valuemax={WIDEST}
    aria-valuenow={Math.round(percent)}
    onpointerdown={(event) => handle.setPointerCapture(event.pointerId)}
    ondblclick={() => resize(USUAL)}
    {onpointermove}
    {onkeydown}
  ></div>
  {@render right()}
</div>

<style>
  .split {
    display: grid;
    flex: 1;
    grid-template: minmax(0, 1fr) / var(--left) 1px minmax(0, 1fr);
    min-height: 0;
  }

  .handle {
    position: relative;
    z-index: 1;
    outline: none;
    background: var(--border);
    cursor: col-resize;
    touch-action: none;
    user-select: none;
  }

  .handle::after {
    content: "";
    position: absolute;
    inset: 0 -6px 0 -2px;
  }

  .handle:is(:hover, :active, :focus-visible) {
    outline: 1px solid var(--accent);
    background: var(--accent);
  }

  /* Side by side, neither pane would be wide enough to use. */
  @media (width < 720px) {
    .split {
      grid-template: 90% 1px 90% / minmax(0, 1fr);
      overflow-y: auto;
    }

    .handle {
      visibility: hidden;
    }
  }
</style>
