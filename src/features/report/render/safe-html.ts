import DOMPurify from "dompurify";
import { markdownToHtml, SAFE_LINK } from "./markdown.ts";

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
