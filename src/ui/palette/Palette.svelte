<script lang="ts">
  import Search from "@lucide/svelte/icons/search";
  import { Dialog } from "bits-ui";
  import { tick } from "svelte";
  import type { NodeId } from "../../model/workspace.ts";
  import { getLiveManager } from "../base/live.svelte.ts";
  import { attempt } from "../base/messages.svelte.ts";
  import { showDetails } from "../base/route.svelte.ts";
  import { getSelection } from "../base/selection.svelte.ts";
  import { commandsOf, type Command } from "./commands.ts";
  import { distance, matching } from "./matching.ts";
  import "../base/parts/dialog.css";
  import "./palette.css";

  const MOST_NODES = 40;
  const STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };

  const { onclose }: { onclose(): void } = $props();
  const live = getLiveManager();
  const selection = getSelection();
  const uid = $props.id();
  const cameFrom = document.activeElement;
  // Fixed while it is open, so that a run that ends cannot put another command under Enter.
  const commands = commandsOf(live, selection);
  const nodes = live.open.workspace.nodes.map(({ id, name, kind }) => ({ id, label: name, note: kind }));

  let query = $state("");
  let place = $state(0);
  const foundNodes = $derived(matching(nodes, query));
  const groups = $derived.by(() => {
    const leadingTo = (go: (id: NodeId) => void): Command[] =>
      foundNodes.slice(0, MOST_NODES).map((node) => ({ ...node, run: () => go(node.id) }));
    const best = ({ items }: { items: Command[] }): number => distance(items[0]?.label ?? "", query);
    return [
      { title: "Commands", items: matching(commands, query) },
      { title: "Show in the notebook", items: leadingTo(goTo) },
      { title: "Open details", items: leadingTo(showDetails) },
    ]
      .filter(({ items }) => items.length > 0)
      .sort((a, b) => best(a) - best(b));
  });
  const options = $derived(groups.flatMap(({ items }) => items));

  function goTo(id: NodeId): void {
    if (nodes.some((node) => node.id === id && node.note === "cell")) selection.edit(id);
    else selection.show(id);
  }

  /** The keyboard goes back first, so that the command starts from where the person was. */
  async function choose(command: Command | undefined): Promise<void> {
    if (!command) return;
    onclose();
    await tick();
    await attempt(() => command.run());
  }

  function giveFocusBack(): () => void {
    return () => queueMicrotask(() => cameFrom instanceof HTMLElement && cameFrom.focus({ preventScroll: true }));
  }

  function onkeydown(event: KeyboardEvent): void {
    const step = STEPS[event.key];
    if (event.isComposing || (step === undefined && event.key !== "Enter")) return;
    event.preventDefault();
    if (step === undefined) void choose(options[place]);
    else if (options.length > 0) place = (place + step + options.length) % options.length;
  }

  $effect(() => {
    if (options[place]) document.getElementById(`${uid}-${place}`)?.scrollIntoView({ block: "nearest" });
  });
</script>

<Dialog.Root open onOpenChange={onclose}>
  <Dialog.Portal>
    <Dialog.Overlay class="dialog-scrim" />
    <Dialog.Content
      class="dialog palette"
      aria-label="Commands and nodes"
      preventScroll={false}
      onCloseAutoFocus={(event) => event.preventDefault()}
    >
      <div class="ask" {@attach giveFocusBack}>
        <Search size={16} />
        <input
          role="combobox"
          aria-label="Command or name"
          aria-expanded={options.length > 0}
          aria-controls={uid}
          aria-autocomplete="list"
          aria-activedescendant={options.length > 0 ? `${uid}-${place}` : undefined}
          placeholder="Type a command, or the name of a source or cell"
          autocomplete="off"
          spellcheck="false"
          bind:value={query}
          oninput={() => (place = 0)}
          {onkeydown}
          {@attach (input) => void tick().then(() => input.focus())}
        />
      </div>
      <div id={uid} role="listbox" aria-label="Matches" tabindex="-1" hidden={options.length === 0}>
        {#each groups as { title, items } (title)}
          <div role="group" aria-label={title}>
            <div class="group" aria-hidden="true">{title}</div>
            {#each items as item (item.label)}
              <!-- The keyboard stays in the field, which points at the option. -->
              <!-- svelte-ignore a11y_click_events_have_key_events, a11y_interactive_supports_focus -->
              <div
                id="{uid}-{options.indexOf(item)}"
                role="option"
                aria-selected={item === options[place]}
                onpointermove={() => (place = options.indexOf(item))}
                onclick={() => choose(item)}
              >
                <span class="truncate">{item.label}</span>
                {#if item.keys}<kbd>{item.keys}</kbd>{:else if item.note}<small>{item.note}</small>{/if}
              </div>
            {/each}
          </div>
        {/each}
      </div>
      <p role="status">
        {#if options.length === 0}
          No command or name matches.
        {:else if foundNodes.length > MOST_NODES}
          {MOST_NODES} of {foundNodes.length} names are listed. Type more to find the others.
        {:else}
          <kbd>↑</kbd> <kbd>↓</kbd> to move, <kbd>Enter</kbd> to choose, <kbd>Esc</kbd> to close
        {/if}
      </p>
    </Dialog.Content>
  </Dialog.Portal>
</Dialog.Root>
