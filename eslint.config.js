import path from "node:path";
import js from "@eslint/js";
import svelte from "eslint-plugin-svelte";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";
import ts from "typescript-eslint";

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

const layerOf = (file) => path.relative(SOURCE, file).split(path.sep)[0];

// Paths are resolved, not matched as text, because ui/ may have folders named like a layer.
const importDirection = {
  meta: { type: "problem", schema: [] },
  create(context) {
    const layer = layerOf(context.filename);
    if (layer === "app") return {};

    function check(node) {
      const specifier = node?.value;
      if (typeof specifier !== "string") return;
      if (/^[./]/.test(specifier)) {
        const target = layerOf(path.resolve(path.dirname(context.filename), specifier));
        if (target === layer || MAY_IMPORT[layer]?.includes(target)) return;
        return context.report({ node, message: `${layer}/ may not import ${target}/.` });
      }
      const owner = PACKAGE_OWNERS.find(([pattern]) => pattern.test(specifier))?.[1];
      if (owner && owner !== layer) context.report({ node, message: `Only ${owner}/ may import ${specifier}.` });
    }

    return {
      "ImportDeclaration, ImportExpression, ExportAllDeclaration, ExportNamedDeclaration, TSImportType": (node) =>
        check(node.source),
      "NewExpression[callee.name='URL'][arguments.1.object.type='MetaProperty']": (node) => check(node.arguments[0]),
    };
  },
};

export default defineConfig(
  globalIgnores(["dist", "test-results"]),
  js.configs.recommended,
  ts.configs.recommended,
  svelte.configs.recommended,
  {
    languageOptions: { globals: { ...globals.browser, ...globals.node } },
    linterOptions: { reportUnusedDisableDirectives: "error" },
    rules: {
      eqeqeq: ["error", "always", { null: "ignore" }],
      "@typescript-eslint/no-explicit-any": "error",
      "@typescript-eslint/no-unused-vars": ["error", { argsIgnorePattern: "^_", ignoreRestSiblings: true }],
    },
  },
  {
    files: ["**/*.svelte", "**/*.svelte.ts"],
    languageOptions: { parserOptions: { parser: ts.parser } },
    // The type checker does this, and knows the names that are only types.
    rules: { "no-undef": "off" },
  },
  {
    files: ["src/**/*.{ts,svelte}"],
    rules: { "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }] },
  },
  {
    files: ["src/**/*.{js,ts,svelte}"],
    plugins: { whence: { rules: { "import-direction": importDirection } } },
    rules: { "whence/import-direction": "error" },
  },
);
