// A large page takes seconds to convert, which the task's other tools and its commands' output should not wait for.
import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { type ErrorData, ForgeError } from '@shared/errors';
import { distPath } from '@shared/node/installation';
import pLimit from 'p-limit';

interface PageText {
  title: string;
  text: string;
}

export type Converted = PageText | { error: ErrorData };

/** A page of several megabytes takes hundreds in memory, until its thread ends. */
const oneAtATime = pLimit(1);

export function convertOnThread(html: string, url: URL, signal?: AbortSignal): Promise<PageText> {
  return oneAtATime(async () => {
    const thread = new Worker(distPath('exec', 'page-thread.js'), { workerData: { html, url: url.href } });
    try {
      const [converted] = (await once(thread, 'message', { signal })) as [Converted];
      if ('error' in converted) throw ForgeError.from(converted.error);
      return converted;
    } catch (error) {
      throw signal?.aborted ? new ForgeError('CANCELLED', 'The request was cancelled.') : error;
    } finally {
      await thread.terminate();
    }
  });
}
