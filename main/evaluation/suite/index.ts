// The tasks are text that the bundler takes in, so they ship inside the broker and no tool takes them for our own code.
import type { SuiteEntry } from '@shared/domain/evaluation';
import type { SuiteLanguage } from '@shared/domain/evaluation-terms';
import goErrorStatus from './go-error-status.task?raw';
import goPreview from './go-preview.task?raw';
import goRateLimit from './go-rate-limit.task?raw';
import goRecentLines from './go-recent-lines.task?raw';
import jsDuration from './js-duration.task?raw';
import jsPagination from './js-pagination.task?raw';
import jsRequestCache from './js-request-cache.task?raw';
import jsSharedSlug from './js-shared-slug.task?raw';
import pyBuildOrder from './py-build-order.task?raw';
import pyFreeSlots from './py-free-slots.task?raw';
import pyInvoiceExport from './py-invoice-export.task?raw';
import pyLeakingSettings from './py-leaking-settings.task?raw';
import { toolchains } from './toolchains';

export interface SuiteTask extends SuiteEntry {
  /** All that the model gets. */
  files: Record<string, string>;
  /** The files that the reference solution changes or adds, whole. */
  solution: Record<string, string>;
  hiddenTests: string;
}

/** Each part begins with a line `=== goal`, `=== file PATH`, `=== solution PATH` or `=== hidden`. */
function parseTask(id: string, language: SuiteLanguage, text: string): SuiteTask {
  const parts = text.split(/^=== /m).map((part) => {
    const end = part.indexOf('\n');
    const [kind, path = ''] = part.slice(0, end).split(' ');
    return { kind, path, body: part.slice(end + 1) };
  });
  const filesOf = (wanted: string): Record<string, string> =>
    Object.fromEntries(parts.filter(({ kind }) => kind === wanted).map(({ path, body }) => [path, body]));
  const bodyOf = (wanted: string): string => parts.find(({ kind }) => kind === wanted)?.body ?? '';
  return {
    id,
    language,
    goal: bodyOf('goal').trim(),
    files: { ...toolchains[language].files, ...filesOf('file') },
    solution: filesOf('solution'),
    hiddenTests: bodyOf('hidden'),
  };
}

export const suite: SuiteTask[] = [
  parseTask('js-pagination', 'javascript', jsPagination),
  parseTask('js-duration', 'javascript', jsDuration),
  parseTask('js-request-cache', 'javascript', jsRequestCache),
  parseTask('js-shared-slug', 'javascript', jsSharedSlug),
  parseTask('py-leaking-settings', 'python', pyLeakingSettings),
  parseTask('py-free-slots', 'python', pyFreeSlots),
  parseTask('py-invoice-export', 'python', pyInvoiceExport),
  parseTask('py-build-order', 'python', pyBuildOrder),
  parseTask('go-recent-lines', 'go', goRecentLines),
  parseTask('go-error-status', 'go', goErrorStatus),
  parseTask('go-preview', 'go', goPreview),
  parseTask('go-rate-limit', 'go', goRateLimit),
];
