<script lang="ts">
  import { onDestroy } from "svelte";
  import { getLiveSession } from "../base/live.svelte.ts";
  import Lazy from "../base/parts/Lazy.svelte";
  import { adding } from "./add-to-report.svelte.ts";

  const live = getLiveSession();
  onDestroy(adding.close);

  const load = (): Promise<typeof import("./AddToReportDialog.svelte")> => import("./AddToReportDialog.svelte");
</script>

<!-- A choice made in one workspace must never be added to another. -->
{#each adding.shown?.session === live.session ? [adding.shown.draft] : [] as draft (draft)}
  <Lazy what="The dialog" {load} props={{ draft }} />
{/each}
