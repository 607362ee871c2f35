// The settings files of other tools, which spell their fields each in its own way.
import { readFile, stat } from 'node:fs/promises';
import { decodeText, refuseOversized } from '@shared/domain/attachment-rules';
import { isJsonObject } from '@shared/domain/json-values';
import { resolveWorkspacePath } from '@shared/node/workspace-path';
import { unlessMissing } from './entry';

/** `mcpServers`, `mcp_servers` and `MCPServers` are one name. */
export const plainName = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, '');

/** `name` is a plain one. A field that is null counts as absent. */
export function fieldOf(holder: unknown, name: string): unknown {
  if (!isJsonObject(holder)) return undefined;
  return Object.entries(holder).find(([key]) => plainName(key) === name)?.[1] ?? undefined;
}

/** Null where it is missing. No link may lead out of `within`, and `broken` words the refusal of what is no file. */
export function readSettingsText(
  { path: given, within }: { path: string; within?: string },
  maxBytes: number,
  broken: (name: string, cause: string) => Error,
): Promise<string | null> {
  async function read(): Promise<string> {
    const file = within ? (await resolveWorkspacePath(within, given)).absolute : given;
    const found = await stat(file);
    if (!found.isFile()) throw broken(given, 'it is not a file');
    refuseOversized(given, found.size, maxBytes);
    return decodeText(await readFile(file));
  }
  return unlessMissing(read());
}
