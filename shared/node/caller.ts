import { userInfo } from 'node:os';
import type { Caller } from '../domain/caller';
import { userRoles } from '../domain/vocabulary';
import { ForgeError } from '../errors';
import { commandEnvironment, grantableVariables } from './command-environment';

function systemUser(): string {
  try {
    return userInfo().username;
  } catch {
    // A container can run under an id that has no account.
    return `uid-${process.getuid?.()}`;
  }
}

function oneOf<Value extends string>(name: string, given: string, values: readonly Value[]): Value {
  const value = values.find((candidate) => candidate === given.toLowerCase());
  if (value) return value;
  throw new ForgeError('INVALID_INPUT', `${name} cannot be "${given}".`, {
    detail: `Set it to one of: ${values.join(', ')}.`,
  });
}

/** Who asks, as an environment tells it. An empty variable counts as unset. */
export function callerFromEnvironment(env: NodeJS.ProcessEnv = process.env): Caller {
  // A file of variables that was saved with CRLF leaves a carriage return on each value.
  const read = (name: string): string | undefined => env[name]?.trim() || undefined;
  const proxy = (name: string): string | undefined => read(name.toLowerCase()) ?? read(name);
  const offline = oneOf('FORGEPILOT_OFFLINE', read('FORGEPILOT_OFFLINE') ?? '0', ['1', '0', 'true', 'false']);
  return {
    identity: {
      tenant: read('FORGEPILOT_TENANT') ?? 'default',
      user: read('FORGEPILOT_USER') ?? systemUser(),
      role: oneOf('FORGEPILOT_ROLE', read('FORGEPILOT_ROLE') ?? 'admin', userRoles),
    },
    model: {
      provider: read('FORGEPILOT_PROVIDER'),
      baseUrl: read('FORGEPILOT_BASE_URL'),
      name: read('FORGEPILOT_MODEL'),
      apiKey: read('FORGEPILOT_API_KEY'),
    },
    ollamaHost: read('OLLAMA_HOST'),
    offline: offline === '1' || offline === 'true',
    policy: read('FORGEPILOT_POLICY'),
    proxy: { http: proxy('HTTP_PROXY'), https: proxy('HTTPS_PROXY'), none: proxy('NO_PROXY') },
    commandEnv: commandEnvironment(env),
    variables: grantableVariables(env),
  };
}
