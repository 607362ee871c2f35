import Type, { type Static } from 'typebox';
import { exactly } from './schema';

const place = Type.String({ minLength: 1, maxLength: 4096 });

export const PluginSource = exactly({
  /** A git URL, or an absolute path on the broker's machine. */
  location: place,
  /** A branch, a tag or a whole commit id. Without one, the repository's default branch. */
  ref: Type.Optional(Type.String({ minLength: 1, maxLength: 250 })),
  subfolder: Type.Optional(place),
});
export type PluginSource = Static<typeof PluginSource>;
