<script lang="ts">
  import ArrowLeft from "@lucide/svelte/icons/arrow-left";
  import type { Snippet } from "svelte";
  import { overlays } from "../base/overlays.svelte.ts";
  import Button from "../base/parts/Button.svelte";
  import SideSheet from "../base/parts/SideSheet.svelte";

  const { title, children }: { title: string; children: Snippet } = $props();
</script>

<SideSheet {title} {children} onclose={() => overlays.close("inquiry")} data-inquiry>
  {#snippet beforeTitle()}
    {#if overlays.previousInquiry}<Button icon={ArrowLeft} onclick={() => overlays.goBack()}>Back</Button>{/if}
  {/snippet}
</SideSheet>
