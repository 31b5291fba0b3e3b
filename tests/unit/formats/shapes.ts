/** The part of a valibot schema that says what it is made of. */
interface Schema {
  type: string;
  entries?: Record<string, Schema>;
  wrapped?: Schema;
  item?: Schema;
  value?: Schema;
  key?: unknown;
  options?: readonly unknown[];
  literal?: unknown;
  getter?: (input: unknown) => Schema;
}

/** One thing that a schema allows, such as an optional field or a variant, and how to tell it in a value. */
interface Branch {
  label: string;
  schema?: Schema;
  /** The parts of the value that take this branch. */
  take(value): unknown[];
}

const when = (label: string, holds: (value) => boolean, schema?: Schema): Branch => ({
  label,
  schema,
  take: (value) => (holds(value) ? [value] : []),
});
const equalTo = (wanted: unknown) => when(`=${wanted}`, (value) => value === wanted);
const valuesOf = (schema: Schema) => schema.options ?? [schema.literal];

function branchesOf(schema: Schema): Branch[] {
  switch (schema.type) {
    case "object":
    case "loose_object":
      return Object.entries(schema.entries!).map(([key, entry]) => ({
        label: `.${key}`,
        schema: entry,
        take: (value) => (value[key] === undefined ? [] : [value[key]]),
      }));
    case "optional":
      // A flag that may be absent is not written when it is off.
      return schema.wrapped!.type === "boolean" ? [equalTo(true)] : [when("", () => true, schema.wrapped)];
    case "nullable":
      return [equalTo(null), when("", (value) => value !== null, schema.wrapped)];
    case "array":
    case "record":
      return [{ label: "[]", schema: schema.item ?? schema.value, take: Object.values }];
    case "variant":
      return (schema.options as Schema[]).map((option) => {
        const tags = valuesOf(option.entries![schema.key as string]);
        return when(`(${tags.join("|")})`, (value) => tags.includes(value[schema.key as string]), option);
      });
    case "lazy":
      // A packed snapshot holds either the thing itself, or a word that stands for it.
      return [{}, "same"].map((sample) =>
        when(`(${typeof sample})`, (value) => typeof value === typeof sample, schema.getter!(sample)),
      );
    case "picklist":
      return schema.options!.map(equalTo);
    case "boolean":
      return [true, false].map(equalTo);
    case "literal":
    case "string":
    case "number":
    case "unknown":
      return [];
    default:
      throw new Error(`A schema of the type ${schema.type} cannot be walked. Add a case for it.`);
  }
}

/** Compares values with all that their schemas allow. A schema that is used in several places counts once. */
export class Coverage {
  readonly #branches = new Map<Schema, Branch[]>();
  readonly #unmet = new Map<Branch, string>();
  /** The fields in the values that their schemas lack, and that reading would therefore drop. */
  readonly unknown = new Set<string>();

  /** The paths of the fields and variants that no value has had. */
  get unmet(): string[] {
    return [...new Set(this.#unmet.values())];
  }

  add(schema: Schema, value: unknown, path: string): void {
    this.#learn(schema, path);
    for (const key of schema.type === "object" ? Object.keys(value as object) : []) {
      if (!Object.hasOwn(schema.entries!, key)) this.unknown.add(`${path}.${key}`);
    }
    for (const branch of this.#branches.get(schema)!) {
      for (const part of branch.take(value)) {
        this.#unmet.delete(branch);
        if (branch.schema) this.add(branch.schema, part, path + branch.label);
      }
    }
  }

  #learn(schema: Schema, path: string): void {
    if (this.#branches.has(schema)) return;
    const branches = branchesOf(schema);
    this.#branches.set(schema, branches);
    for (const branch of branches) {
      this.#unmet.set(branch, path + branch.label);
      if (branch.schema) this.#learn(branch.schema, path + branch.label);
    }
  }
}
