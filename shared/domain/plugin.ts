import Type, { type Static } from 'typebox';
import { pluginChangeKinds, pluginPartKinds, pluginSteps } from './plugin-terms';
import { exactly, nullable, oneOf, Strings, Time } from './schema';

const place = Type.String({ minLength: 1, maxLength: 4096 });

export const PluginSource = exactly({
  /** A git URL, or an absolute path on the broker's machine. */
  location: place,
  /** A branch, a tag or a whole commit id. Without one, the repository's default branch. */
  ref: Type.Optional(Type.String({ minLength: 1, maxLength: 250 })),
  subfolder: Type.Optional(place),
});
export type PluginSource = Static<typeof PluginSource>;

const change = nullable(oneOf(pluginChangeKinds));

export const PluginPart = Type.Object({
  kind: oneOf(pluginPartKinds),
  name: Type.String(),
  /** A skill's description, a hook's command, or a server's command or address with all that it is given. */
  lines: Strings,
  /** Why it cannot be used. */
  problem: nullable(Type.String()),
  warnings: Strings,
  /** Of all that defines it; for a skill, of its files. */
  digest: Type.String(),
});
export type PluginPart = Static<typeof PluginPart>;

/** Beside the installed version. `before` are the former lines, where they differ. */
export const ComparedPart = Type.Object({ ...PluginPart.properties, change, before: Strings });
export type ComparedPart = Static<typeof ComparedPart>;

const facts = {
  name: Type.String(),
  version: nullable(Type.String()),
  description: Type.String(),
  /** Null for one that all of the user's projects have. */
  projectId: nullable(Type.String()),
  source: PluginSource,
  /** Null for a copy of a folder. */
  commit: nullable(Type.String()),
  /** SHA-256 over every file's path, mode and bytes. */
  digest: Type.String(),
};

export const Plugin = Type.Object({
  ...facts,
  /** In the project that was asked about, or else for all. */
  enabled: Type.Boolean(),
  installedAt: Time,
  counts: Type.Object({ skill: Type.Integer(), hook: Type.Integer(), server: Type.Integer() }),
});
export type Plugin = Static<typeof Plugin>;

export const PluginContents = Type.Object({
  parts: Type.Array(PluginPart),
  /** Folders, files, submodules and fields of the manifest that ForgePilot does nothing with. */
  unsupported: Strings,
  files: Type.Integer(),
  bytes: Type.Integer(),
});
export type PluginContents = Static<typeof PluginContents>;

export const PluginPreview = Type.Object({
  ...facts,
  ...PluginContents.properties,
  parts: Type.Array(ComparedPart),
  /** The installed plugin whose place it would take. */
  replaces: nullable(Plugin),
  changedFiles: Type.Integer(),
  /** Why it cannot be installed. */
  problem: nullable(Type.String()),
});
export type PluginPreview = Static<typeof PluginPreview>;

export const PluginFile = Type.Object({
  path: Type.String(),
  kind: oneOf(['file', 'executable', 'link']),
  bytes: Type.Integer(),
  change,
});
export type PluginFile = Static<typeof PluginFile>;

/** A changed file comes as a unified diff, and a link as its target. `text` is null for one that is not text. */
export const PluginFileText = Type.Object({
  text: nullable(Type.String()),
  isDiff: Type.Boolean(),
  next: nullable(Type.Integer()),
});
export type PluginFileText = Static<typeof PluginFileText>;

export const PluginProgress = Type.Object({ step: oneOf(pluginSteps), percent: nullable(Type.Integer()) });
export type PluginProgress = Static<typeof PluginProgress>;
