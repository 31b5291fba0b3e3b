import { escapeHtml } from "../render/escape.ts";
import { renderReport } from "../render/render.ts";
import reportStyle from "../render/report.css?inline";
import { appendix, byline } from "./appendix.ts";
import { anchorOf, type Basis } from "./basis.ts";
import { blocksHtml } from "./blocks-html.ts";
import { paragraph } from "./blocks.ts";
import { cautions } from "./cautions.ts";
import documentStyle from "./document.css?inline";

const POLICY = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";
const OPENING_TITLE = /^<h1[ >].*?<\/h1>/s;

/** The report and its evidence as a page that runs nothing and loads nothing. */
export async function reportAsHtml(basis: Basis, lineageSvg: string, exportedAt: Date): Promise<string> {
  const { report, resolved, analysis } = basis;
  const body = await renderReport(report.text, resolved, { anchorOf });
  const written = OPENING_TITLE.exec(body)?.[0];
  const title = written ?? `<h1 class="report-heading-1">${escapeHtml(report.name)}</h1>`;
  const pointer = paragraph({ kind: "link", text: "How these figures were made", anchor: "appendix" });
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<meta http-equiv="x-dns-prefetch-control" content="off">
<meta name="format-detection" content="telephone=no">
<meta name="generator" content="Whence">
<title>${title.replace(/<[^>]*>/g, "")}</title>
<style>${reportStyle}${documentStyle}</style>
</head>
<body>
<main>
<header>
<p class="workspace">${escapeHtml(analysis.workspace.name)}</p>
<div class="report-body">${title}</div>
<div class="added byline">${blocksHtml([byline(basis, exportedAt), pointer], 2)}</div>
</header>
<div class="added">${blocksHtml(cautions(basis), 2)}</div>
<article class="report-body">${body.slice(written?.length)}</article>
<div class="added">${blocksHtml(appendix(basis, lineageSvg), 2)}</div>
</main>
</body>
</html>
`;
}
