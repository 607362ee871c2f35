import type { ConnectionTest, ModelProfile } from '@shared/domain/model';
import { modelPresets } from '@shared/domain/model-presets';
import { computed, reactive, watch } from 'vue';
import { type Action, useAction } from '../../ui/action';
import type { Resource } from '../../ui/resource';
import { useFetched } from '../connection/fetched';
import { useConnection } from '../connection/store';
import { useModelJobs } from './jobs';
import { clearedBy, draftOf, type Fields, fieldsOf, serverOf } from './profile-fields';
import { useModels } from './store';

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
    makesDefault: boolean;
  };
  submit(step: 'list' | 'test' | 'save'): Promise<void>;
}

/** The fields of a new profile, or of the one being `edited`. They are never stored in the page, because one of them is a key. */
export function useModelForm(edited?: ModelProfile): ModelForm {
  const { broker } = useConnection();
  const models = useModels();
  const jobs = useModelJobs();
  const action = useAction();
  const ollama = useFetched(
    () => broker.call('models.findOllama', {}),
    () => jobs.pulled,
  );
  const fields = reactive<Fields>(fieldsOf(edited ?? { provider: 'ollama' }));
  const state = reactive<ModelForm['state']>({
    offered: null,
    test: null,
    savedAs: null,
    pending: null,
    makesDefault: true,
  });

  const server = computed(() => serverOf(fields));
  const draft = computed(() => draftOf(fields));

  function offer(names: string[] | null): void {
    state.offered = names;
    if (names?.[0] && !names.includes(fields.model)) fields.model = names[0];
  }

  function fillFromOllama(): void {
    if (edited || fields.provider !== 'ollama' || !ollama.value) return;
    fields.baseUrl = ollama.value.baseUrl;
    offer(ollama.value.models);
  }

  // What was learnt about one server or model says nothing of the next.
  watch(server, () => (state.offered = null), { flush: 'sync' });
  watch(draft, () => (state.test = state.savedAs = action.error = null), { flush: 'sync' });
  watch(() => ollama.value, fillFromOllama);
  watch(
    () => fields.provider,
    (provider) => {
      fields.preset = 'other';
      if (edited) return;
      const baseUrl = provider === 'anthropic' ? modelPresets.anthropic.baseUrl : '';
      Object.assign(fields, fieldsOf({ provider, baseUrl }));
      fillFromOllama();
    },
  );
  watch(
    () => fields.preset,
    (preset) => preset !== 'other' && (fields.baseUrl = modelPresets[preset].baseUrl),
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
      const name = fields.name.trim() || draft.value.model;
      if (edited) await models.change('models.edit', { name, changes: draft.value, clear: clearedBy(fields, edited) });
      else await models.change('models.save', { draft: draft.value, name, use: state.makesDefault });
      state.savedAs = name;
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
