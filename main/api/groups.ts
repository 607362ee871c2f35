import type { HandlerFactory } from './context';

export const groupsHandlers: HandlerFactory<'groups'> = () => ({});
