<script lang="ts">
  import ArrowLeft from "@lucide/svelte/icons/arrow-left";
  import type { Snippet } from "svelte";
  import Button from "../base/parts/Button.svelte";
  import SideSheet from "../base/parts/SideSheet.svelte";
  import { inquiry } from "./request.svelte.ts";

  const { title, children }: { title: string; children: Snippet } = $props();
</script>

<SideSheet {title} {children} onclose={inquiry.close} data-inquiry>
  {#snippet beforeTitle()}
    {#if inquiry.canGoBack}<Button icon={ArrowLeft} onclick={inquiry.back}>Back</Button>{/if}
  {/snippet}
</SideSheet>
