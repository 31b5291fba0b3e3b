import { createRequire } from "node:module";
import type { DOMPurify } from "dompurify";
import { JSDOM } from "jsdom";

const createPurifier = createRequire(import.meta.url)("dompurify") as DOMPurify;

/** What unit tests get as "dompurify": the real one, on a window of its own, since the engine needs Node's globals. */
export default createPurifier(new JSDOM("").window);
