/** A page of the app. People keep and share these addresses, so every later release has to read them. */
export type Address =
  | { page: "notebook" }
  | { page: "transformations" }
  | { page: "plan" }
  | { page: "reports" }
  | { page: "node"; name: string }
  /** With the id of a run, that run as it was, and with `name`, the node that had this name in it. */
  | { page: "history"; run?: string; name?: string }
  /** Ids of runs. `before` defaults to the last run in which the node differed, and `after` to the present. */
  | { page: "compare"; name: string; before?: string; after?: string }
  | { page: "unknown"; hash: string };

export function hashOf(address: Address): string {
  switch (address.page) {
    case "notebook":
      return "#/";
    case "transformations":
    case "plan":
    case "reports":
      return `#/${address.page}`;
    case "node":
      return `#/node/${encode(address.name)}`;
    case "history": {
      const { run, name } = address;
      if (run === undefined) return "#/history";
      return `#/history/${encode(run)}${name === undefined ? "" : `/${encode(name)}`}`;
    }
    case "compare": {
      const { name, before, after } = address;
      const runs = new URLSearchParams({ ...(before && { before }), ...(after && { after }) }).toString();
      return `#/compare/${encode(name)}${runs && `?${runs}`}`;
    }
    case "unknown":
      return address.hash;
  }
}

export function addressOf(hash: string): Address {
  if (/^#?\/?$/.test(hash)) return { page: "notebook" };
  for (const page of ["transformations", "plan", "reports", "history"] as const) {
    if (hash === `#/${page}` || hash === `#/${page}/`) return { page };
  }

  const node = /^#\/node\/(.+)$/s.exec(hash);
  if (node) return { page: "node", name: decode(node[1]) };

  const past = /^#\/history\/([^/]+)(?:\/(.*))?$/s.exec(hash);
  if (past) return { page: "history", run: decode(past[1]), ...(past[2] && { name: decode(past[2]) }) };

  const compared = /^#\/compare\/([^?]+)(\?.*)?$/s.exec(hash);
  if (!compared) return { page: "unknown", hash };
  const runs = new URLSearchParams(compared[2]);
  const [before, after] = [runs.get("before"), runs.get("after")];
  return { page: "compare", name: decode(compared[1]), ...(before && { before }), ...(after && { after }) };
}

function encode(text: string): string {
  return encodeURIComponent(text.replace(/\p{Surrogate}/gu, "\uFFFD"));
}

function decode(part: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    // Typed by hand, with a percent sign that stands for itself.
    return part;
  }
}
