// A weak model chooses badly among many tools, and fills in optional arguments that it should leave alone.
import type { ToolOffer } from '@shared/tools';
import type { Schema } from './providers/schema';

const essentialTools = new Set([
  'list_directory',
  'read_file',
  'search_text',
  'get_git_status',
  'load_skill',
  'create_file',
  'edit_file',
  'delete_file',
  'run_command',
  'ask_user',
]);
const usefulOptions = new Set([
  'path',
  'startLine',
  'endLine',
  'description',
  'trigger',
  'suggestion',
  'criteria',
  'options',
  'category',
  'kind',
]);

/** Whether a role needs the tool to finish its job. One that begins with `submit_` is how a role hands in its work. */
export function isEssential(name: string): boolean {
  return essentialTools.has(name) || name.startsWith('submit_');
}

function withFewerOptions(schema: Schema): Schema {
  const { properties, required, items } = schema;
  const kept = Object.entries(properties ?? {}).filter(([name]) => required?.includes(name) || usefulOptions.has(name));
  return {
    ...schema,
    ...(properties && { properties: Object.fromEntries(kept.map(([name, field]) => [name, withFewerOptions(field)])) }),
    ...(items && { items: withFewerOptions(items) }),
  };
}

export function compactTools(tools: ToolOffer[]): ToolOffer[] {
  return tools.flatMap(({ forCompact, ...tool }) => {
    if (forCompact) return tool;
    return isEssential(tool.name) ? { ...tool, parameters: withFewerOptions(tool.parameters) } : [];
  });
}

export function fullTools(tools: ToolOffer[]): ToolOffer[] {
  return tools.filter(({ forCompact }) => !forCompact);
}
