<script setup lang="ts">
import { ArrowUpFromLine, Cloud, Pencil, Plus, RefreshCw, Trash2 } from '@lucide/vue';
import { type Component, computed } from 'vue';
import { t } from '../../locales';
import { may } from '../../ui/abilities';
import UiButton from '../../ui/UiButton.vue';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiResource from '../../ui/UiResource.vue';
import { type Command, useCommands } from '../commands/registry';
import { useDesk } from './desk';
import { useLiveGit } from './live';

const desk = useDesk();
const { projectId, dialog, job, isWritable } = desk;
const remotes = useLiveGit(
  (broker) => broker.call('git.remotes', { projectId }),
  () => projectId,
);
const isFree = computed(() => isWritable.value && may('command') && !job.value);

const actionsOf = (name: string, url: string): (Command & { icon: Component })[] =>
  (
    [
      ['fetch', RefreshCw, () => desk.fetch(name)],
      ['push', ArrowUpFromLine, () => desk.confirm({ kind: 'push', remote: name })],
      ['change', Pencil, () => (dialog.value = { kind: 'remote', name, url })],
      ['remove', Trash2, () => desk.confirm({ kind: 'removeRemote', name })],
    ] as const
  ).map(([verb, icon, run]) => ({
    id: `git.remote.${verb}.${name}`,
    group: 'Git',
    title: t(`git.remotes.${verb}`, { name }),
    icon,
    run,
  }));

useCommands(() => (isFree.value ? (remotes.value ?? []).flatMap(({ name, fetch }) => actionsOf(name, fetch.url)) : []));
</script>

<template>
  <div class="row git-bar">
    <p class="grow truncate muted small">{{ t('git.remotes.about') }}</p>
    <UiButton :icon="Plus" :disabled="!isFree" @click="dialog = { kind: 'remote' }">{{
      t('git.remotes.add')
    }}</UiButton>
  </div>
  <UiResource v-slot="{ value }" :of="remotes">
    <UiEmpty
      v-if="value.length === 0"
      :icon="Cloud"
      :title="t('git.remotes.empty')"
      :hint="t('git.remotes.emptyHint')"
    />
    <ul v-else class="scroll git-list" :aria-label="t('git.tabs.remotes')">
      <li v-for="{ name, fetch, push } in value" :key="name" class="row remote">
        <Cloud class="muted" />
        <div class="grow">
          <p class="medium">{{ name }}</p>
          <p class="muted code verbatim">{{ fetch.url }}</p>
          <p
            v-for="{ url } in push.filter((one) => push.length > 1 || one.url !== fetch.url)"
            :key="url"
            class="muted code verbatim"
          >
            {{ t('git.remotes.pushesTo', { url }) }}
          </p>
        </div>
        <UiButton
          v-for="{ id, title, icon, run } in actionsOf(name, fetch.url)"
          :key="id"
          variant="quiet"
          :icon
          :label="title"
          :disabled="!isFree"
          @click="run"
        />
      </li>
    </ul>
  </UiResource>
</template>

<style scoped>
.remote {
  padding: 6px 8px 6px 16px;
}
</style>
