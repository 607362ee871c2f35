<script setup lang="ts">
import { Copy } from '@lucide/vue';
import { ref } from 'vue';
import { t } from '../../locales';
import { formatDate } from '../../locales/format';
import { useAction } from '../../ui/action';
import UiButton from '../../ui/UiButton.vue';
import UiError from '../../ui/UiError.vue';
import UiResource from '../../ui/UiResource.vue';
import { useFetched } from '../connection/fetched';

const about = useFetched((broker) => broker.call('data.about', {}));
const copying = useAction();
const isCopied = ref(false);

async function copy(): Promise<void> {
  const facts = Object.entries(about.value ?? {}).flatMap(([name, value]) => (value ? `${name}: ${value}` : []));
  isCopied.value = await copying.run(() => navigator.clipboard.writeText(['ForgePilot', ...facts].join('\n')));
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
        <span v-if="isCopied" class="muted small" role="status">{{ t('settings.about.copied') }}</span>
        <UiButton :icon="Copy" @click="copy">{{ t('settings.about.copy') }}</UiButton>
      </div>
    </div>
    <UiError v-if="copying.error" :error="copying.error" />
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
