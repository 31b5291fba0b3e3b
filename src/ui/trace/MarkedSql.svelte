<script lang="ts">
  import { RESERVED_WORDS } from "../../sql/keywords.ts";
  import { contains, tokenize, type Span, type Token } from "../../sql/tokens.ts";

  const { sql, marks, label }: { sql: string; marks: readonly Span[]; label: string } = $props();
  const KEYWORDS = new Set([...RESERVED_WORDS, "by", "join", "left", "inner", "over", "filter", "between"]);

  const toneOf = ({ kind, key }: Token): string => (kind === "word" && KEYWORDS.has(key) ? "keyword" : kind);

  /** Stretches that are marked or not, each in pieces of one colour. */
  const stretches = $derived.by(() => {
    const found: { isMarked: boolean; pieces: { text: string; tone?: string }[] }[] = [];
    const add = (span: Span, tone?: string): void => {
      if (span.end <= span.start) return;
      const isMarked = marks.some((mark) => contains(mark, span));
      if (found.at(-1)?.isMarked !== isMarked) found.push({ isMarked, pieces: [] });
      found.at(-1)?.pieces.push({ text: sql.slice(span.start, span.end), tone });
    };
    let at = 0;
    for (const token of tokenize(sql)) {
      add({ start: at, end: token.start });
      add(token, toneOf(token));
      at = token.end;
    }
    add({ start: at, end: sql.trimEnd().length });
    return found;
  });

  function revealMark(box: HTMLElement): void {
    const mark = box.querySelector("mark");
    if (mark && mark.offsetTop + mark.offsetHeight > box.clientHeight)
      box.scrollTop = mark.offsetTop - box.clientHeight / 2;
  }
</script>

<!-- A box that scrolls needs the keyboard, and line breaks in here would show. -->
<!-- svelte-ignore a11y_no_noninteractive_tabindex -->
<!-- prettier-ignore -->
<pre role="group" aria-label={label} tabindex="0" {@attach revealMark}>{#each stretches as { isMarked, pieces }, i (i)}{#if isMarked}<mark>{pieces.map(({ text }) => text).join("")}</mark>{:else}{#each pieces as { text, tone }, j (j)}<span class={tone}>{text}</span>{/each}{/if}{/each}</pre>

<style>
  pre {
    position: relative;
    max-height: calc(12lh + 2 * var(--space-2) + 1px);
    padding: var(--space-2) var(--space-3);
    overflow-y: auto;
    border-top: 1px solid var(--border);
    outline-offset: -2px;
    background: var(--surface-sunken);
    overflow-wrap: anywhere;
  }

  mark {
    padding: 1px 2px;
    border-radius: 3px;
    background: var(--selection);
    box-decoration-break: clone;
    color: var(--text);
    font-weight: 650;
  }

  .keyword {
    color: var(--syntax-keyword);
  }

  .string {
    color: var(--syntax-string);
  }

  .number {
    color: var(--syntax-number);
  }
</style>
