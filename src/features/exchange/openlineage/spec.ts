/** The parts of OpenLineage 2-0-2 that Whence writes. */

import { mapPaced } from "../../../model/pace.ts";

export const PRODUCER = "urn:whence:openlineage";

const SPEC = "https://openlineage.io/spec";
const CORE = `${SPEC}/2-0-2/OpenLineage.json#/$defs`;
export const RUN_EVENT_SCHEMA = `${CORE}/RunEvent`;

function standard(version: string, name: string): string {
  return `${SPEC}/facets/${version}/${name}.json#/$defs/${name}`;
}

const FACET_SCHEMAS = {
  columnLineage: standard("1-2-0", "ColumnLineageDatasetFacet"),
  dataQualityAssertions: standard("1-1-0", "DataQualityAssertionsDatasetFacet"),
  errorMessage: standard("1-0-1", "ErrorMessageRunFacet"),
  jobType: standard("2-0-4", "JobTypeJobFacet"),
  outputStatistics: standard("1-0-2", "OutputStatisticsOutputDatasetFacet"),
  parent: standard("1-2-0", "ParentRunFacet"),
  schema: standard("1-2-0", "SchemaDatasetFacet"),
  sql: standard("1-1-0", "SQLJobFacet"),
  version: standard("1-0-1", "DatasetVersionDatasetFacet"),
  whence_run: `${CORE}/RunFacet`,
};

type FacetName = keyof typeof FACET_SCHEMAS;
export type Facets = Partial<Record<FacetName, { _producer: string; _schemaURL: string }>>;

export function facet(name: FacetName, fields: object): Facets {
  return { [name]: { _producer: PRODUCER, _schemaURL: FACET_SCHEMAS[name], ...fields } };
}

export interface Dataset {
  namespace: string;
  name: string;
  facets: Facets;
  inputFacets?: Facets;
  outputFacets?: Facets;
}

export type Ending = "COMPLETE" | "FAIL" | "ABORT";

export interface RunEvent {
  eventType: "START" | Ending;
  eventTime: string;
  producer: string;
  schemaURL: string;
  run: { runId: string; facets: Facets };
  job: { namespace: string; name: string; facets: Facets };
  inputs: Dataset[];
  outputs: Dataset[];
}

/** Making a Blob copies its text, so it is made of parts. */
const EVENTS_A_PART = 200;

export async function toJsonLines(events: readonly RunEvent[]): Promise<Blob> {
  // Some readers also break lines at these, which JSON.stringify leaves bare.
  const escape = (mark: string): string => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`;
  const lineOf = (event: RunEvent): string => `${JSON.stringify(event).replace(/[\u0085\u2028\u2029]/g, escape)}\n`;
  const parts: Blob[] = [];
  for (let at = 0; at < events.length; at += EVENTS_A_PART) {
    parts.push(new Blob([(await mapPaced(events.slice(at, at + EVENTS_A_PART), lineOf)).join("")]));
  }
  return new Blob(parts, { type: "application/x-ndjson" });
}
