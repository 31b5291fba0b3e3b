export const SCHEMAS = "http://schemas.openxmlformats.org";
export const MAIN = `xmlns="${SCHEMAS}/spreadsheetml/2006/main"`;
export const RELATIONS = `${SCHEMAS}/officeDocument/2006/relationships`;

const MAY_NEED_ESCAPES = /[_<>&"'\p{Cc}\ufffe\uffff]/u;

/**
 * What XML cannot hold is written _x0001_, and so text that would look like that is escaped too. So is a quote after
 * "=", since in a cell with no address SheetJS takes the text color='red' for one.
 */
export function xmlText(text: string): string {
  if (!MAY_NEED_ESCAPES.test(text)) return text;
  return text
    .replace(/_(?=x[0-9a-f]{4}[_\p{Cc}\ufffe\uffff])|[^\P{Cc}\t\n]|[\ufffe\uffff]/giu, (found) => {
      return `_x${found.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}_`;
    })
    .replace(/[<>&"]|(?<==)'/g, (found) => `&#${found.charCodeAt(0)};`);
}

/** Nothing where there are no children, since the schema allows few lists to be empty. */
export function listXml(tag: string, children: readonly string[]): string {
  return children.length > 0 ? `<${tag} count="${children.length}">${children.join("")}</${tag}>` : "";
}
