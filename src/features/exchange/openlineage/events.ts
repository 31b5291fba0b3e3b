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
