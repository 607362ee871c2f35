import type { ModelOverview, RawRequests, Routes } from '@shared/api/models';
import type { ConnectionTest, ModelProfile } from '@shared/domain/model';
import type { ModelCheck } from '@shared/domain/model-check';
import { modelPresets } from '@shared/domain/model-presets';
import type { Candidate, Route, Routing } from '@shared/domain/model-routing';
import { DEFAULT_KEY_VARIABLE, modelDuties } from '@shared/domain/model-terms';
import { count, dim, duration, green, lines, oneLine, paragraphs, table, yellow } from '../terminal/text';
import { typed } from './next-steps';

export const amount = (value: number): string => value.toLocaleString('en-US');
const percent = (share: number): string => `${Math.round(share * 100)}%`;

export function debugWarning(isOn: boolean): string | false {
  const stop = typed('models debug off --delete');
  return isOn && yellow(`Debug mode is on: every request is kept on disk, with your code. End it with: ${stop}`);
}

function keyOf({ keySource, keyVariable = DEFAULT_KEY_VARIABLE }: ModelProfile): string {
  return keySource === 'environment' && keyVariable !== DEFAULT_KEY_VARIABLE ? `$${keyVariable}` : keySource;
}

function describeRouter({ strategy, fallback, allowRemote, tag }: Routing): string {
  return [
    strategy === 'off' ? 'The router is off.' : `The router chooses by ${strategy}.`,
    `Fallback is ${fallback ? 'on' : 'off'}.`,
    `A remote model ${allowRemote ? 'may replace' : 'never replaces'} a local one.`,
    tag !== null && `Only models tagged ${oneLine(tag)} are considered.`,
  ]
    .filter(Boolean)
    .join(' ');
}

export function describeOverview({ profiles, active, defaultProfile, routing }: ModelOverview): string {
  const rows = profiles.map((profile) => {
    const { name, provider, model, baseUrl, tags = [] } = profile;
    const duties = modelDuties.filter((duty) => routing.assignments[duty] === name);
    const mark = name === defaultProfile ? green('*') : '';
    return [mark, name, provider, model, baseUrl, keyOf(profile), duties.join(','), tags.join(',')].map(oneLine);
  });
  return lines(
    rows.length > 0 && table([['', 'NAME', 'PROVIDER', 'MODEL', 'URL', 'KEY', 'ASSIGNED', 'TAGS'].map(dim), ...rows]),
    active?.source === 'environment' && `New tasks use ${active.model}, which the FORGEPILOT_* variables name.`,
    !active && `No model is in use. Add one with: ${typed('models add')}`,
    (routing.strategy !== 'off' || routing.fallback) && describeRouter(routing),
    debugWarning(routing.debug),
  );
}

export function describeCheck({ context, toolCalls, edits, compact }: ModelCheck): string {
  const { usable, window, largestTried } = context;
  const reach = usable >= largestTried ? `at least ${amount(usable)}` : amount(usable);
  return table([
    ['Usable context', `${reach} tokens, in a window of ${amount(window)}`],
    ['Tool calls', `${toolCalls.passed} of ${toolCalls.of}`],
    ['Edits', `${edits.passed} of ${edits.of}`],
    ['Suits it', compact ? 'fewer tools and a shorter prompt' : 'all tools and the full prompt'],
  ]);
}

export function describeProfile(profile: ModelProfile): string {
  const { prices, headers, lastCheck, createdAt, keySource, keyVariable, ...plain } = profile;
  const rows = [
    ...Object.entries(plain).flatMap(([name, value]) => (value === null ? [] : [[name, String(value)]])),
    ['key', keyOf(profile)],
    ...Object.entries(prices ?? {}).map(([kind, price]) => [`${kind} price`, `$${price} for a million tokens`]),
    ...headers.map(({ name, text, variable }) => [
      'header',
      `${name}: ${text ?? (variable ? `$${variable}` : '(in the keychain)')}`,
    ]),
  ];
  return paragraphs(
    table(rows.map(([name = '', value = '']) => [dim(name), oneLine(value)])),
    lastCheck && describeCheck(lastCheck),
  );
}

export function describeTest({ latencyMs, callsTools }: ConnectionTest): string {
  const answered = `The model answered in ${duration(latencyMs)}`;
  return callsTools
    ? `${green('✓')} ${answered}, and calls tools.`
    : `${yellow('!')} ${answered}, but did not call a tool. Tasks need a model that does.`;
}

export function describePresets(): string {
  const rows = Object.entries(modelPresets).map(([name, { provider, baseUrl, needsKey }]) => [
    name,
    provider,
    baseUrl,
    needsKey ? 'needed' : '',
  ]);
  return paragraphs(
    table([['PRESET', 'PROVIDER', 'URL', 'KEY'].map(dim), ...rows]),
    `For example: ${typed('models add deepseek-chat --preset deepseek --key-env DEEPSEEK_API_KEY')}`,
  );
}

const reasons: Record<Route['reason'], string> = {
  environment: 'the FORGEPILOT_* variables name it',
  assigned: 'assigned',
  default: 'the default',
  router: "the router's choice",
  summariser: "the summariser's",
  cheapest: 'the cheapest allowed',
  parent: 'that of the role it works for',
  none: 'none is assigned',
};
const barriers: Record<Route['skipped'][number]['why'], string> = {
  remote: 'is remote, and would replace a local model',
  offline: 'is remote, and offline mode is on',
  refused: 'is remote, and remote models are refused',
  tag: 'lacks the tag',
};

export function describeCandidates(candidates: Candidate[]): string {
  const time = (milliseconds: number | null): string => (milliseconds === null ? '-' : duration(milliseconds));
  const rows = candidates.map(({ name, local, price, capability, record }) => [
    oneLine(name),
    local ? 'local' : 'remote',
    price === null ? '-' : `$${Number(price.toFixed(3))}`,
    percent(capability),
    record.requests > 0 ? `${record.requests - record.failures} of ${record.requests}` : '-',
    time(record.firstTokenMs),
    time(record.durationMs),
  ]);
  return table([['NAME', 'WHERE', 'PRICE', 'CAPABILITY', 'SUCCEEDED', 'FIRST TOKEN', 'REPLY'].map(dim), ...rows]);
}

export function describeRoutes({ routing, routes, candidates }: Routes): string {
  const rows = routes.map(({ duty, reason, order: [first = '-', ...rest] }) =>
    [duty, first, reasons[reason], rest.join(', ')].map(oneLine),
  );
  const skips = routes.flatMap(({ duty, skipped }) =>
    skipped.map(({ name, why }) => ({ duty, text: `${oneLine(name)} ${barriers[why]}` })),
  );
  const passedOver = [...new Set(skips.map(({ text }) => text))].map((text) => {
    const duties = skips.filter((skip) => skip.text === text).map(({ duty }) => duty);
    return `${text} ${dim(`(passed over for ${duties.join(', ')})`)}`;
  });
  return paragraphs(
    describeRouter(routing),
    table([['FOR', 'MODEL', 'WHY', 'THEN'].map(dim), ...rows]),
    lines(...passedOver),
    candidates.length > 0 && describeCandidates(candidates),
    debugWarning(routing.debug),
  );
}

export function describeRawRequests({ debug, folder, files }: RawRequests): string {
  return lines(
    debugWarning(debug) || 'Debug mode is off.',
    (debug || files > 0) && `${count(files, 'raw request')} in ${folder}`,
    !debug && files > 0 && `Delete them with: ${typed('models debug --delete')}`,
  );
}
