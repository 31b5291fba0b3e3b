const LONGEST_TURN_MS = 20;

/** The present task, from when it was first asked about. All paced work shares it, since one task can hold several loops. */
let turn: { since: number; ended: Promise<void> } | undefined;

function presentTurn(): NonNullable<typeof turn> {
  return (turn ??= {
    since: performance.now(),
    ended: new Promise((resolve) => {
      // Unlike a timer, a message is not slowed in a hidden tab.
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = (): void => {
        port1.close();
        turn = undefined;
        resolve();
      };
      port2.postMessage(null);
    }),
  });
}

/** Lets the page have a turn, if the work since its last one has taken a while. */
export async function giveWay(): Promise<void> {
  while (performance.now() - presentTurn().since > LONGEST_TURN_MS) await presentTurn().ended;
}

/** The items one by one, giving way between them. */
export async function* paced<Item>(items: Iterable<Item>): AsyncGenerator<Item> {
  await giveWay();
  for (const item of items) {
    yield item;
    await giveWay();
  }
}

/** As `map`, giving way between the items. */
export async function mapPaced<Item, Result>(items: Iterable<Item>, each: (item: Item) => Result): Promise<Result[]> {
  const results: Result[] = [];
  for await (const item of paced(items)) results.push(each(item));
  return results;
}
