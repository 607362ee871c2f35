<script setup lang="ts" generic="Candidate extends { digest: string }">
import { ref, shallowRef } from 'vue';
import { t } from '../../locales';
import { useAction } from '../../ui/action';
import UiButton from '../../ui/UiButton.vue';
import UiDialog from '../../ui/UiDialog.vue';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiError from '../../ui/UiError.vue';
import UiField from '../../ui/UiField.vue';
import { useFetched } from '../connection/fetched';

export type Source = { path: string } | { text: string };

// Takes entries from another tool's configuration: finds its files, previews one, and saves what is ticked.
const { of, read, isWanted, save } = defineProps<{
  of: 'hooks' | 'mcp';
  example: string;
  read: (source: Source) => Promise<Candidate[]>;
  /** Whether it is ticked at first. */
  isWanted: (candidate: Candidate) => boolean;
  save: (source: Source) => Promise<unknown>;
}>();
/** The digests of those that are ticked. */
const chosen = defineModel<string[]>('chosen', { required: true });
const emit = defineEmits<{ saved: []; close: [] }>();
defineSlots<{ default(props: { candidate: Candidate }): unknown; sources?(props: { look: typeof look }): unknown }>();

const found = useFetched((broker) => broker.call(`${of}.findSources`, {}));
const action = useAction();
const pasted = ref('');
const preview = shallowRef<{ source: Source; candidates: Candidate[] } | null>(null);

function look(coming: Source | Promise<Source>): Promise<boolean> {
  return action.run(async () => {
    const source = await coming;
    const candidates = await read(source);
    chosen.value = candidates.filter(isWanted).map(({ digest }) => digest);
    preview.value = { source, candidates };
  });
}

async function saveAndClose(source: Source): Promise<void> {
  if (!(await action.run(() => save(source)))) return;
  emit('saved');
  emit('close');
}

function goBack(): void {
  preview.value = action.error = null;
}
</script>

<template>
  <UiDialog
    :title="t(`${of}.importing.title`)"
    :description="t(`${of}.importing.hint`)"
    :width="640"
    @close="emit('close')"
  >
    <template v-if="!preview">
      <UiError v-if="found.error" :error="found.error" />
      <div v-if="found.value?.sources.length" class="stack tight">
        <h3 class="caption">{{ t(`${of}.importing.found`) }}</h3>
        <button
          v-for="{ tool, path } in found.value.sources"
          :key="path"
          type="button"
          class="row item"
          @click="look({ path })"
        >
          <span class="medium fixed">{{ tool }}</span>
          <span class="code muted truncate">{{ path }}</span>
        </button>
      </div>
      <slot name="sources" :look />
      <UiField v-slot="{ id }" :label="t(`${of}.importing.paste`)">
        <textarea :id v-model="pasted" class="input code" spellcheck="false" :placeholder="example" />
      </UiField>
    </template>
    <ul v-else-if="preview.candidates.length" class="group fixed">
      <template v-for="candidate in preview.candidates" :key="candidate.digest"><slot :candidate /></template>
    </ul>
    <UiEmpty v-else :title="t(`${of}.importing.empty`)" />
    <UiError v-if="action.error" :error="action.error" />
    <template #actions>
      <template v-if="preview">
        <UiButton @click="goBack">{{ t(`${of}.importing.back`) }}</UiButton>
        <UiButton
          variant="primary"
          :busy="action.busy"
          :disabled="!chosen.length"
          @click="saveAndClose(preview.source)"
        >
          {{ t(`${of}.importing.save`, { count: chosen.length }) }}
        </UiButton>
      </template>
      <template v-else>
        <UiButton @click="emit('close')">{{ t('common.cancel') }}</UiButton>
        <UiButton variant="primary" :busy="action.busy" :disabled="!pasted.trim()" @click="look({ text: pasted })">
          {{ t(`${of}.importing.preview`) }}
        </UiButton>
      </template>
    </template>
  </UiDialog>
</template>

<style scoped>
textarea {
  height: 140px;
  resize: none;
}
</style>
