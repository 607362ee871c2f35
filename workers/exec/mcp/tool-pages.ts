// The library refuses a whole list over one bad tool, so a page is taken as it comes and its tools are read one by one.
import type { Client, StandardSchemaV1, Transport } from '@modelcontextprotocol/client';
import { isJsonObject, type JsonObject } from '@shared/domain/json-values';

const anyObject: StandardSchemaV1<unknown, JsonObject> = {
  '~standard': { version: 1, vendor: 'forgepilot', validate: (value) => ({ value: isJsonObject(value) ? value : {} }) },
};

/** Under the 2026 revision it checks a list before any schema of ours sees it, so the tools go by under another name. */
export function passListsUnchecked(transport: Transport): void {
  const deliver = transport.onmessage;
  transport.onmessage = (message, extra) => {
    if (!('result' in message) || !Array.isArray(message.result.tools)) return deliver?.(message, extra);
    deliver?.({ ...message, result: { ...message.result, tools: [], uncheckedTools: message.result.tools } }, extra);
  };
}

export async function readToolPage(
  client: Client,
  cursor: string | undefined,
  signal: AbortSignal,
): Promise<JsonObject> {
  const request = { method: 'tools/list', params: cursor === undefined ? {} : { cursor } };
  const { uncheckedTools, nextCursor } = await client.request(request, anyObject, { signal });
  return { tools: uncheckedTools, nextCursor };
}
