export const MAX_PLUGINS = 50;
/** The largest public plugins that carry no dependencies have a few hundred files and a few megabytes. */
export const MAX_PLUGIN_FILES = 5000;
export const MAX_PLUGIN_MB = 50;
/** One commit of the whole repository is fetched, of which a plugin may be a small folder. */
export const MAX_DOWNLOAD_MB = 200;
export const MAX_DOWNLOAD_SECONDS = 300;

export const pluginSteps = ['fetching', 'copying', 'reading'] as const;
export const pluginChangeKinds = ['added', 'changed', 'removed'] as const;
export const pluginPartKinds = ['skill', 'hook', 'server'] as const;

/** What git would take for an address, and not for a folder. */
export const isGitAddress = (text: string): boolean => /^([a-z][\w+.-]+:(\/\/|:)|[\w.-]+@[\w.-]+:)/i.test(text);

/** 80 bits of a digest: short enough to type, and too many to find other bytes for. */
export const CONFIRMATION_LENGTH = 20;
export const SHORT_COMMIT_LENGTH = 10;

/** What a plugin writes for its own folder. */
export const PLUGIN_ROOT = '${CLAUDE_PLUGIN_ROOT}';
