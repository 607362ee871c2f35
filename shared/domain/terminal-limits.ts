/** Of one `terminals.write`. In UTF-8 or JSON it then stays near the 64 KB of any other message. */
export const MAX_INPUT_LENGTH = 16 * 1024;
/** Base64 makes 64 KB of it. */
export const CHUNK_BYTES = 48 * 1024;
/** For each user. A shell costs a few megabytes, and its screen in the window some more. */
export const MAX_RUNNING_TERMINALS = 16;
/** For each user. With the limit on each one's output, it bounds the disk that terminals take. */
export const MAX_ENDED_TERMINALS = 16;
export const KEEP_ENDED_DAYS = 7;
/** The newest output of a terminal that is always on disk. `yes` would otherwise fill a disk in an hour. */
export const KEPT_OUTPUT_BYTES = 256_000_000;
