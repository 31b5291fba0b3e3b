<script lang="ts" generics="Given extends object">
  import { untrack, type Component } from "svelte";
  import { messages } from "../messages.svelte.ts";

  interface Props {
    /** "The graph" */
    what: string;
    load(): Promise<{ default: Component<Given> }>;
    props?: Given;
  }

  const { what, load, props }: Props = $props();
  let Loaded = $state.raw<Component<Given>>();

  $effect(() => {
    untrack(load).then(
      (module) => (Loaded = module.default),
      () => messages.fail(`${what} could not be loaded. Reload the page.`),
    );
  });
</script>

{#if Loaded}<Loaded {...props as Given} />{/if}
