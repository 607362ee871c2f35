import type { WebPage, WebResult, WebStatus } from '@shared/domain/web';
import { searchProviderNames, type WebClosure } from '@shared/domain/web-terms';
import {
  bold,
  cyan,
  dim,
  escapeControls,
  green,
  indent,
  lines,
  oneLine,
  paragraphs,
  table,
  yellow,
} from '../terminal/text';
import { describeSteps } from './next-steps';

const closures: Record<WebClosure, string> = {
  offline: 'offline mode closes the network',
  networkTools: 'the setting "networkTools" closes the network',
  project: "this project's network access is off",
};

function describeKey({ keySource, keyVariable, keyMissing }: NonNullable<WebStatus['search']>): string {
  if (keySource !== 'environment') return keySource === 'keychain' ? 'in the keychain' : dim('none');
  return keyMissing ? yellow(`$${keyVariable}, which is not set`) : `$${keyVariable}`;
}

export function describeWeb(status: WebStatus): string {
  const { enabled, closedBy, search } = status;
  const list = (entries: string[]): string => oneLine(entries.join(', ')) || dim('none');
  const whenOn = closedBy ? yellow(`on, but ${closures[closedBy]}`) : green('on');
  const next: [string, string] = enabled ? ['web fetch URL', 'try a page'] : ['web on', 'offer the tools to tasks'];
  return paragraphs(
    table([
      ['Web tools', enabled ? whenOn : 'off'],
      ['Search', search ? `${searchProviderNames[search.provider]} at ${search.url}` : dim('not set up')],
      ...(search ? [['Key', describeKey(search)]] : []),
      ['Private hosts', list(status.privateHosts)],
      ['Allowed domains', list(status.allowedDomains)],
      ['Denied domains', list(status.deniedDomains)],
    ]),
    describeSteps(search ? [next] : [next, ['web setup --searxng URL', 'name a search service']]),
  );
}

export function describePage({ url, title, text, part, parts }: WebPage): string {
  return paragraphs(
    lines(title && bold(oneLine(title)), dim(url)),
    escapeControls(text).trimEnd() || 'The page has no text. It may need scripts, which are not run.',
    parts > 1 && dim(`Part ${part} of ${parts}.${part < parts ? ` Add --part ${part + 1} for the next.` : ''}`),
  );
}

export function describeResults(results: WebResult[]): string {
  const entries = results.map(({ title, url, snippet }) =>
    lines(bold(oneLine(title)), indent(lines(cyan(url), oneLine(snippet)))),
  );
  return paragraphs(...entries) || 'Nothing was found.';
}
