<script setup lang="ts">
import type { IndexSettings } from '@shared/domain/project-index';
import { t } from '../../locales';
import UiDisclosure from '../../ui/UiDisclosure.vue';
import UiResource from '../../ui/UiResource.vue';
import { useFetched } from '../connection/fetched';
import { useConnection } from '../connection/store';
import SemanticSection from '../semantic/SemanticSection.vue';
import IgnoreRules from './IgnoreRules.vue';
import IndexSummary from './IndexSummary.vue';
import OmittedFiles from './OmittedFiles.vue';
import RankingWeights from './RankingWeights.vue';
import { useIndexStatus } from './status';

const { projectId } = defineProps<{ projectId: string }>();
const { broker } = useConnection();
const status = useIndexStatus(projectId);
const settings = useFetched(() => broker.call('index.settings', { projectId }));

async function configure(changes: Partial<IndexSettings>): Promise<void> {
  settings.value = await broker.call('index.configure', { projectId, changes });
  void status.reload();
}
</script>

<template>
  <div class="scroll">
    <div class="page">
      <div class="stack">
        <div class="stack tight intro">
          <h1>{{ t('index.title') }}</h1>
          <p class="muted small">{{ t('index.description') }}</p>
        </div>
        <UiResource v-slot="{ value: now }" :of="status">
          <IndexSummary :project-id :status="now" @changed="status.reload" />
          <section class="stack">
            <div class="stack tight">
              <h2>{{ t('index.leftOut') }}</h2>
              <p class="muted small">{{ t(now.omitted.length ? 'index.leftOutHint' : 'index.nothingLeftOut') }}</p>
            </div>
            <div v-if="now.omitted.length" class="group">
              <UiDisclosure v-for="{ reason, files } in now.omitted" :key="reason" class="reason">
                <template #summary>
                  <span class="fixed medium name">{{ t(`index.omitted.${reason}.label`) }}</span>
                  <span class="grow truncate muted small">{{ t(`index.omitted.${reason}.hint`) }}</span>
                  <span class="fixed muted small">{{ t('common.files', { count: files }) }}</span>
                </template>
                <OmittedFiles :project-id :reason :count="files" />
              </UiDisclosure>
            </div>
          </section>
        </UiResource>
        <UiResource v-slot="{ value: { excluded } }" :of="settings">
          <section class="stack">
            <div class="stack tight">
              <h2>{{ t('index.ignore.title') }}</h2>
              <p class="muted small">{{ t('index.ignore.hint') }}</p>
            </div>
            <dl v-if="status.value" class="facts">
              <template v-for="name in ['ignoreFiles', 'skippedFolders'] as const" :key="name">
                <dt>{{ t(`index.ignore.${name}`) }}</dt>
                <dd class="row wrap">
                  <code v-for="entry in status.value[name]" :key="entry" class="chip">{{ entry }}</code>
                  <template v-if="status.value[name].length === 0">{{ t('common.none') }}</template>
                </dd>
              </template>
            </dl>
            <IgnoreRules :rules="excluded" :save="(rules) => configure({ excluded: rules })" />
          </section>
        </UiResource>
      </div>
      <div class="stack">
        <section v-if="settings.value" class="stack">
          <div class="stack tight">
            <h2>{{ t('index.weights.title') }}</h2>
            <p class="muted small">{{ t('index.weights.hint') }}</p>
          </div>
          <RankingWeights :weights="settings.value.weights" :save="(chosen) => configure({ weights: chosen })" />
        </section>
        <SemanticSection :project-id />
      </div>
    </div>
  </div>
</template>

<style scoped>
.page {
  display: grid;
  grid-template-columns: repeat(auto-fit, minmax(min(480px, 100%), 1fr));
  gap: 22px 28px;
  max-width: 1240px;
  margin: 0 auto;
  padding: 20px 24px 40px;
}

.page > .stack {
  gap: 22px;
}

.intro {
  margin-bottom: -12px;
}

.reason {
  padding: 6px 14px;
}

.name {
  width: 84px;
}
</style>
