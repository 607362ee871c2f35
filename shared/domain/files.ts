import Type, { type Static } from 'typebox';

/** `opened` is false where the broker's machine has no desktop. `path` is absolute, on that machine. */
export const Revealed = Type.Object({ path: Type.String(), opened: Type.Boolean() });
export type Revealed = Static<typeof Revealed>;
