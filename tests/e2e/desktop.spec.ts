import { expect, onDesktop, test } from './window';

// Not a skip: in a browser there is nothing here to run.
if (onDesktop) {
  test("the app is the broker, and its page has nothing of Node's or the system's", async ({ openWindow }) => {
    const { page, json } = await openWindow();
    expect((await json(['status'])).broker).toMatchObject({ host: 'desktop' });
    expect(await page.evaluate(() => ['require', 'process', 'forgepilot'].filter((name) => name in window))).toEqual([
      'forgepilot',
    ]);
    expect(await page.evaluate(() => window.open('forgepilot://app/'))).toBeNull();
    await expect(page.evaluate(() => navigator.clipboard.readText())).rejects.toThrow('NotAllowedError');
  });
}
