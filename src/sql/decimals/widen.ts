import { foldName } from "../names.ts";
import { decimalType, WIDEST_DECIMAL, type SqlType } from "../types.ts";

/** Takes types that are neither lists nor structs, and gives each back as it is or widened. */
export type WideningRule = (types: SqlType[]) => SqlType[];

const finestOf = (types: SqlType[]): number =>
  types.reduce((finest, type) => (type.kind === "exact" ? Math.max(finest, type.scale) : finest), 0);

/** The values become one type. DuckDB takes the most whole digits, and cuts the scale where 38 are too few for both. */
export const common: WideningRule = (types) => {
  const finest = finestOf(types);
  const isMixed = types.some((type) => type.kind === "exact" && type.scale < finest && type.text.startsWith("DECIMAL"));
  const isInTheWay = (type: SqlType): boolean => type.kind === "exact" && type.whole + finest > WIDEST_DECIMAL;
  return types.map((type) => (isMixed && isInTheWay(type) ? decimalType(WIDEST_DECIMAL, finest) : type));
};

/** The other values are cast to the type of those that decide, whatever that rounds. */
export function decidedBy(decides: (operand: number) => boolean): WideningRule {
  return (types) => {
    const finest = finestOf(types);
    const hasFloats = types.some((type) => type.kind === "other" && /^(DOUBLE|FLOAT)$/.test(type.text));
    return types.map((type, i) => {
      if (!decides(i) || type.kind !== "exact") return type;
      if (hasFloats && !type.text.startsWith("DECIMAL")) return { kind: "other", text: "DOUBLE" };
      return type.scale < finest ? decimalType(WIDEST_DECIMAL, finest) : type;
    });
  };
}

/** The result lies between two values, yet keeps their type. Between whole numbers it is a DOUBLE. */
export function finerBy(places: number): WideningRule {
  return (types) =>
    types.map((type) =>
      type.kind === "exact" && type.text.startsWith("DECIMAL") && type.scale + places <= WIDEST_DECIMAL
        ? decimalType(type.whole, type.scale + places)
        : type,
    );
}

const ABSENT: SqlType = { kind: "other", text: "" };

/** Applies the rule to the numbers that meet, at any depth. A list's elements meet those of another, or a lone value. */
export function widen(types: SqlType[], rule: WideningRule): SqlType[] {
  if (types.some(({ kind }) => kind === "list")) {
    const elements = types.map((type) => (type.kind === "list" ? type.element : type));
    return widen(elements, rule).map((element, i) => (types[i].kind === "list" ? { ...types[i], element } : element));
  }
  if (types.some(({ kind }) => kind === "map")) {
    const [keys, values] = (["key", "value"] as const).map((side) =>
      widen(
        types.map((type) => (type.kind === "map" ? type[side] : ABSENT)),
        rule,
      ),
    );
    return types.map((type, i) => (type.kind === "map" ? { ...type, key: keys[i], value: values[i] } : type));
  }
  if (!types.some(({ kind }) => kind === "struct")) return rule(types);
  const isByPlace = types.some((type) => type.kind === "struct" && type.fields[0].name === undefined);
  return widenFields(types, rule, (name, place) => (isByPlace ? String(place) : foldName(name)));
}

/** Fields of the same key meet. One with no key meets nothing. */
export function widenFields(
  types: SqlType[],
  rule: WideningRule,
  keyOf: (name: string, place: number) => string | undefined,
): SqlType[] {
  const fields = types.map((type) => (type.kind === "struct" ? type.fields : []));
  const keys = fields.map((each) => each.map(({ name }, place) => keyOf(name ?? "", place)));
  const widened = fields.map((each) => [...each]);
  for (const key of new Set(keys.flat())) {
    if (key === undefined) continue;
    const places = keys.map((each) => each.indexOf(key));
    const meeting = places.map((place, i) => fields[i][place]?.type ?? ABSENT);
    widen(meeting, rule).forEach((type, i) => {
      if (places[i] >= 0) widened[i][places[i]] = { ...fields[i][places[i]], type };
    });
  }
  return types.map((type, i) => (type.kind === "struct" ? { ...type, fields: widened[i] } : type));
}
