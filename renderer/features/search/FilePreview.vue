<script setup lang="ts">
import { FileCode, FileX } from '@lucide/vue';
import { t } from '../../locales';
import { translate } from '../../locales/received';
import UiButton from '../../ui/UiButton.vue';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiResource from '../../ui/UiResource.vue';
import { useShortcuts } from '../commands/store';
import { useFetched } from '../connection/fetched';
import FileOutline from './FileOutline.vue';
import PreviewLines from './PreviewLines.vue';
import { type Place, useFinder, type Where } from './store';

const { where, place } = defineProps<{ where: Where; place: Place }>();
const [finder, shortcuts] = [useFinder(), useShortcuts()];

// The lines come with the place that they are for, because they stay while the next are fetched.
const fetched = useFetched(
  async (broker) => ({
    at: place,
    first: await broker.call('search.preview', { ...where, path: place.path, line: place.line ?? 1 }),
  }),
  () => place,
  () => where.taskId,
);
</script>

<template>
  <section class="fill preview" :aria-label="t('search.preview.title')">
    <header class="row bar">
      <span class="truncate grow code" aria-live="polite" :title="place.path">
        {{ place.path }}<span v-if="place.line" class="muted">:{{ place.line }}</span>
      </span>
      <UiButton
        variant="quiet"
        :icon="FileCode"
        :title="shortcuts.hint(t('editor.openIn'), 'search.edit')"
        @click="finder.open(place)"
      >
        {{ t('editor.openIn') }}
      </UiButton>
    </header>
    <UiEmpty
      v-if="fetched.error?.code === 'INVALID_INPUT'"
      :icon="FileX"
      :title="t('search.preview.unavailable')"
      :hint="translate(fetched.error.message)"
    />
    <UiResource v-else v-slot="{ value: { at, first } }" :of="fetched">
      <div class="columns">
        <PreviewLines :where :place="at" :first />
        <FileOutline class="outline" :where :place="at" @choose="finder.shown = $event" />
      </div>
    </UiResource>
  </section>
</template>

<style scoped>
.preview {
  container-type: inline-size;
}

.bar {
  height: var(--strip-height);
}

.columns {
  display: grid;
  flex: 1;
  grid-template: minmax(0, 1fr) / minmax(0, 1fr) clamp(150px, 23%, 260px);
  min-height: 0;
}

.outline {
  border-left: 1px solid var(--border);
}

@container (width < 480px) {
  .columns {
    grid-template: minmax(0, 2fr) minmax(0, 1fr) / minmax(0, 1fr);
  }

  .outline {
    border-top: 1px solid var(--border);
    border-left: 0;
  }
}
</style>
