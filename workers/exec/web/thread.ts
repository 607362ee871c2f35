// The entry of the thread that converts one page.
import { parentPort, workerData } from 'node:worker_threads';
import { toErrorData } from '@shared/errors';
import type { Converted } from './conversion';
import { htmlToMarkdown } from './markdown';

function convert({ html, url }: { html: string; url: string }): Converted {
  try {
    return htmlToMarkdown(html, new URL(url));
  } catch (error) {
    // A thrown error would lose its class on the way.
    return { error: toErrorData(error) };
  }
}

parentPort?.postMessage(convert(workerData as Parameters<typeof convert>[0]));
