import type { ModelDraft } from '@shared/api/models';
import type { ConnectionTest } from '@shared/domain/model';
import type { Provider } from '@shared/domain/vocabulary';
import { computed, reactive, watch } from 'vue';
import { type Action, useAction } from '../../ui/action';
import type { Resource } from '../../ui/resource';
import { useFetched } from '../connection/fetched';
import { useConnection } from '../connection/store';
import { useModels } from './store';

interface Fields {
  provider: Provider;
  baseUrl: string;
  apiKey: string;
  keyFromEnvironment: boolean;
  model: string;
  name: string;
  /** Empty until typed. */
  inputPrice: number | '';
  outputPrice: number | '';
}

export interface ModelForm {
  fields: Fields;
  ollama: Resource<{ baseUrl: string; models: string[] | null }>;
  action: Action;
  state: {
    /** What the server says it has; null until it has been asked. */
    offered: string[] | null;
    test: ConnectionTest | null;
    savedAs: string | null;
    pending: 'list' | 'test' | 'save' | null;
  };
  submit(step: 'list' | 'test' | 'save'): Promise<void>;
}

/** The fields of a new profile. They are never stored in the page, because one of them is a key. */
export function useModelForm(): ModelForm {
  const { broker } = useConnection();
  const models = useModels();
  const action = useAction();
  const ollama = useFetched(() => broker.call('models.findOllama', {}));
  const blank = {
    baseUrl: '',
    apiKey: '',
    keyFromEnvironment: false,
    model: '',
    name: '',
    inputPrice: '',
    outputPrice: '',
  } as const;
  const fields = reactive<Fields>({ provider: 'ollama', ...blank });
  const state = reactive<ModelForm['state']>({ offered: null, test: null, savedAs: null, pending: null });

  const server = computed(() => ({
    provider: fields.provider,
    baseUrl: fields.baseUrl.trim(),
    apiKey: fields.apiKey.trim() || undefined,
    keyFromEnvironment: fields.keyFromEnvironment || undefined,
  }));
  const prices = computed(() => {
    const [input, output] = [fields.inputPrice || 0, fields.outputPrice || 0];
    return input || output ? { input, output } : undefined;
  });
  const draft = computed<ModelDraft>(() => ({ ...server.value, model: fields.model.trim(), prices: prices.value }));

  function offer(names: string[] | null): void {
    state.offered = names;
    if (names?.[0] && !names.includes(fields.model)) fields.model = names[0];
  }

  function fillFromOllama(): void {
    if (fields.provider !== 'ollama' || !ollama.value) return;
    fields.baseUrl = ollama.value.baseUrl;
    offer(ollama.value.models);
  }

  // What was learnt about one server or model says nothing of the next.
  watch(server, () => (state.offered = null), { flush: 'sync' });
  watch(draft, () => (state.test = state.savedAs = action.error = null), { flush: 'sync' });
  watch(() => ollama.value, fillFromOllama);
  watch(
    () => fields.provider,
    () => {
      Object.assign(fields, blank);
      fillFromOllama();
    },
  );

  const steps = {
    list: async () => offer(await broker.call('models.offered', server.value)),
    async test() {
      const tested = draft.value;
      state.test = state.savedAs = null;
      const result = await broker.call('models.test', { draft: tested });
      if (tested === draft.value) state.test = result;
    },
    async save() {
      await models.save(draft.value, fields.name.trim() || undefined);
      state.savedAs = models.overview.value?.defaultProfile ?? null;
    },
  };

  async function submit(step: keyof typeof steps): Promise<void> {
    if (action.busy) return;
    state.pending = step;
    await action.run(steps[step]);
    state.pending = null;
  }

  return { fields, ollama, action, state, submit };
}
