import { expect, type Page } from '@playwright/test';

const targets = { longestTaskMs: 100, heapMb: 300 };
const HEAP_SAMPLE_MS = 250;

/**
 * Watches the page from now on. The function that it gives ends the watch, prints the figures under `name`, and holds
 * them against the targets. Chromium reports only tasks of over 50 ms, so 0 means that there was none.
 */
export async function watchMainThread(page: Page) {
  const devtools = await page.context().newCDPSession(page);
  const watch = await page.evaluateHandle(() => {
    const tasks: PerformanceEntry[] = [];
    const observer = new PerformanceObserver((list) => tasks.push(...list.getEntries()));
    observer.observe({ type: 'longtask' });
    return { tasks, observer };
  });
  let peakBytes = 0;
  async function sample() {
    peakBytes = Math.max(peakBytes, (await devtools.send('Runtime.getHeapUsage')).usedSize);
  }
  const timer = setInterval(() => sample().catch(() => clearInterval(timer)), HEAP_SAMPLE_MS);

  return async function finish(name: string) {
    clearInterval(timer);
    await sample();
    const durations = await watch.evaluate(({ tasks, observer }) => {
      tasks.push(...observer.takeRecords());
      observer.disconnect();
      return tasks.map(({ duration }) => Math.round(duration));
    });
    const figures = { longestTaskMs: Math.max(0, ...durations), heapMb: Math.round(peakBytes / 2 ** 20) };
    console.log(
      `${name}: longest task ${figures.longestTaskMs} ms, ${durations.length} over 50 ms, heap ${figures.heapMb} MB`,
    );
    expect.soft(figures.longestTaskMs, name).toBeLessThanOrEqual(targets.longestTaskMs);
    expect.soft(figures.heapMb, name).toBeLessThan(targets.heapMb);
    return figures;
  };
}
