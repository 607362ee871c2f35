<script setup lang="ts">
import { searchProviderNames } from '@shared/domain/web-terms';
import { Pencil, Trash } from '@lucide/vue';
import { computed, ref } from 'vue';
import { RouterLink } from 'vue-router';
import { t } from '../../locales';
import { useAction } from '../../ui/action';
import UiButton from '../../ui/UiButton.vue';
import UiCallout from '../../ui/UiCallout.vue';
import UiConfirm from '../../ui/UiConfirm.vue';
import UiError from '../../ui/UiError.vue';
import UiResource from '../../ui/UiResource.vue';
import { useCommands } from '../commands/registry';
import { useFetched } from '../connection/fetched';
import { useConnection } from '../connection/store';
import EntryList from '../settings/EntryList.vue';
import SettingRow from '../settings/SettingRow.vue';
import { useSettings } from '../settings/store';
import SearchDialog from './SearchDialog.vue';
import WebTrial from './WebTrial.vue';

const { projectId } = defineProps<{ projectId?: string }>();
const { broker } = useConnection();
const settings = useSettings();
const status = useFetched(
  () => broker.call('web.status', { projectId }),
  () => settings.saved.value,
);
// The command line may have changed them since the window read them.
void settings.saved.reload();
const dialog = ref<'search' | 'removal' | null>(null);
const changing = useAction();
const lists = computed(() =>
  projectId ? (['allowedDomains', 'deniedDomains'] as const) : (['deniedDomains'] as const),
);
const projectRules = computed(() => `/access/${projectId}`);

async function storeHosts(change: (hosts: string[]) => string[]): Promise<void> {
  const { privateHosts } = await broker.call('web.status', {});
  await broker.call('web.setup', { privateHosts: change(privateHosts) });
  await status.reload();
}

async function removeSearch(): Promise<void> {
  await changing.run(() => broker.call('web.setup', { search: null }));
  await status.reload();
}

useCommands(() => {
  if (!status.value) return [];
  const { enabled, search } = status.value;
  const common = { needs: 'configure', group: t('web.title') } as const;
  return [
    {
      ...common,
      id: 'web.toggle',
      title: t(enabled ? 'web.turnOff' : 'web.turnOn'),
      run: () => void changing.run(() => settings.update({ webTools: enabled ? 'off' : 'on' })),
    },
    {
      ...common,
      id: 'web.search.edit',
      title: t(search ? 'web.search.edit' : 'web.search.setUp'),
      run: () => (dialog.value = 'search'),
    },
    search !== null && {
      ...common,
      id: 'web.search.remove',
      title: t('web.search.remove'),
      run: () => (dialog.value = 'removal'),
    },
  ];
});
</script>

<template>
  <div class="stack" role="group" :aria-label="t('web.title')">
    <p class="muted small">{{ t('web.hint') }}</p>
    <UiError v-if="changing.error" :error="changing.error" />
    <UiResource v-slot="{ value: web }" :of="status">
      <UiCallout v-if="web.closedBy" tone="warning">
        {{ t(`web.closedBy.${web.closedBy}`) }}
        <RouterLink class="link" :to="web.closedBy === 'project' ? projectRules : '/settings?section=privacy'">
          {{ t('web.change') }}
        </RouterLink>
      </UiCallout>
      <div class="group">
        <SettingRow v-if="settings.saved.value" name="webTools" :values="settings.saved.value" />
        <div class="row entry">
          <div class="grow">
            <p class="medium">{{ t('web.search.title') }}</p>
            <p v-if="web.search" class="muted small verbatim">
              {{ searchProviderNames[web.search.provider] }} · {{ web.search.url }} ·
              {{ web.search.keyVariable ?? t(`web.search.keySources.${web.search.keySource}`) }}
            </p>
            <p v-else class="muted small">{{ t('web.search.none') }}</p>
            <p v-if="web.search?.keyMissing" class="toned small" data-tone="warning">
              {{ t('web.search.keyMissing', { name: web.search.keyVariable ?? '' }) }}
            </p>
          </div>
          <template v-if="web.search">
            <UiButton
              variant="quiet"
              needs="configure"
              :icon="Pencil"
              :label="t('web.search.edit')"
              @click="dialog = 'search'"
            />
            <UiButton
              variant="quiet"
              needs="configure"
              :icon="Trash"
              :label="t('web.search.remove')"
              @click="dialog = 'removal'"
            />
          </template>
          <UiButton v-else needs="configure" @click="dialog = 'search'">{{ t('web.search.setUp') }}</UiButton>
        </div>
        <EntryList
          :label="t('web.privateHosts')"
          :hint="t('web.privateHint')"
          :entries="web.privateHosts"
          :store="storeHosts"
        />
        <div class="stack entry">
          <div class="row">
            <div class="grow">
              <p class="medium">{{ t('web.rules.title') }}</p>
              <p class="muted small">{{ t(projectId ? 'web.rules.hint' : 'web.rules.chooseProject') }}</p>
            </div>
            <RouterLink v-if="projectId" :to="projectRules" class="link small fixed">
              {{ t('web.rules.edit') }}
            </RouterLink>
          </div>
          <dl class="facts small">
            <template v-for="list in lists" :key="list">
              <dt>{{ t(`web.rules.${list}`) }}</dt>
              <dd class="row wrap">
                <code v-for="domain in web[list]" :key="domain" class="chip">{{ domain }}</code>
                <span v-if="web[list].length === 0" class="muted">{{ t('common.none') }}</span>
              </dd>
            </template>
          </dl>
        </div>
      </div>
      <WebTrial :project-id :is-open="web.enabled && !web.closedBy" :can-search="web.search !== null" />
      <SearchDialog v-if="dialog === 'search'" :saved="web.search" @saved="status.reload" @close="dialog = null" />
    </UiResource>
    <UiConfirm
      v-if="dialog === 'removal'"
      :title="t('web.search.remove')"
      :description="t('web.search.removeHint')"
      :confirm-label="t('web.search.remove')"
      @confirm="removeSearch"
      @close="dialog = null"
    />
  </div>
</template>

<style scoped>
.entry {
  padding: 11px 14px;
}

.facts {
  grid-template-columns: max-content minmax(0, 1fr);
}
</style>
