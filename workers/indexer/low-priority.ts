import { readFileSync, writeFileSync } from 'node:fs';

/** Queries, the window, the user's editor and their builds all come first. */
export const BACKGROUND_NICENESS = 10;
/** Linux takes one change in 100 ms from all processes together. */
const RETRY_MS = 200;

let jobs = 0;
let waitingTasks = 0;
let retry: NodeJS.Timeout | undefined;

/** Under the desktop app the session is the window's too, and a thread's own niceness is enough. */
function leadsItsSession(): boolean {
  const [, , , session] = readFileSync('/proc/self/stat', 'utf8').split(') ').at(-1)?.split(' ') ?? [];
  return Number(session) === process.pid;
}

function setSessionNiceness(): void {
  if (process.platform !== 'linux') return;
  clearTimeout(retry);
  try {
    const niceness = jobs > 0 && waitingTasks === 0 ? BACKGROUND_NICENESS : 0;
    if (leadsItsSession()) writeFileSync('/proc/self/autogroup', String(niceness));
  } catch (error) {
    // Any other failure means a kernel that does not share by session.
    if ((error as NodeJS.ErrnoException).code === 'EAGAIN') retry = setTimeout(setSessionNiceness, RETRY_MS).unref();
  }
}

/**
 * Linux often shares the processor between sessions before it looks at a thread's niceness, and a worker is a session
 * of its own. So the whole indexer gives way, but only while it has work in the background.
 */
export async function atLowPriority<Result>(work: () => Promise<Result>): Promise<Result> {
  if (++jobs === 1) setSessionNiceness();
  try {
    return await work();
  } finally {
    if (--jobs === 0) setSessionNiceness();
  }
}

/** For what a task waits for. On a busy machine, a session that gives way leaves a search next to no processor. */
export async function atUsualPriority<Result>(work: () => Result | Promise<Result>): Promise<Result> {
  if (++waitingTasks === 1 && jobs > 0) setSessionNiceness();
  try {
    return await work();
  } finally {
    if (--waitingTasks === 0 && jobs > 0) setSessionNiceness();
  }
}
