import { updateAccess } from '../projects/access';
import type { HandlerFactory } from './context';

export const accessHandlers: HandlerFactory<'access'> = ({ store }, { identity }) => ({
  'access.update': ({ projectId, changes }) =>
    store.transact(identity.tenant, (tables) => updateAccess(tables, projectId, changes)),
});
