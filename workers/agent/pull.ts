import { clipEnd } from '@shared/domain/clip';
import { ForgeError } from '@shared/errors';
import type { OnProgress } from './errands';
import { withoutCredentials } from './providers/credentials';
import { diagnose } from './providers/diagnosis';
import { Refusal } from './providers/failures';
import type { Server } from './providers/provider';

/** Ollama reports many times a second, which is more than a bar can show. */
const PROGRESS_INTERVAL_MS = 200;
const MAX_QUOTED_CHARACTERS = 300;

function failure(thrown: unknown, server: Server, model: string): ForgeError {
  // Only an error inside the stream is about the registry. The others are about Ollama itself.
  if (!(thrown instanceof Refusal) || (thrown.response && thrown.status !== 400)) return diagnose(thrown, server).error;
  const said = clipEnd(withoutCredentials(thrown.message, server), MAX_QUOTED_CHARACTERS);
  const detail = /does not exist|not found|invalid model name/i.test(said)
    ? 'Check the name and the tag, such as qwen3:8b.'
    : "Check Ollama's network and free disk space, then pull again: it goes on where it stopped.";
  return new ForgeError('MODEL_UNAVAILABLE', `Ollama could not pull "${model}": ${said}`, {
    detail,
    recoverable: true,
  });
}

/** The progress is in bytes, over all the layers that have begun. */
export async function pullModel(
  server: Server,
  model: string,
  signal: AbortSignal,
  onProgress: OnProgress,
): Promise<null> {
  if (server.provider !== 'ollama') {
    throw new ForgeError('INVALID_INPUT', 'Only Ollama can pull a model.', {
      detail: "Load the model with the server's own tools.",
    });
  }
  // The server may be on this machine, but the registry that it would call is not.
  const announce: Server['announce'] = async (announcement) => {
    if (!(await server.announce(announcement)).offline) return { offline: false };
    throw new ForgeError('TOOL_NOT_ALLOWED', 'Offline mode allows no download of a model.', {
      detail: 'Turn the setting "offline" off, and unset FORGEPILOT_OFFLINE.',
    });
  };
  const layers = new Map<string, { completed: number; total: number }>();
  const sum = (field: 'completed' | 'total'): number =>
    [...layers.values()].reduce((bytes, layer) => bytes + layer[field], 0);
  let last = { status: '', at: 0 };
  try {
    const { pull } = await import('./providers/ollama');
    await pull({ ...server, announce }, model, signal, ({ status = '', digest, completed = 0, total = 0 }) => {
      if (digest) layers.set(digest, { completed, total });
      if (status === last.status && performance.now() - last.at < PROGRESS_INTERVAL_MS) return;
      last = { status, at: performance.now() };
      onProgress(status, sum('completed'), sum('total'));
    });
    return null;
  } catch (thrown) {
    throw failure(thrown, server, model);
  }
}
