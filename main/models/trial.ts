import type { ModelDraft } from '@shared/api/models';
import type { Caller } from '@shared/domain/caller';
import type { ConnectionTest } from '@shared/domain/model';
import { type Sender, withSharedAgent } from '../audit/departures';
import { pricesFor, requireDailyBudget } from '../policy/budget';
import type { Services } from '../services';
import { type Choice, connectTo } from './choice';
import { modelOf, namedOrActiveProfile } from './connection';
import { profileName } from './profiles';
import { recordRequest } from './requests';

async function draftChoice(services: Services, caller: Caller, draft: ModelDraft): Promise<Choice> {
  const model = modelOf(draft, caller);
  return { model, profile: null, prices: await pricesFor(services, caller, model, draft.prices) };
}

/** Tests a draft, a named profile or the default. It is counted as a check, but waits for no place, as a person waits for it. */
export async function testModel(
  services: Services,
  caller: Caller,
  { draft, name }: { draft?: ModelDraft; name?: string },
): Promise<ConnectionTest> {
  const choice: Choice = draft
    ? await draftChoice(services, caller, draft)
    : await connectTo(services, caller, await namedOrActiveProfile(services.store, caller, name));
  const draftName = draft && profileName(draft, name);
  const origin = { tenant: caller.identity.tenant, choice, purpose: 'check', draftName } as const;
  const admit = (): Promise<void> => requireDailyBudget(services, caller, choice);
  await admit();
  const sender: Sender = {
    caller,
    action: 'request.modelTest',
    admit,
    onReport: (report) => recordRequest(services, origin, report),
  };
  return withSharedAgent(services, sender, (agent, ticket) => agent.call('testModel', { ...choice.model, ticket }));
}
