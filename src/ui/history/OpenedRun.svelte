<script lang="ts">
  import { onDestroy, untrack } from "svelte";
  import { messageOf } from "../../model/refusal.ts";
  import { getLiveSession } from "../base/live.svelte.ts";
  import PastWorkspace from "./PastWorkspace.svelte";

  /** `id` does not change. */
  const { id, name }: { id: string; name?: string } = $props();
  const { session } = getLiveSession();
  const opening = untrack(async () => session.snapshot.openPast(id));
  onDestroy(() => opening.then((past) => past.close()).catch(() => undefined));
</script>

{#await opening then past}
  <PastWorkspace {past} {name} />
{:catch error}
  <p class="nothing" role="alert">{messageOf(error)}</p>
{/await}
