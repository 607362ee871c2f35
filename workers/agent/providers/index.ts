import type { Provider } from '@shared/domain/vocabulary';
import type { ProviderAdapter } from './provider';

/** Loaded on first use: a vendor's client and undici take a while, and the demo needs neither. */
const adapters: Record<Provider, () => Promise<ProviderAdapter>> = {
  ollama: async () => (await import('./ollama')).ollama,
  openai: async () => (await import('./openai')).openai,
  anthropic: async () => (await import('./anthropic')).anthropic,
};

export function loadProvider(provider: Provider): Promise<ProviderAdapter> {
  return adapters[provider]();
}
