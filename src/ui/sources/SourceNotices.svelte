<script lang="ts">
  import Info from "@lucide/svelte/icons/info";
  import TriangleAlert from "@lucide/svelte/icons/triangle-alert";
  import { isolateRuns } from "../../model/bidi.ts";
  import { isAboutEncoding } from "../../model/encodings.ts";
  import { groupNotices, isAsked, isRoutine, offerOf, type NoticeGroup } from "../../model/notices.ts";
  import { readsFiles } from "../../model/origins.ts";
  import type { Notice } from "../../model/recipe.ts";
  import { storedWords } from "../../model/report/stored-words.ts";
  import { counted, listSome } from "../../model/wording.ts";
  import { isInDoubt, type Source } from "../../model/workspace.ts";
  import { getLiveSession } from "../base/live.svelte.ts";
  import { overlays } from "../base/overlays.svelte.ts";
  import Callout from "../base/parts/Callout.svelte";
  import EncodingChoice from "./EncodingChoice.svelte";
  import SourceQuestions from "./SourceQuestions.svelte";
  import { answer } from "./answer.ts";
  import { importRequestFor } from "./notice-place.ts";

  const { source }: { source: Source } = $props();
  const live = getLiveSession();

  const NOTICES_IN_VIEW = 3;
  const rank = (notice: Notice): number =>
    notice.question ? 0 : isRoutine(notice) && !offerOf(source, notice) ? 2 : 1;
  // While a question is open, it is not yet settled which rows are left out.
  const isSettled = ({ code }: Notice): boolean => !isInDoubt(source) || !code.endsWith("-left-out");
  const notices = $derived(source.notices.filter((notice) => isSettled(notice) && !isAsked(source, notice)));
  const groups = $derived(groupNotices(notices.toSorted((a, b) => rank(a) - rank(b))));
  const warns = $derived(!notices.every(isRoutine));
  const rest = $derived(groups.slice(NOTICES_IN_VIEW));

  /** Among several files, a row number means nothing without its file. */
  function wording({ notice: { file, message }, files }: NoticeGroup): string {
    return source.files.length > 1 && file && !message.includes(file) ? `${listSome(files)}: ${message}` : message;
  }
</script>

{#snippet line(group: NoticeGroup)}
  {const notice = $derived(group.notice)}
  <p>
    {isolateRuns(storedWords(wording(group), live.separators))}
    {#if isAboutEncoding(notice) && readsFiles(source)}
      <EncodingChoice {source} />
    {:else if readsFiles(source)}
      {const offer = $derived(offerOf(source, notice))}
      {#if offer}
        <button
          type="button"
          disabled={live.readOnly || live.task?.kind === "import"}
          onclick={() => answer(live.session, source.id, offer.question, offer.choice.value)}
        >
          {offer.choice.label}
        </button>
      {/if}
      <button type="button" onclick={() => overlays.open("import", importRequestFor(source, notice))}>
        {notice.question ? "Choose…" : "Show"}
      </button>
    {/if}
  </p>
{/snippet}

<SourceQuestions {source} />
{#if notices.length > 0}
  <Callout tone={warns ? "stale" : "accent"} icon={warns ? TriangleAlert : Info}>
    {#each groups.slice(0, NOTICES_IN_VIEW) as group (group.notice)}{@render line(group)}{/each}
    {#if rest.length > 0}
      <details>
        <summary>{counted(rest.length, "more notice")}</summary>
        {#each rest as group (group.notice)}{@render line(group)}{/each}
      </details>
    {/if}
  </Callout>
{/if}

<style>
  summary,
  button {
    font-weight: 550;
  }

  button {
    padding: 0;
    text-decoration: underline;
    text-underline-offset: 2px;
  }
</style>
