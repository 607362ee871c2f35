// Where OpenAI-compatible servers differ.
import { modelPresets, type PresetName } from '@shared/domain/model-presets';
import type { ReasoningLevel } from '@shared/domain/vocabulary';
import type { ModelServer } from '@shared/workers/agent';

export interface Description {
  window?: number;
  seesImages?: boolean;
}

export interface Quirks {
  /** The names of the output limit, in the order in which they are tried. */
  limitFields: string[];
  reasoning(level: ReasoningLevel): object;
  /** Whether "off" is safe to send to any of its models. */
  switchesThinkingOff?: true;
  /** Whether each replayed call must come with `reasoning_content`. */
  needsReasoning?: true;
  seesImages?: boolean;
  caching?(model: string): object | undefined;
  /** Where the server describes its models, relative to the base URL. */
  description?: { path: string; read(body: unknown, model: string): Description };
}

interface Listed {
  id: string;
  max_model_len?: number;
  context_length?: number;
  loaded_context_length?: number;
  type?: string;
  architecture?: { input_modalities?: string[] };
}

function listedAt(path: string, read: (listed: Listed) => Description): Quirks['description'] {
  return {
    path,
    read: (body, model) => read((body as { data: Listed[] }).data.find(({ id }) => id === model) ?? { id: model }),
  };
}

const anyServer: Quirks = {
  limitFields: ['max_tokens', 'max_completion_tokens'],
  reasoning: (level) => ({ reasoning_effort: level === 'off' ? 'none' : level }),
};

const throughTemplate: Partial<Quirks> = {
  switchesThinkingOff: true,
  reasoning: (level) => ({
    chat_template_kwargs:
      level === 'off' ? { enable_thinking: false } : { enable_thinking: true, reasoning_effort: level },
  }),
};

const quirks: Partial<Record<PresetName, Partial<Quirks>>> = {
  openai: { limitFields: ['max_completion_tokens', 'max_tokens'], seesImages: true },
  deepseek: {
    switchesThinkingOff: true,
    needsReasoning: true,
    reasoning: (level) => ({ thinking: { type: level === 'off' ? 'disabled' : 'enabled' } }),
  },
  qwen: { switchesThinkingOff: true, reasoning: (level) => ({ enable_thinking: level !== 'off' }) },
  openrouter: {
    reasoning: (level) => ({ reasoning: { effort: level === 'off' ? 'none' : level } }),
    // The other makers' models cache without being asked.
    caching: (model) => (model.startsWith('anthropic/') ? { cache_control: { type: 'ephemeral' } } : undefined),
    description: listedAt('models', ({ context_length, architecture }) => ({
      window: context_length,
      seesImages: architecture?.input_modalities?.includes('image'),
    })),
  },
  'lm-studio': {
    description: listedAt('../api/v0/models', ({ loaded_context_length, type }) => ({
      window: loaded_context_length,
      seesImages: type ? type === 'vlm' : undefined,
    })),
  },
  'llama.cpp': {
    ...throughTemplate,
    description: {
      path: '../props',
      read(body) {
        const props = body as { default_generation_settings?: { n_ctx?: number }; modalities?: { vision?: boolean } };
        return { window: props.default_generation_settings?.n_ctx, seesImages: props.modalities?.vision };
      },
    },
  },
  vllm: { ...throughTemplate, description: listedAt('models', ({ max_model_len }) => ({ window: max_model_len })) },
};

/** A hosted service is also known by its address. A local port could be anybody's. */
export function quirksOf({ preset, baseUrl }: ModelServer): Quirks {
  const hosted = Object.entries(modelPresets).find(([, known]) => known.needsKey && known.baseUrl === baseUrl)?.[0];
  return { ...anyServer, ...quirks[(preset ?? hosted) as PresetName] };
}
