<script setup lang="ts">
import { Eye, EyeOff, KeyRound } from '@lucide/vue';
import { computed } from 'vue';
import { t } from '../../locales';
import UiButton from '../../ui/UiButton.vue';
import UiLoading from '../../ui/UiLoading.vue';
import { useSecrets } from './secrets';

// Draws its content only if the file is harmless or has been revealed. `from` is a renamed file's former path.
const { projectId, path, from = '' } = defineProps<{ projectId: string; path: string; from?: string }>();
const secrets = useSecrets();
const isSensitive = computed(() => [path, from].some((name) => name && secrets.isSensitive(projectId, name)));
</script>

<template>
  <UiLoading v-if="!secrets.isReady" />
  <div v-else-if="isSensitive && !secrets.isRevealed(projectId, path)" class="stack tight cover">
    <KeyRound class="muted icon" />
    <p class="medium">{{ t('secrets.masked') }}</p>
    <p class="muted small">{{ t('secrets.maskedHint') }}</p>
    <UiButton :icon="Eye" needs="edit" @click="secrets.setRevealed(projectId, path, true)">{{
      t('secrets.show')
    }}</UiButton>
  </div>
  <template v-else>
    <div v-if="isSensitive" class="row fixed small shown" data-tone="warning">
      <KeyRound class="toned" /><span class="grow truncate">{{ t('secrets.shown') }}</span>
      <UiButton variant="quiet" :icon="EyeOff" @click="secrets.setRevealed(projectId, path, false)">
        {{ t('secrets.hide') }}
      </UiButton>
    </div>
    <slot />
  </template>
</template>

<style scoped>
.cover {
  flex: 1;
  align-items: center;
  justify-content: center;
  padding: 24px 16px;
  text-align: center;
}

.cover .button {
  margin-top: 8px;
}

.icon {
  width: 24px;
  height: 24px;
  margin-bottom: 6px;
  stroke-width: 1.4;
}

.shown {
  padding: 1px 6px 1px 12px;
  background: color-mix(in srgb, var(--tint) 8%, transparent);
}
</style>
