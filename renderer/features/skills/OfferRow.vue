<script setup lang="ts">
import type { SkillOffer } from '@shared/domain/skill';
import { ref } from 'vue';
import { t } from '../../locales';
import { translate } from '../../locales/received';
import { useAction } from '../../ui/action';
import UiBadge from '../../ui/UiBadge.vue';
import UiButton from '../../ui/UiButton.vue';
import UiError from '../../ui/UiError.vue';
import { useConnection } from '../connection/store';

const { offer, site } = defineProps<{ offer: SkillOffer; site: string }>();
const emit = defineEmits<{ installed: [] }>();
const connection = useConnection();
const installing = useAction();
const standing = ref(offer.standing);

async function install(): Promise<void> {
  const request = { site, name: offer.name, digest: offer.digest ?? undefined };
  if (!(await installing.run(() => connection.broker.call('skills.install', request)))) return;
  standing.value = 'installed';
  emit('installed');
}
</script>

<template>
  <li class="stack tight offer" :aria-label="offer.name">
    <div class="row">
      <div class="grow">
        <strong class="verbatim">{{ offer.name }}</strong>
        <p class="muted small verbatim">{{ offer.description }}</p>
        <p v-if="offer.problem" class="toned small" data-tone="warning">{{ translate(offer.problem) }}</p>
      </div>
      <UiBadge v-if="standing === 'installed'" tone="success" role="status">{{ t('skills.installing.done') }}</UiBadge>
      <UiButton v-else-if="!offer.problem" needs="configure" :busy="installing.busy" @click="install">
        {{ t(standing === 'new' ? 'skills.installing.install' : 'skills.installing.update') }}
      </UiButton>
    </div>
    <UiError v-if="installing.error" :error="installing.error" />
  </li>
</template>

<style scoped>
.offer {
  padding: 8px 12px;
}
</style>
