import type { Provider } from './vocabulary';

export interface ModelPreset {
  label: string;
  provider: Provider;
  baseUrl: string;
  needsKey: boolean;
}

export const modelPresets = {
  ollama: { label: 'Ollama', provider: 'ollama', baseUrl: 'http://localhost:11434', needsKey: false },
  anthropic: { label: 'Anthropic', provider: 'anthropic', baseUrl: 'https://api.anthropic.com', needsKey: true },
  openai: { label: 'OpenAI', provider: 'openai', baseUrl: 'https://api.openai.com/v1', needsKey: true },
  deepseek: { label: 'DeepSeek', provider: 'openai', baseUrl: 'https://api.deepseek.com/v1', needsKey: true },
  qwen: {
    label: 'Qwen',
    provider: 'openai',
    baseUrl: 'https://dashscope-intl.aliyuncs.com/compatible-mode/v1',
    needsKey: true,
  },
  openrouter: { label: 'OpenRouter', provider: 'openai', baseUrl: 'https://openrouter.ai/api/v1', needsKey: true },
  'lm-studio': { label: 'LM Studio', provider: 'openai', baseUrl: 'http://localhost:1234/v1', needsKey: false },
  'llama.cpp': { label: 'llama.cpp', provider: 'openai', baseUrl: 'http://localhost:8080/v1', needsKey: false },
  vllm: { label: 'vLLM', provider: 'openai', baseUrl: 'http://localhost:8000/v1', needsKey: false },
} as const satisfies Record<string, ModelPreset>;

export type PresetName = keyof typeof modelPresets;
