import type { HandlerFactory } from './context';

export const branchHandlers: HandlerFactory<'branches'> = () => ({});
