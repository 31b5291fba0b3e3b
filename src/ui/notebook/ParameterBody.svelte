<script lang="ts">
  import CircleX from "@lucide/svelte/icons/circle-x";
  import Copy from "@lucide/svelte/icons/copy";
  import { sameJson } from "../../model/canonical.ts";
  import { parameterSnippet, parameterValue, parameterWords, type ParameterValue } from "../../model/parameter.ts";
  import { messageOf } from "../../model/refusal.ts";
  import type { Parameter } from "../../model/workspace.ts";
  import { draftField, heldDraft } from "../base/drafts.ts";
  import { getLiveSession } from "../base/live.svelte.ts";
  import { attempt, messages } from "../base/messages.svelte.ts";
  import Button from "../base/parts/Button.svelte";
  import Callout from "../base/parts/Callout.svelte";
  import { typedNumber } from "../base/typed-number.ts";

  interface Draft {
    type: ParameterValue["type"];
    text: string;
    choices: string[];
    fault?: string;
  }

  const TYPES = { text: "Text", number: "Number", date: "Date", choice: "Choice", boolean: "True or false" };

  /** `isValueOnly` leaves out what is the author's business: the type, the choices and the SQL. */
  const { parameter, isValueOnly = false }: { parameter: Parameter; isValueOnly?: boolean } = $props();
  const live = getLiveSession();
  const faultId = $props.id();

  const { value, name } = $derived(parameter);
  const written = $derived({ ...value, text: parameterWords(value) });
  /** What the fields show: the value, or else an attempt at one that was refused. */
  let draft: Draft = $derived({ choices: [], ...written });
  const options = $derived(draft.type === "boolean" ? ["true", "false"] : draft.choices);
  const marks = $derived({
    "aria-label": `Value of ${name}`,
    "aria-invalid": draft.fault !== undefined,
    "aria-describedby": draft.fault && faultId,
  });
  /** A date field reports each digit of a year as a new date. */
  let typing = false;
  let listIsOpen = $state(false);

  function propose(changes: Partial<Draft>): void {
    const { type, text, choices } = { ...draft, ...changes };
    try {
      const next = parameterValue(type, type === "number" ? typedNumber(text.trim(), live.separators) : text, choices);
      if (sameJson(next, value)) draft = { choices, ...written };
      else live.session.edit({ kind: "replace", node: { ...parameter, value: next } });
    } catch (error) {
      const cause = text === "" ? "It needs a value." : messageOf(error);
      const kept = value.text === "" ? "empty text" : `the ${value.type} ${written.text}`;
      draft = { type, text, choices, fault: `${cause} Cells still read ${kept}.` };
    }
  }

  function setType(type: Draft["type"]): void {
    const startsList = type === "choice" && draft.choices.length === 0 && draft.text !== "";
    listIsOpen = true;
    propose({ type, choices: startsList ? [draft.text] : draft.choices });
  }

  function setChoices(lines: string): void {
    const choices = [...new Set(lines.split("\n").map((line) => line.trim()))].filter(Boolean);
    propose({ choices, text: draft.text || (choices[0] ?? "") });
  }

  function commit(field: HTMLInputElement): void {
    typing = false;
    if (field.value !== draft.text) propose({ text: field.value });
  }

  function onkeydown({ key, isComposing, currentTarget }: KeyboardEvent & { currentTarget: HTMLInputElement }): void {
    typing = true;
    if (key === "Enter" && !isComposing) commit(currentTarget);
    if (key !== "Escape") return;
    currentTarget.value = written.text;
    draft = { choices: [], ...written };
  }

  async function copy(): Promise<void> {
    await navigator.clipboard.writeText(parameterSnippet(name));
    messages.spoken = "Copied.";
  }
</script>

<div class={{ fields: !isValueOnly }}>
  <fieldset disabled={live.readOnly}>
    {#if !isValueOnly}
      <select aria-label="Type of {name}" bind:value={() => draft.type, setType}>
        {#each Object.entries(TYPES) as [type, word] (type)}<option value={type}>{word}</option>{/each}
      </select>
    {/if}
    {#if draft.type === "choice" || draft.type === "boolean"}
      <select
        class="value"
        {...marks}
        value={draft.text}
        onchange={(event) => propose({ text: event.currentTarget.value })}
      >
        {#each options as option (option)}<option>{option}</option>{/each}
      </select>
    {:else}
      {#key draft.type}
        <input
          class="value"
          {...marks}
          type={draft.type === "date" ? "date" : "text"}
          placeholder="Value"
          autocomplete="off"
          spellcheck="false"
          value={draft.text}
          {onkeydown}
          onpointerdown={() => (typing = false)}
          onchange={({ currentTarget }) => (typing && draft.type === "date") || commit(currentTarget)}
          onblur={({ currentTarget }) => typing && commit(currentTarget)}
          {@attach draftField(live.session, `the value of ${name}`, draft.text)}
        />
      {/key}
    {/if}
  </fieldset>
  {#if !isValueOnly}
    <p>
      <code class="truncate">{parameterSnippet(name)}</code>
      <Button
        variant="quiet"
        icon={Copy}
        aria-label="Copy the SQL that reads {name}"
        title="Copy"
        onclick={() => attempt(copy)}
      />
    </p>
  {/if}
  {#if draft.type === "choice" && !isValueOnly}
    <details bind:open={listIsOpen}>
      <summary class="fine-print">Choices, one on each line</summary>
      <textarea
        aria-label="Choices of {name}"
        rows={Math.min(8, Math.max(3, options.length + 1))}
        spellcheck="false"
        disabled={live.readOnly}
        value={options.join("\n")}
        onchange={(event) => setChoices(event.currentTarget.value)}
        {@attach draftField(live.session, `the choices of ${name}`, options.join("\n"))}></textarea>
    </details>
  {/if}
</div>
{#if draft.fault}<div id={faultId} {@attach heldDraft(live.session, `the value of ${name}`)}>
    <Callout tone="failed" icon={CircleX} role="alert">{draft.fault}</Callout>
  </div>{/if}

<style>
  .fields {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    justify-content: space-between;
    gap: 6px var(--space-3);
    padding: var(--space-2) 6px var(--space-2) var(--space-3);
    border-top: 1px solid var(--border);
    background: var(--surface-sunken);
  }

  fieldset {
    display: flex;
    flex: 1 1 260px;
    gap: 6px;
    min-width: 0;
    max-width: 360px;
    margin: 0;
    padding: 0;
    border: 0;
  }

  :is(input, select, textarea) {
    min-width: 0;
    min-height: var(--control-height);
    padding: 0 6px;
    border-radius: var(--radius);
    outline-offset: -1px;
  }

  .value {
    flex: 1;
    width: 0;
  }

  .value[aria-invalid="true"] {
    border-color: var(--failed);
  }

  p {
    display: flex;
    align-items: center;
    gap: 2px;
    min-width: 0;
    color: var(--text-muted);
  }

  details {
    flex-basis: 100%;
  }

  summary {
    width: fit-content;
  }

  textarea {
    display: block;
    width: min(100%, 360px);
    margin-top: var(--space-1);
    padding: var(--space-1) 6px;
    resize: vertical;
  }
</style>
