import fs from "node:fs";
import path from "node:path";

const SOURCE = path.join(import.meta.dirname, "src");

/** The folders of src/ that each may import besides itself. `app` may import any. */
const MAY_IMPORT = {
  sql: [],
  model: ["sql"],
  files: ["sql", "model"],
  engine: ["sql", "model"],
  storage: ["model"],
  core: ["sql", "model", "files", "engine", "storage"],
  features: ["sql", "model", "files", "engine", "storage", "core"],
  ui: ["sql", "model", "core", "features"],
};

/** Packages that belong to one folder, and to `app`, which wires the folders together. */
const PACKAGE_OWNERS = [
  [/^(svelte|bits-ui|@xyflow\/svelte|@lucide\/svelte)(\/|$)/, "ui"],
  [/^@duckdb\//, "engine"],
  [/^idb-keyval(\/|$)/, "storage"],
];

const foldersOf = (file) => path.dirname(path.relative(SOURCE, file)).split(path.sep);
const isPath = (specifier) => /^[./]/.test(specifier);
// Paths are resolved, not matched as text, because ui/ may have folders named like a layer.
const resolve = (file, specifier) => path.resolve(path.dirname(file), specifier);

/** A rule that reports what `objection` says of each import, be it of a type, a lazy one or a worker's. */
function importRule(objection) {
  function create(context) {
    function check(node) {
      const message = typeof node?.value === "string" && objection(context.filename, node.value);
      if (message) context.report({ node, message });
    }
    return {
      "ImportDeclaration, ImportExpression, ExportAllDeclaration, ExportNamedDeclaration, TSImportType": (node) =>
        check(node.source),
      "NewExpression[callee.name='URL'][arguments.1.object.type='MetaProperty']": (node) => check(node.arguments[0]),
    };
  }
  return { meta: { type: "problem", schema: [] }, create };
}

function wrongDirection(file, specifier) {
  const [layer] = foldersOf(file);
  if (layer === "app") return undefined;
  if (isPath(specifier)) {
    const [target] = foldersOf(resolve(file, specifier));
    return target !== layer && !MAY_IMPORT[layer]?.includes(target) && `${layer}/ may not import ${target}/.`;
  }
  const owner = PACKAGE_OWNERS.find(([pattern]) => pattern.test(specifier))?.[1];
  return owner && owner !== layer && `Only ${owner}/ may import ${specifier}.`;
}

/**
 * An import as an edge between two members of the deepest folder that holds both files. A member is a subfolder with
 * all that is in it ("core/run/"), or the folder's own files ("core/*"). Undefined within one folder, and between
 * layers, which have a rule of their own.
 */
function edgeOf(file, specifier) {
  const ends = [file, resolve(file, specifier)].map((each) => [...foldersOf(each).map((name) => `${name}/`), "*"]);
  const depth = ends[0].findIndex((name, at) => name !== ends[1][at]);
  return depth > 0 ? ends.map((names) => names.slice(0, depth + 1).join("")) : undefined;
}

let edges;

/** What each member imports, as the files on disk have it. */
function importedBy(member) {
  if (!edges) {
    edges = new Map();
    for (const name of fs.readdirSync(SOURCE, { recursive: true }).filter((each) => /\.(js|ts|svelte)$/.test(each))) {
      const file = path.join(SOURCE, name);
      for (const [, specifier] of fs.readFileSync(file, "utf8").matchAll(/(?:from|import|new URL)[\s(]*"(\.[^"]*)"/g)) {
        const [from, to] = edgeOf(file, specifier) ?? [];
        if (from) edges.set(from, (edges.get(from) ?? new Set()).add(to));
      }
    }
  }
  return edges.get(member) ?? [];
}

function circle(file, specifier) {
  const [from, to] = (isPath(specifier) && edgeOf(file, specifier)) || [];
  if (!from) return undefined;
  const routes = new Map([[to, [from, to]]]);
  for (const [member, route] of routes) {
    for (const next of importedBy(member)) if (!routes.has(next)) routes.set(next, [...route, next]);
  }
  return routes.has(from) && `Folders may not import each other: ${routes.get(from).join(" → ")}.`;
}

export default { rules: { "import-direction": importRule(wrongDirection), "no-import-circle": importRule(circle) } };
