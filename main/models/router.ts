// Which saved model does what, and which follow if it fails. It is pure, so the same code chooses and explains.
import type { Candidate, Route, Routing, TrackRecord } from '@shared/domain/model-routing';
import type { ModelDuty, RoutingStrategy } from '@shared/domain/model-terms';
import { isLocal } from './connection';
import type { ModelProfileRow } from './tables';

/** An agent sends its whole conversation for each short reply. */
const INPUT_SHARE = 0.9;
/** Below this a model goes behind all others, or a free one that never answers would always be the cheapest. */
const MIN_SUCCESS = 0.5;
/** A model that passed less of its check than this answers, but gets no work done. */
const MIN_CHECKED_CAPABILITY = 0.25;
/** For a model that has not been checked. */
const capabilityOfTag: Record<string, number> = { strong: 0.9, weak: 0.2 };
const UNKNOWN_CAPABILITY = 0.5;
/** Each may use up its retries first, which takes half a minute. */
const MAX_FALLBACKS = 3;

export interface Contender extends Candidate {
  profile: ModelProfileRow;
}

export interface Situation {
  contenders: Contender[];
  routing: Routing;
  offline: boolean;
  refusesRemote?: boolean;
}

function capabilityOf({ lastCheck, options }: ModelProfileRow): number {
  if (!lastCheck) return options.tags?.map((tag) => capabilityOfTag[tag]).find(Number.isFinite) ?? UNKNOWN_CAPABILITY;
  const { toolCalls, edits } = lastCheck;
  return (toolCalls.passed + edits.passed) / Math.max(toolCalls.of + edits.of, 1);
}

export function contenderOf(profile: ModelProfileRow, record: TrackRecord): Contender {
  const { name, prices } = profile;
  const local = isLocal(profile);
  const unpriced = local ? 0 : null;
  return {
    profile,
    name,
    local,
    price: prices ? prices.input * INPUT_SHARE + prices.output * (1 - INPUT_SHARE) : unpriced,
    capability: capabilityOf(profile),
    // One success is granted, so that a new model gets a chance and one failure is not the end of it.
    success: (record.requests - record.failures + 1) / (record.requests + 1),
    record,
  };
}

/** Less is better. Dividing by the share of successes gives what one good reply is expected to take. */
const burdens: Record<RoutingStrategy, (contender: Contender) => number> = {
  off: ({ profile }) => (profile.isDefault ? 0 : 1),
  cost: ({ price, success }) => (price ?? Number.MAX_VALUE) / success,
  // One that has not been timed comes first, or it never would be.
  latency: ({ record, success }) => (record.durationMs ?? 0) / success,
  capability: ({ capability, success }) => -capability * success,
};

const isFailing = ({ success, record, capability, profile }: Contender): boolean =>
  success < MIN_SUCCESS ||
  (profile.lastCheck !== null && capability < MIN_CHECKED_CAPABILITY) ||
  (record.requests > 0 && record.failures === record.requests);

function ranked(contenders: Contender[], strategy: RoutingStrategy): Contender[] {
  const burden = burdens[strategy];
  return contenders.toSorted(
    (one, other) =>
      Number(isFailing(one)) - Number(isFailing(other)) ||
      burden(one) - burden(other) ||
      other.success - one.success ||
      Number(other.profile.isDefault) - Number(one.profile.isDefault),
  );
}

type Skip = Route['skipped'][number];

/** Why `contender` may not take the place of `chosen`. */
function barrier(
  { routing, offline, refusesRemote }: Situation,
  chosen: Contender,
  contender: Contender,
): Skip['why'] | null {
  if (contender.local) return null;
  if (offline) return 'offline';
  if (refusesRemote) return 'refused';
  return chosen.local && !routing.allowRemote ? 'remote' : null;
}

/** The profiles that may stand in for `anchor`, itself among them, and why the others may not. */
function pool(situation: Situation, anchor: Contender): { allowed: Contender[]; skipped: Skip[] } {
  const { tag, assignments } = situation.routing;
  const [allowed, skipped]: [Contender[], Skip[]] = [[], []];
  for (const contender of situation.contenders) {
    const { name, profile } = contender;
    if (contender !== anchor && (profile.options.embeddings || name === assignments.embedding)) continue;
    const lacksTag = tag !== null && !profile.options.tags?.includes(tag);
    const why = barrier(situation, anchor, contender) ?? (lacksTag ? 'tag' : null);
    if (why) skipped.push({ name, why });
    else allowed.push(contender);
  }
  return { allowed, skipped };
}

