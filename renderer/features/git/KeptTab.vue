<script setup lang="ts">
import { allItems } from '@shared/api/git-paging';
import type { KeptWork } from '@shared/domain/git-actions';
import { ArchiveRestore, LifeBuoy, Trash2 } from '@lucide/vue';
import { computed, ref } from 'vue';
import { t } from '../../locales';
import { formatAge } from '../../locales/format';
import UiButton from '../../ui/UiButton.vue';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiResource from '../../ui/UiResource.vue';
import UiSplit from '../../ui/UiSplit.vue';
import UiVirtualList from '../../ui/UiVirtualList.vue';
import { useCommands } from '../commands/registry';
import CommitView from './CommitView.vue';
import { useDesk } from './desk';
import { useLiveGit } from './live';

const causes = [
  'forcePush',
  'reset',
  'rebase',
  'clean',
  'discard',
  'deleteBranch',
  'deleteTag',
  'removeRemote',
  'abort',
  'restore',
] as const;

const desk = useDesk();
const { projectId, isWritable } = desk;
const wanted = ref<string>();
const kept = useLiveGit(
  (broker) => allItems((cursor) => broker.call('git.kept', { projectId, cursor })),
  () => projectId,
);
const chosen = computed(() => kept.value?.find(({ id }) => id === wanted.value) ?? kept.value?.[0]);
const ask = (kind: 'restore' | 'forget'): void => chosen.value && desk.confirm({ kind, id: chosen.value.id });

function causeOf({ action }: KeptWork): string {
  const known = causes.find((cause) => cause === action);
  return known ? t(`git.actions.${known}.title`) : t('git.refs.switch');
}

useCommands(() =>
  isWritable.value && chosen.value
    ? (['restore', 'forget'] as const).map((kind) => ({
        id: `git.${kind}`,
        group: 'Git',
        title: t(`git.kept.${kind}Command`),
        run: () => ask(kind),
      }))
    : [],
);
</script>

<template>
  <UiResource v-slot="{ value }" :of="kept">
    <UiEmpty v-if="!chosen" :icon="LifeBuoy" :title="t('git.kept.empty')" :hint="t('git.kept.emptyHint')" />
    <UiSplit v-else name="git.history" :initial="38" :min="24" :max="60">
      <template #first>
        <div class="fill">
          <UiVirtualList
            v-slot="{ item }"
            class="git-list"
            :items="value"
            :row-height="46"
            :key-of="({ id }) => id"
            :label="t('git.tabs.kept')"
          >
            <div class="row git-row">
              <button type="button" :aria-current="item === chosen" @click="wanted = item.id" @focus="wanted = item.id">
                <span class="row">
                  <span class="grow truncate">{{ t(`git.kept.kinds.${item.kind}`, { name: item.name }) }}</span>
                  <span class="fixed muted small">{{ formatAge(item.time) }}</span>
                </span>
                <span class="row muted small"
                  ><span class="truncate">{{ causeOf(item) }} · {{ item.subject }}</span></span
                >
              </button>
            </div>
          </UiVirtualList>
        </div>
      </template>
      <template #second>
        <div class="fill">
          <div class="row git-bar">
            <code class="grow truncate muted" :title="chosen.ref">{{ chosen.ref }}</code>
            <UiButton variant="quiet" :icon="Trash2" :disabled="!isWritable" @click="ask('forget')">{{
              t('git.kept.forget')
            }}</UiButton>
            <UiButton variant="primary" :icon="ArchiveRestore" :disabled="!isWritable" @click="ask('restore')">{{
              t('git.kept.restore')
            }}</UiButton>
          </div>
          <CommitView :id="chosen.commit" :only-files="!chosen.name" />
        </div>
      </template>
    </UiSplit>
  </UiResource>
</template>
