import { SAFE_LINK } from "../render/safe-html.ts";
import { SectionParser } from "../render/sections.ts";

/** Reads as the most trusting viewer would. */
function newViewer(): SectionParser {
  const viewer = new SectionParser({ html: true });
  viewer.markdown.validateLink = () => true;
  return viewer;
}

/** The lines of each block that holds HTML, an image, or a link that Whence would not follow. */
async function activeLines(text: string): Promise<Set<number>> {
  const viewer = newViewer();
  const lines = new Set<number>();
  let [from, to] = [0, 0];
  for (const section of await viewer.sectionsOf(text)) {
    for (const block of await viewer.readWords(section)) {
      // A table's cell has no lines of its own, and takes its row's.
      if (block.map) [from, to] = block.map;
      const isActive = [block, ...(block.children ?? [])].some(
        (token) =>
          /^(html_|image)/.test(token.type) ||
          (token.type === "link_open" && !SAFE_LINK.test(String(token.attrGet("href")))),
      );
      if (isActive) for (let line = from; line < to; line++) lines.add(line);
    }
  }
  return lines;
}

function asText(line: string): string {
  return line.replace(/\\.|[<[]/g, (mark) => (mark.length > 1 ? mark : `\\${mark}`));
}

/**
 * The author's Markdown, which another program will show, with all that could run or load there turned into text.
 * A code block that was left open is closed, or it would swallow what follows.
 */
export async function inertMarkdown(written: string): Promise<string> {
  let text = written.replace(/\r\n?/g, "\n").trimEnd();
  // Escaping a block can change how the next is read.
  for (let before; text !== before;) {
    before = text;
    const active = await activeLines(text);
    text = text
      .split("\n")
      .map((line, at) => (active.has(at) ? asText(line) : line))
      .join("\n");
  }
  const last = (await newViewer().sectionsOf(`${text}\n\nnext`)).at(-1)?.at(-1);
  return last?.type === "fence" ? `${text}\n${last.markup}` : text;
}
