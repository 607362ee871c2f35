import type { ContextItem } from '@shared/domain/context';
import { translate } from '../../locales/received';

/** Any other reason for a result is the model's. */
const ownReasonsOfResults = ['The model called it', 'The engine passed it on'];

/** A call, a message and a file go by their own words or path. ForgePilot names the other items. */
export function titleOf({ id, source, title }: ContextItem): string {
  return source === 'result' || id.startsWith('message-') || title.startsWith(id) ? title : translate(title);
}

export function reasonOf({ source, reason }: ContextItem): string {
  return source === 'result' && !ownReasonsOfResults.includes(reason) ? reason : translate(reason);
}

/** A conversation is named after its role, as in `reviewer-2`. */
export function nameOfThread(thread: string): string {
  return thread.replace(/^[a-z]+/, (role) => translate(role));
}
