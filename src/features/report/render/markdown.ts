import MarkdownIt, { type Token } from "markdown-it";

/** A link may lead to a web page or an e-mail, and never to a script, a file or this app. */
export const SAFE_LINK = /^(https?:\/\/|mailto:)/i;

const markdown = new MarkdownIt({ html: false, breaks: true });
markdown.validateLink = (url) => SAFE_LINK.test(url);

/**
 * HTML that fetches nothing: markup in the text stays text, and an image becomes its description.
 * `topHeading` is the level that `#` gets, so that the text fits into the outline of the page around it.
 */
export function markdownToHtml(text: string, topHeading = 1): string {
  const tokens = markdown.parse(text, {});
  tame(tokens, topHeading);
  return markdown.renderer.render(tokens, markdown.options, {});
}

/** Takes out of parsed Markdown all that could fetch, and shifts its headings. */
export function tame(tokens: Token[], topHeading: number): void {
  for (const token of tokens.flatMap((block) => [block, ...(block.children ?? [])])) {
    if (token.type.startsWith("heading_")) token.tag = `h${Math.min(6, Number(token.tag[1]) + topHeading - 1)}`;
    if (token.type === "image") token.type = "text";
    if (token.type === "link_open") {
      token.attrSet("target", "_blank");
      token.attrSet("rel", "noopener noreferrer");
    }
    // A style could fetch, so none gets past the sanitiser.
    const alignment = /^text-align:(\w+)$/.exec(String(token.attrGet("style")))?.[1];
    if (alignment) token.attrs = [["align", alignment]];
  }
}
