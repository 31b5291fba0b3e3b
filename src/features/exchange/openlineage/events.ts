import { sha256Of } from "../../../model/ids.ts";
import type { JobRun } from "./jobs.ts";
import { facet, PRODUCER, RUN_EVENT_SCHEMA, type RunEvent } from "./spec.ts";
import type { Period } from "./steps.ts";

export interface Identity {
  runId: string;
  namespace: string;
  name: string;
}

/** The START of a job's run, and its end. Only the end says what came of it. */
export function eventPair(job: JobRun, own: Identity, period: Period, parent?: Identity): [RunEvent, RunEvent] {
  const runFacets = {
    ...(parent &&
      facet("parent", { run: { runId: parent.runId }, job: { namespace: parent.namespace, name: parent.name } })),
    ...(job.own && facet("whence_run", job.own)),
  };
  const jobType = facet("jobType", { processingType: "BATCH", integration: "WHENCE", jobType: job.type });
  const start: RunEvent = {
    eventType: "START",
    eventTime: new Date(period.start).toISOString(),
    producer: PRODUCER,
    schemaURL: RUN_EVENT_SCHEMA,
    run: { runId: own.runId, facets: runFacets },
    job: { namespace: own.namespace, name: own.name, facets: { ...jobType, ...job.jobFacets } },
    inputs: job.inputs.map(({ inputFacets, ...dataset }) => dataset),
    outputs: [],
  };
  const error = job.error ? facet("errorMessage", { message: job.error, programmingLanguage: "SQL" }) : {};
  const end: RunEvent = {
    ...start,
    eventType: job.ending,
    eventTime: new Date(period.end).toISOString(),
    run: { runId: own.runId, facets: { ...runFacets, ...error } },
    inputs: job.inputs,
    outputs: job.outputs,
  };
  return [start, end];
}

const UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i;

const digest = (text: string): Promise<string> => sha256Of(new TextEncoder().encode(text));

/** The id itself where it is a UUID, as all that Whence makes are. Else a version 8 UUID that only the text decides. */
export async function uuidFor(id: string): Promise<string> {
  if (UUID.test(id)) return id;
  const hex = await digest(id);
  return `${hex.slice(0, 8)}-${hex.slice(8, 12)}-8${hex.slice(12, 15)}-8${hex.slice(15, 18)}-${hex.slice(18, 30)}`;
}

/** Marquez takes only a few ASCII characters in a namespace. Where that loses letters, a hash keeps names apart. */
export async function namespaceOf(workspaceName: string): Promise<string> {
  const plain = workspaceName.replace(/[^\w.-]+/g, "_").slice(0, 200);
  const suffix = /^[\w. -]{1,200}$/.test(workspaceName) ? "" : `-${(await digest(workspaceName)).slice(0, 8)}`;
  return `whence.${plain}${suffix}`;
}
