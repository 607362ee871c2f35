<script setup lang="ts">
import { totalBytes } from '@shared/domain/disk-use';
import { FolderOpen, RefreshCw } from '@lucide/vue';
import { computed } from 'vue';
import { t } from '../../locales';
import { formatSize } from '../../locales/format';
import { useAction } from '../../ui/action';
import { reveal } from '../../ui/reveal';
import UiButton from '../../ui/UiButton.vue';
import UiError from '../../ui/UiError.vue';
import UiResource from '../../ui/UiResource.vue';
import { useCommands } from '../commands/registry';
import { useFetched } from '../connection/fetched';
import { useConnection } from '../connection/store';
import { deletions } from './data-job';

const { broker } = useConnection();
const usage = useFetched(() => broker.call('data.usage', {}), deletions);
const total = computed(() => totalBytes(usage.value?.parts ?? []));
const revealing = useAction();
const show = (): Promise<boolean> => revealing.run(() => reveal(broker.call('data.reveal', {})));

useCommands(() => [
  { id: 'data.reveal', needs: 'edit', group: t('nav.settings'), title: t('storedData.reveal'), run: show },
]);
</script>

<template>
  <div class="group">
    <UiResource v-slot="{ value: { folder, parts } }" :of="usage">
      <div class="row head">
        <div class="grow">
          <p class="medium" role="status">{{ t('storedData.total', { size: formatSize(total) }) }}</p>
          <p class="muted code verbatim">{{ folder }}</p>
        </div>
        <UiButton
          variant="quiet"
          :icon="RefreshCw"
          :label="t('worktrees.measure')"
          :busy="usage.loading"
          @click="usage.reload"
        />
        <UiButton variant="quiet" :icon="FolderOpen" :label="t('storedData.reveal')" needs="edit" @click="show" />
      </div>
      <ul>
        <li v-for="{ name, bytes } in parts" :key="name" class="row">
          <span class="grow">{{ t(`storedData.parts.${name}`) }}</span>
          <span class="fixed track"><span :style="{ width: `${(100 * bytes) / (total || 1)}%` }" /></span>
          <span class="fixed muted size">{{ formatSize(bytes) }}</span>
        </li>
      </ul>
    </UiResource>
  </div>
  <UiError v-if="revealing.error" :error="revealing.error" />
</template>

<style scoped>
.head,
ul {
  padding: 9px 14px;
}

li {
  padding: 2px 0;
}

.track {
  display: flex;
  width: 140px;
  height: 4px;
  overflow: hidden;
  border-radius: 2px;
  background: var(--selected);
}

.track > span {
  background: var(--accent-fill);
}

.size {
  width: 72px;
  font-variant-numeric: tabular-nums;
  text-align: right;
}
</style>
