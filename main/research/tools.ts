import type { researchTools } from '@shared/tools/research';
import type { BrokerTools } from '../tools/broker-call';

export const researchToolHandlers: BrokerTools<keyof typeof researchTools> = {};
