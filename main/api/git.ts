import type { HandlerFactory } from './context';

export const gitHandlers: HandlerFactory<'git'> = () => ({});
