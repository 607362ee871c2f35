import type { ModelDraft } from '@shared/api/models';
import type { Caller } from '@shared/domain/caller';
import type { ConnectionTest } from '@shared/domain/model';
import { type Sender, withSharedAgent } from '../audit/departures';
import type { Services } from '../services';
import { type Choice, connectTo } from './choice';
import { modelOf, namedOrActiveProfile } from './connection';
import { profileName } from './profiles';
import { recordRequest } from './requests';

/**
 * Tests a draft, a named profile or the default. It is counted as a check, but waits for no place and is refused by no
 * budget: a person waits for it, and may be setting up a free model because the budget is used up.
 */
export async function testModel(
  services: Services,
  caller: Caller,
  { draft, name }: { draft?: ModelDraft; name?: string },
): Promise<ConnectionTest> {
  const choice: Choice = draft
    ? { model: modelOf(draft, caller), profile: null, prices: draft.prices ?? null }
    : await connectTo(services, caller, await namedOrActiveProfile(services.store, caller, name));
  const draftName = draft && profileName(draft, name);
  const origin = { tenant: caller.identity.tenant, choice, purpose: 'check', draftName } as const;
  const sender: Sender = {
    caller,
    action: 'request.modelTest',
    onReport: (report) => recordRequest(services, origin, report),
  };
  return withSharedAgent(services, sender, (agent, ticket) => agent.call('testModel', { ...choice.model, ticket }));
}