interface Lead {
  reason: Route['reason'];
  first: Contender;
  /** What the user chose, of which `first` may be a stand-in. */
  anchor: Contender;
}

const named = ({ contenders }: Situation, name: string | undefined): Contender | undefined =>
  contenders.find((contender) => contender.name === name);

function leadOfRole(situation: Situation): Lead | null {
  const { strategy } = situation.routing;
  const anchor = situation.contenders.find(({ profile }) => profile.isDefault);
  if (!anchor) return null;
  const [best] = strategy === 'off' ? [] : ranked(pool(situation, anchor).allowed, strategy);
  return best ? { reason: 'router', first: best, anchor } : { reason: 'default', first: anchor, anchor };
}

function leadOfResearcher(situation: Situation, anchor: Contender): Lead {
  const { assignments, strategy } = situation.routing;
  const summariser = named(situation, assignments.summariser);
  if (summariser && !barrier(situation, anchor, summariser)) return { reason: 'summariser', first: summariser, anchor };
  // With the router off, saving a model is no consent to send code to its makers.
  const isKnownServer = ({ local, profile }: Contender): boolean =>
    strategy !== 'off' || local || profile.baseUrl === anchor.profile.baseUrl;
  const isCheaper = ({ price }: Contender): boolean =>
    price !== null && (anchor.price === null ? price === 0 : price < anchor.price);
  const cheaper = pool(situation, anchor).allowed.filter(
    (one) => isCheaper(one) && isKnownServer(one) && !isFailing(one),
  );
  const [cheapest] = ranked(cheaper, 'cost');
  return cheapest ? { reason: 'cheapest', first: cheapest, anchor } : { reason: 'parent', first: anchor, anchor };
}

function leadOf(situation: Situation, duty: ModelDuty, parentName: string | undefined): Lead | null {
  const assigned = named(situation, situation.routing.assignments[duty]);
  if (assigned) return { reason: 'assigned', first: assigned, anchor: assigned };
  if (duty === 'vision' || duty === 'embedding') return null;
  if (duty !== 'researcher' && duty !== 'summariser') return leadOfRole(situation);
  const parent = named(situation, parentName) ?? leadOf(situation, 'coder', undefined)?.first;
  if (!parent) return null;
  return duty === 'researcher'
    ? leadOfResearcher(situation, parent)
    : { reason: 'parent', first: parent, anchor: parent };
}

/** `parentName` is the profile of the role that a researcher or a summary works for; the coder's by default. */
export function planRoute(situation: Situation, duty: ModelDuty, parentName?: string): Route {
  const lead = leadOf(situation, duty, parentName);
  if (!lead) return { duty, reason: 'none', order: [], skipped: [] };
  const { reason, first, anchor } = lead;
  const { strategy, fallback } = situation.routing;
  const { allowed, skipped } = pool(situation, anchor);
  // Vectors of two models cannot be compared.
  const mayFallBack = fallback && duty !== 'embedding';
  const able = allowed.filter(({ profile }) => duty !== 'vision' || profile.options.vision);
  // A researcher was moved off its parent's model only to save money.
  const followers = new Set([
    ...(duty === 'researcher' ? [anchor] : []),
    ...(mayFallBack ? ranked(able, strategy) : []),
  ]);

  // Assigning one remote model to help a local one allows no other.
  const parent = named(situation, parentName) ?? first;
  const order = [first];
  for (const follower of followers) {
    if (follower === first || order.length > MAX_FALLBACKS) continue;
    const why = barrier(situation, order.at(-1) ?? first, follower) ?? barrier(situation, parent, follower);
    if (why) skipped.push({ name: follower.name, why });
    else order.push(follower);
  }
  // The privacy settings would refuse the first.
  const staysLocal = situation.offline || situation.refusesRemote;
  const names = order.filter(({ local }) => local || !staysLocal || order.length === 1).map(({ name }) => name);
  const hadChoice = mayFallBack || reason === 'router' || duty === 'researcher';
  return { duty, reason, order: names, skipped: hadChoice ? skipped.filter(({ name }) => !names.includes(name)) : [] };
}
