declare module 'js-yaml' {
  /** Reads every scalar as the string that was written. */
  export const FAILSAFE_SCHEMA: object;
  export function loadAll(text: string, iterator: null, options: { schema: object }): unknown[];
}
