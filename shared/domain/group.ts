import Type, { type Static } from 'typebox';
import { oneOf } from './schema';

export const GroupMembership = Type.Object({ id: Type.String(), kind: oneOf(['team', 'attempts']) });
export type GroupMembership = Static<typeof GroupMembership>;
