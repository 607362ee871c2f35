/** As many as one tenant's setting can ask for, so that a person alone never meets it. */
export const DEFAULT_SERVER_LIMIT = 32;
/** Each running task is two processes. */
export const MAX_SERVER_LIMIT = 256;
