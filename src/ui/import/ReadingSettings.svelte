<script lang="ts">
  import { rangeOf } from "../../features/sources/settings/choices.ts";
  import { spellRange } from "../../features/sources/settings/range.ts";
  import Choose from "./Choose.svelte";
  import {
    choiceLabel,
    DATE_ORDER_CHOICES,
    DECIMAL_MARK_CHOICES,
    DELIMITERS,
    ENCODINGS,
    HEADER_ROWS,
    type SettingChoice,
  } from "./choices.ts";
  import type { ImportDraft } from "./draft.svelte.ts";

  const { draft, file }: { draft: ImportDraft; file: number } = $props();
  const id = $props.id();

  const { overrides, sheets } = $derived(draft.settings);
  const shown = $derived(draft.preview?.files[file]);
  const { text } = $derived(shown ?? draft.source.files[file]);
  const range = $derived(rangeOf(draft.settings, file));
  const sheet = $derived(sheets[file]);
  const sheetChoices: SettingChoice<string>[] = $derived(
    shown?.sheets?.map(({ name, hidden }) => [name, hidden ? `${name} (hidden)` : name]) ?? [],
  );

  /** What was found can be told only while nothing overrides it. */
  function automatic<T>(choices: readonly SettingChoice<T>[], found: T | undefined, chosen: T | undefined): string {
    return found === undefined || chosen !== undefined ? "Auto" : `Auto: ${choiceLabel(choices, found)}`;
  }
</script>

<section class="import-section" aria-label="Table">
  <h3>Table</h3>
  {#if sheet !== null}
    <label>
      Sheet
      <Choose label="Sheet" choices={sheetChoices} value={sheet} onchoose={(to) => draft.setSheet(file, to ?? sheet)} />
    </label>
  {/if}
  {#if text}
    <label>
      Encoding
      <Choose
        label="Encoding"
        choices={ENCODINGS}
        value={overrides.encoding}
        automatic={automatic(ENCODINGS, text.encoding, overrides.encoding)}
        onchoose={(encoding) => draft.override({ encoding })}
      />
    </label>
  {/if}
  {#if text?.delimiter}
    <label>
      Delimiter
      <Choose
        label="Delimiter"
        choices={DELIMITERS}
        value={overrides.delimiter}
        automatic={automatic(DELIMITERS, text.delimiter, overrides.delimiter)}
        onchoose={(delimiter) => draft.override({ delimiter })}
      />
    </label>
  {/if}
  {#if !shown?.names}
    <label>
      Range
      <input
        class="import-field"
        value={draft.rangeText(file)}
        placeholder={shown?.found && !range ? `Auto: ${spellRange(shown.found)}` : "Auto"}
        spellcheck="false"
        autocomplete="off"
        aria-invalid={draft.rangeProblem !== undefined}
        aria-describedby="{id}-range"
        onchange={({ currentTarget }) => draft.typeRange(file, currentTarget.value)}
      />
    </label>
    {#if draft.rangeProblem}
      <p id="{id}-range" class="problem" role="alert">{draft.rangeProblem}</p>
    {:else if range?.lastRow}
      <p id="{id}-range" class="caution">
        Rows after {range.lastRow} are left out, in this file only.
      </p>
    {:else}
      <p id="{id}-range">Such as A5:F200, or A5:F to the end.</p>
    {/if}
    <label>
      Header
      <Choose
        label="Header"
        choices={HEADER_ROWS}
        value={overrides.headerRows}
        automatic={automatic<number>(
          HEADER_ROWS,
          draft.plan?.files[file].account?.headerRows.length,
          overrides.headerRows,
        )}
        onchoose={(headerRows) => draft.override({ headerRows })}
      />
    </label>
    <label>
      Rows
      <Choose
        label="Rows"
        choices={[["all", "Keep all but blank rows"]]}
        value={overrides.keepAllRows ? "all" : undefined}
        automatic="Auto: no totals or notes"
        onchoose={(rows) => draft.override({ keepAllRows: rows ? true : undefined })}
      />
    </label>
  {:else}
    <p class="wide">This file names its own columns, and every row is data.</p>
  {/if}
</section>

<section class="import-section" aria-label="Spelling">
  <h3>Spelling</h3>
  <label>
    Numbers
    <Choose
      label="Numbers"
      choices={DECIMAL_MARK_CHOICES}
      value={overrides.decimalMark}
      automatic="Auto, or ask"
      onchoose={(decimalMark) => draft.override({ decimalMark })}
    />
  </label>
  <label>
    Dates
    <Choose
      label="Dates"
      choices={DATE_ORDER_CHOICES}
      value={overrides.dateOrder}
      automatic="Auto, or ask"
      onchoose={(dateOrder) => draft.override({ dateOrder })}
    />
  </label>
  <p>For values that can be read two ways.</p>
  {#if !overrides.allText}
    <label>
      Spaces around text
      <Choose
        label="Spaces around text"
        choices={[["keep", "Keep"]]}
        value={overrides.keepSpaces ? "keep" : undefined}
        automatic="Trim"
        onchoose={(spaces) => draft.override({ keepSpaces: spaces ? true : undefined })}
      />
    </label>
  {/if}
</section>

<style>
  label {
    display: grid;
    grid-template-columns: 72px minmax(0, 1fr);
    align-items: center;
    color: var(--text-muted);
  }

  p {
    margin: -2px 0 2px 72px;
    color: var(--text-faint);
    font-size: var(--text-xs);
  }

  .wide {
    margin-left: 0;
  }

  .caution {
    color: var(--stale);
  }

  .problem {
    color: var(--failed);
  }
</style>
