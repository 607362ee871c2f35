<script setup lang="ts">
import type { Omission } from '@shared/domain/project-index';
import { t } from '../../locales';
import { formatSize } from '../../locales/format';
import { useAction } from '../../ui/action';
import UiButton from '../../ui/UiButton.vue';
import UiError from '../../ui/UiError.vue';
import UiResource from '../../ui/UiResource.vue';
import { useFetched } from '../connection/fetched';
import { useConnection } from '../connection/store';

const { projectId, reason, count } = defineProps<{ projectId: string; reason: Omission; count: number }>();
const { broker } = useConnection();
const extending = useAction();
const listed = useFetched(
  () => broker.call('index.omitted', { projectId, reason }),
  () => count,
);

async function extend(cursor: string): Promise<void> {
  const known = listed.value;
  const { files, next } = await broker.call('index.omitted', { projectId, reason, cursor });
  if (known && listed.value === known) listed.value = { files: [...known.files, ...files], next };
}
</script>

<template>
  <UiResource v-slot="{ value: { files, next } }" :of="listed">
    <div class="block" tabindex="0">
      <ul :aria-label="t(`index.omitted.${reason}.label`)">
        <li v-for="{ path, bytes } in files" :key="path" class="row">
          <span class="grow code">{{ path }}</span>
          <span class="fixed muted small">{{ formatSize(bytes) }}</span>
        </li>
      </ul>
      <p v-if="files.length === 0" class="muted small">{{ t('common.none') }}</p>
      <UiButton v-if="next" variant="quiet" :busy="extending.busy" @click="extending.run(() => extend(next))">
        {{ t('index.more') }}
      </UiButton>
    </div>
    <UiError v-if="extending.error" :error="extending.error" />
  </UiResource>
</template>
