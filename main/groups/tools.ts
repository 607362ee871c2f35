import type { teamTools } from '@shared/tools/team';
import type { BrokerTools } from '../tools/broker-call';

export const teamToolHandlers: BrokerTools<keyof typeof teamTools> = {};
