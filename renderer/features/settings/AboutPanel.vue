<script setup lang="ts">
import { Copy } from '@lucide/vue';
import { ref } from 'vue';
import { t } from '../../locales';
import { formatDate } from '../../locales/format';
import { copyText } from '../../ui/clipboard';
import UiButton from '../../ui/UiButton.vue';
import UiResource from '../../ui/UiResource.vue';
import { useFetched } from '../connection/fetched';

const about = useFetched((broker) => broker.call('data.about', {}));
const outcome = ref<'copied' | 'refused'>();

function copy(): void {
  const facts = Object.entries(about.value ?? {}).flatMap(([name, value]) => (value ? `${name}: ${value}` : []));
  outcome.value = copyText(['ForgePilot', ...facts].join('\n')) ? 'copied' : 'refused';
}
</script>

<template>
  <UiResource v-slot="{ value }" :of="about">
    <div class="row group about">
      <dl class="facts grow">
        <dt>{{ t('settings.about.version') }}</dt>
        <dd>ForgePilot {{ value.version }}</dd>
        <dt>{{ t('settings.about.built') }}</dt>
        <dd>{{ formatDate(value.builtAt) }}</dd>
        <dt>{{ t('settings.about.system') }}</dt>
        <dd>{{ value.platform }}</dd>
        <dt>{{ t('settings.about.runtime') }}</dt>
        <dd>Node {{ value.node }}{{ value.electron ? ` · Electron ${value.electron}` : '' }}</dd>
      </dl>
      <div class="row copy">
        <span v-if="outcome" class="muted small" role="status">{{
          t(outcome === 'copied' ? 'settings.about.copied' : 'copying.refused')
        }}</span>
        <UiButton :icon="Copy" @click="copy">{{ t('settings.about.copy') }}</UiButton>
      </div>
    </div>
  </UiResource>
</template>

<style scoped>
.about {
  align-items: start;
  padding: 11px 14px;
}

.about > .copy {
  border: 0;
}
</style>
