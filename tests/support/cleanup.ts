/** Registers work for the end of the current test. Vitest's `onTestFinished` is one; Playwright's fixtures make their own. */
export type Defer = (cleanUp: () => void | Promise<void>) => void;
