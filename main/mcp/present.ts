import type { McpServer, McpToolState } from '@shared/domain/mcp';
import { secretsNamedBy } from '@shared/domain/mcp-launch';
import { activityOf } from './activity';
import { type Catalog, emptyLibrary, readCatalog } from './catalog';
import { started, taskInstancesOf } from './running';
import { folderOf, launchDigestOf, type SavedServer } from './saved';
import { signInStateOf } from './sign-in';
import { serverSwitches, toolSwitches } from './switches';

export function catalogOf(dataFolder: string, tenant: string, server: SavedServer): Promise<Catalog | null> {
  return readCatalog(folderOf(dataFolder, tenant, server), launchDigestOf(server));
}

export function presentServer(server: SavedServer, catalog: Catalog | null, projectId: string | undefined): McpServer {
  const { name, definition, origin, secrets, switches } = server;
  const [users, ofTasks] = [started.get(server.id), taskInstancesOf(server)];
  const states = [users, ...ofTasks].map((instance) => instance?.state);
  const { error } = activityOf(server);
  const state =
    (['running', 'starting'] as const).find((live) => states.includes(live)) ?? (error ? 'failed' : 'stopped');
  const { greeting, tools = [], library = emptyLibrary } = catalog ?? {};
  return {
    name,
    transport: definition.launch.transport,
    definition,
    file: server.plugin ? null : (origin?.file ?? null),
    plugin: server.plugin?.name ?? null,
    ofProject: origin !== null,
    missingSecrets: secretsNamedBy(definition).filter((wanted) => !secrets.some((secret) => secret.name === wanted)),
    sandbox: definition.launch.transport === 'http' ? null : (server.sandbox ?? { level: 'full-access', domains: [] }),
    signIn: signInStateOf(server),
    ...serverSwitches(switches, projectId),
    overridden: switches.some((layer) => layer.projectId === projectId),
    state,
    started: users?.state === 'running' || users?.state === 'starting',
    tasks: ofTasks.filter((instance) => instance.state === 'running').length,
    restarts: users?.restarts ?? 0,
    error: state === 'failed' ? error : null,
    about: greeting
      ? {
          name: greeting.name,
          version: greeting.version,
          protocol: greeting.protocol,
          tools: tools.length,
          resources: library.resources.length,
          templates: library.templates.length,
          prompts: library.prompts.length,
        }
      : null,
  };
}

export function presentTools(
  server: SavedServer,
  catalog: Catalog | null,
  projectId: string | undefined,
): McpToolState[] {
  return (catalog?.tools ?? []).map((tool) => {
    const { trustedDigest, ...levels } = toolSwitches(server.switches, projectId, tool);
    return { ...tool, ...levels, changed: levels.approval === 'never' && trustedDigest !== tool.digest };
  });
}
