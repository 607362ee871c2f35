// What a server last said of itself, so that its tools can be seen and switched while it is not running.
import { mkdir, readFile, rm } from 'node:fs/promises';
import path from 'node:path';
import type { McpLibrary, McpTool } from '@shared/domain/mcp';
import type { McpGreeting } from '@shared/workers/exec-mcp';
import writeFileAtomic from 'write-file-atomic';

export interface Catalog {
  /** Of the launch that it came from. */
  launchDigest: string;
  greeting: McpGreeting;
  tools: McpTool[];
  /** From the user's own last start. A task's does not ask for it. */
  library: McpLibrary;
}

export const emptyLibrary: McpLibrary = { resources: [], templates: [], prompts: [] };

const FILE_NAME = 'catalog.json';

/** By the server's folder. */
const catalogs = new Map<string, Promise<Catalog | null>>();

/** One that is missing or damaged is written again at the next start. */
export async function readCatalog(folder: string, launchDigest: string): Promise<Catalog | null> {
  const reading =
    catalogs.get(folder) ??
    readFile(path.join(folder, FILE_NAME), 'utf8')
      .then((text) => JSON.parse(text) as Catalog | null)
      .catch(() => null);
  catalogs.set(folder, reading);
  const catalog = await reading;
  // One from an earlier release has no templates.
  return catalog?.launchDigest === launchDigest
    ? { ...catalog, library: { ...emptyLibrary, ...catalog.library } }
    : null;
}

export async function writeCatalog(folder: string, catalog: Catalog): Promise<void> {
  const text = JSON.stringify(catalog);
  if (text === JSON.stringify(await readCatalog(folder, catalog.launchDigest))) return;
  catalogs.set(folder, Promise.resolve(catalog));
  await mkdir(folder, { recursive: true, mode: 0o700 });
  await writeFileAtomic(path.join(folder, FILE_NAME), text, { mode: 0o600 });
}

export async function removeServerFolder(folder: string): Promise<void> {
  catalogs.delete(folder);
  await rm(folder, { recursive: true, force: true });
}
