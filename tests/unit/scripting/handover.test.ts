import { expect, test } from "vitest";
import { createWhence } from "../../../src/app/scripting/whence.ts";
import { openManager } from "../../support/session.ts";

test("OpenLineage events name the runs as a script knows them, in the namespace that it chooses", async () => {
  const whence = createWhence(openManager());
  expect(await whence.exportOpenLineage()).toEqual([]);
  void whence.setCell("one", "SELECT 1");
  const running = whence.run();
  const events = await whence.exportOpenLineage({ namespace: "finance" });
  expect(events.at(-1)).toMatchObject({
    eventType: "COMPLETE",
    run: { runId: (await running).id },
    job: { namespace: "finance" },
  });
  await expect(whence.exportOpenLineage({ namespace: "a b" })).rejects.toMatchObject({ code: "bad-argument" });
});
