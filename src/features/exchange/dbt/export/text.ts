import { stringify } from "yaml";

/** A template that renders as exactly this text. A raw block would not do, as the text may hold its end. */
export function escapeJinja(text: string): string {
  // A last brace could join what is put after it, and Jinja makes every line ending a line feed.
  return text.replace(/\{(?=[{%#\r]|$)|\r/g, (found) => (found === "{" ? "{{ '{' }}" : "{{ '\\r' }}"));
}

/** For a whole value, such as a description, of which Jinja drops a last line feed. */
export function escapeJinjaValue(text: string): string {
  return text.endsWith("\n") ? `${escapeJinja(text.slice(0, -1))}{{ '\\n' }}` : escapeJinja(text);
}

/** Every string is quoted, since dbt reads YAML 1.1, in which a bare 007 is a number and a bare no is false. */
export function yamlText(document: object): string {
  const text = stringify(document, {
    version: "1.1",
    defaultStringType: "QUOTE_DOUBLE",
    defaultKeyType: "PLAIN",
    doubleQuotedAsJSON: true,
    aliasDuplicateObjects: false,
    lineWidth: 0,
  });
  // dbt's reader refuses these, or takes them for line breaks.
  return text.replace(
    /[\u007f-\u009f\u2028\u2029\ufeff\ufffe\uffff]/g,
    (found) => `\\u${found.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}
