/** Runs one job at a time. Of those that come meanwhile, only the newest is kept. */
export function newestOnly(failed: (error: unknown) => void): (job: () => Promise<void>) => void {
  let waiting: (() => Promise<void>) | undefined;
  let running = false;
  const drain = async () => {
    running = true;
    while (waiting) {
      const job = waiting;
      waiting = undefined;
      await job().catch(failed);
    }
    running = false;
  };
  return (job) => {
    waiting = job;
    if (!running) void drain();
  };
}

/** Joins the pages of a list. */
export async function allPages<Page extends { next_page_token: string }, Item>(
  fetchPage: (request: { page_token: string }) => Promise<Page>,
  itemsOf: (page: Page) => Item[],
): Promise<Item[]> {
  const items: Item[] = [];
  let token = "";
  do {
    const page = await fetchPage({ page_token: token });
    items.push(...itemsOf(page));
    token = page.next_page_token;
  } while (token);
  return items;
}
