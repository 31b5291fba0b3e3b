import DOMPurify from "dompurify";
import MarkdownIt, { type Token } from "markdown-it";

const TAGS = "a blockquote br code em h1 h2 h3 h4 h5 h6 hr li ol p pre s strong table tbody td th thead tr ul";
const PLAIN_ATTRIBUTES = ["align", "rel", "start", "target", "title"];

/** Markdown as HTML that is safe in a page. */
export function safeHtml(text: string, topHeading?: number): string {
  return sanitise(markdownToHtml(text, topHeading));
}

/** A second lock behind the renderer, which lets no markup through by itself. */
export function sanitise(rendered: string, moreTags: readonly string[] = []): string {
  // Where it cannot work, DOMPurify would hand its input back.
  if (!DOMPurify.isSupported) throw new Error("HTML cannot be made safe without a DOM.");
  return DOMPurify.sanitize(rendered, {
    ALLOWED_TAGS: [...TAGS.split(" "), ...moreTags],
    ALLOWED_ATTR: ["href", ...PLAIN_ATTRIBUTES],
    ADD_URI_SAFE_ATTR: PLAIN_ATTRIBUTES,
    ALLOWED_URI_REGEXP: SAFE_LINK,
    ALLOW_DATA_ATTR: false,
    ALLOW_ARIA_ATTR: false,
  });
}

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
