<script lang="ts">
  import { currencyInUse } from "../../features/report/embeds/formats-in-use.ts";
  import type { NumberFormat } from "../../model/annotations.ts";
  import { getLiveSession } from "../base/live.svelte.ts";
  import { lastReport } from "../base/reports.ts";
  import "./choices.css";

  interface Props {
    format: NumberFormat | undefined;
    onchange(format: NumberFormat | undefined): void;
  }

  const { format, onchange }: Props = $props();
  const live = getLiveSession();
  const STYLES = { number: "Number", currency: "Currency", percent: "Percent", plain: "Plain digits" };
  const COMMON = ["USD", "EUR", "GBP", "JPY", "CNY", "CHF", "CAD", "AUD", "INR"];
  const others = $derived(
    [...new Set([...Intl.supportedValuesOf("currency"), format?.currency ?? COMMON[0]])].filter(
      (code) => !COMMON.includes(code),
    ),
  );
  const decimalCounts = $derived([...new Set([0, 1, 2, 3, 4, 5, 6, format?.decimals ?? 0])]);

  function change(changes: Partial<NumberFormat>): void {
    const { style, decimals, currency, parentheses } = { style: "number" as const, ...format, ...changes };
    onchange({
      style,
      ...(decimals !== undefined && { decimals }),
      ...(style === "currency" && currency && { currency }),
      ...(parentheses && { parentheses }),
    });
  }

  function setStyle(style: NumberFormat["style"] | ""): void {
    if (style === "") onchange(undefined);
    else change({ style, currency: currencyInUse(live.workspace, lastReport.id) });
  }
</script>

<div class="choice-row">
  <label class="field">
    <span>Format</span>
    <select bind:value={() => format?.style ?? "", setStyle}>
      <option value="">Automatic</option>
      {#each Object.entries(STYLES) as [value, words] (value)}<option {value}>{words}</option>{/each}
    </select>
  </label>
  {#if format?.style === "currency"}
    <label class="field">
      <span>Currency</span>
      <select bind:value={() => format.currency ?? "", (currency) => change({ currency })}>
        <option value="">No symbol</option>
        {#each COMMON as code (code)}<option>{code}</option>{/each}
        <optgroup label="Others">
          {#each others as code (code)}<option>{code}</option>{/each}
        </optgroup>
      </select>
    </label>
  {/if}
  {#if format}
    <label class="field">
      <span>Decimals</span>
      <select bind:value={() => format.decimals ?? -1, (count) => change({ decimals: count < 0 ? undefined : count })}>
        <option value={-1}>Automatic</option>
        {#each decimalCounts as count (count)}<option value={count}>{count}</option>{/each}
      </select>
    </label>
    <label class="tick">
      <input
        type="checkbox"
        bind:checked={() => format.parentheses ?? false, (parentheses) => change({ parentheses })}
      />
      Negatives in parentheses
    </label>
  {/if}
</div>
