import Type from 'typebox';
import { Identity } from '@shared/domain/caller';
import { RolePolicy } from '@shared/domain/policy';
import { exactly } from '@shared/domain/schema';
import { shaped } from './route';

export const whoami = shaped({
  verb: 'GET',
  path: '/api/whoami',
  name: 'whoami',
  summary: "Get the token's identity, and what it allows",
  calls: 'policy.get',
  input: exactly({}),
  output: Type.Object({ ...Identity.properties, ...RolePolicy.properties, spentTodayUsd: Type.Number() }),
  async answer(broker) {
    const { identity, policy, spentTodayUsd } = await broker.call('policy.get', {});
    return { ...identity, ...policy.roles[identity.role], spentTodayUsd };
  },
});
