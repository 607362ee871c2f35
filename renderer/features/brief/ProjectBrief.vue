<script setup lang="ts">
import type { Brief, BriefProgress } from '@shared/domain/brief';
import { briefSections } from '@shared/domain/brief-terms';
import type { Project } from '@shared/domain/project';
import { Sparkles, Trash } from '@lucide/vue';
import { computed, ref, watch } from 'vue';
import { t } from '../../locales';
import { formatAge } from '../../locales/format';
import { useAction } from '../../ui/action';
import type { Resource } from '../../ui/resource';
import { useStored } from '../../ui/stored';
import UiBadge from '../../ui/UiBadge.vue';
import UiButton from '../../ui/UiButton.vue';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiError from '../../ui/UiError.vue';
import UiLoading from '../../ui/UiLoading.vue';
import UiResource from '../../ui/UiResource.vue';
import UiSpinner from '../../ui/UiSpinner.vue';
import { useCommands } from '../commands/registry';
import { useFetched } from '../connection/fetched';
import { useConnection } from '../connection/store';
import BriefClaim from './BriefClaim.vue';

const levelTones = { low: 'warning', medium: 'neutral', high: 'success' } as const;

const { project, fetched } = defineProps<{
  project: Project;
  /** From a page that has fetched the brief, and shows its risks itself. */
  fetched?: Resource<Brief>;
}>();
const projectId = project.id;
const connection = useConnection();
const brief = fetched ?? useFetched((broker) => broker.call('brief.get', { projectId }));
const isWhole = useStored('brief.whole', true);
const progress = ref<BriefProgress | null>(null);
const [writing, changing] = [useAction(), useAction()];
const error = computed(() => changing.error ?? writing.error ?? (progress.value ? null : brief.value?.error));

const sections = computed(() =>
  briefSections
    .filter((name) => !fetched || name !== 'risks')
    .map((name) => ({ name, claims: brief.value?.claims.filter(({ section }) => section === name) ?? [] }))
    .filter(({ name, claims }) => claims.length > 0 && (isWhole.value || name === 'purpose')),
);

async function follow(begin: () => Promise<BriefProgress>): Promise<void> {
  await writing.run(async () => {
    for (progress.value = await begin(); progress.value;)
      progress.value = await connection.broker.call('brief.progress', { projectId, seen: progress.value.step });
  });
  progress.value = null;
  await brief.reload();
}

function write(): Promise<void> {
  isWhole.value = true;
  return follow(() => connection.broker.call('brief.write', { projectId }));
}

function change(method: 'brief.cancel' | 'brief.forget'): Promise<boolean> {
  return changing.run(() => connection.broker.call(method, { projectId }).then(() => brief.reload()));
}

useCommands(() => {
  const group = t('brief.title');
  if (progress.value) return [{ id: 'brief.stop', group, title: t('brief.stop'), run: () => change('brief.cancel') }];
  const { claims = [], written } = brief.value ?? {};
  return [
    claims.length > 0 && { id: 'brief.write', group, title: t(written ? 'brief.rewrite' : 'brief.write'), run: write },
    written && {
      id: 'brief.forget',
      needs: 'edit',
      group,
      title: t('brief.forget'),
      run: () => change('brief.forget'),
    },
  ];
});

// A look renews an outdated brief, and another client may have asked for it.
watch(
  () => brief.value?.writing,
  (underWay) => underWay && !writing.busy && follow(() => Promise.resolve(underWay)),
);
</script>

<template>
  <section class="stack brief" :aria-label="t('brief.title')">
    <div class="row wrap">
      <h2>{{ t('brief.title') }}</h2>
      <UiBadge v-if="brief.value?.claims.length" :tone="levelTones[brief.value.confidence.level]">
        {{ t(`brief.levels.${brief.value.confidence.level}`) }}
      </UiBadge>
      <span class="grow" />
      <template v-if="progress">
        <UiSpinner class="muted" />
        <span class="muted small" role="status">{{ t(`brief.stages.${progress.stage}`) }}</span>
        <UiButton @click="change('brief.cancel')">{{ t('brief.stop') }}</UiButton>
      </template>
      <template v-else-if="brief.value?.claims.length">
        <UiButton
          v-if="brief.value.written"
          variant="quiet"
          :icon="Trash"
          :label="t('brief.forget')"
          needs="edit"
          @click="change('brief.forget')"
        />
        <UiButton variant="quiet" :icon="Sparkles" :title="t('brief.sends')" @click="write">
          {{ t(brief.value.written ? 'brief.rewrite' : 'brief.write') }}
        </UiButton>
      </template>
    </div>
    <UiError v-if="error" :error />
    <UiLoading v-if="!brief.value && !brief.error" :label="t('brief.gathering')" />
    <UiResource v-else v-slot="{ value: { claims, confidence, written } }" :of="brief">
      <div v-if="claims.length === 0" class="group">
        <UiEmpty :title="t('brief.empty')" :hint="t('brief.emptyHint')" />
      </div>
      <template v-else>
        <dl v-if="sections.length" class="facts">
          <template v-for="section in sections" :key="section.name">
            <dt>{{ t(`brief.sections.${section.name}`) }}</dt>
            <dd>
              <ul class="stack tight">
                <BriefClaim v-for="(claim, index) in section.claims" :key="index" :claim />
              </ul>
            </dd>
          </template>
        </dl>
        <p class="muted small">
          <button type="button" class="link" :aria-expanded="isWhole" @click="isWhole = !isWhole">
            {{ t(isWhole ? 'brief.collapse' : 'brief.expand') }}
          </button>
          <span v-for="doubt in confidence.doubts" :key="doubt">{{ t(`brief.doubts.${doubt}`) }}</span>
          <span v-if="written">{{
            t('brief.written', { model: written.model, age: formatAge(written.writtenAt) })
          }}</span>
          <span v-if="written?.dropped">{{ t('brief.dropped', { count: written.dropped }) }}</span>
        </p>
      </template>
    </UiResource>
  </section>
</template>

<style scoped>
.brief {
  container-type: inline-size;
}

.facts {
  row-gap: 12px;
}

@container (width < 460px) {
  .facts {
    grid-template-columns: minmax(0, 1fr);
    row-gap: 3px;
  }

  dd + dt {
    margin-top: 10px;
  }
}

p > * {
  margin-right: 6px;
}
</style>
