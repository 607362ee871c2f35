import type { HandlerFactory } from './context';

export const policyHandlers: HandlerFactory<'policy'> = () => ({}); // SKELETON
