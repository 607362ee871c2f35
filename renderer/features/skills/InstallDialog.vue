<script setup lang="ts">
import type { SkillOffer } from '@shared/domain/skill';
import { Search } from '@lucide/vue';
import { ref, shallowRef } from 'vue';
import { t } from '../../locales';
import { useAction } from '../../ui/action';
import { useStored } from '../../ui/stored';
import UiButton from '../../ui/UiButton.vue';
import UiDialog from '../../ui/UiDialog.vue';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiError from '../../ui/UiError.vue';
import UiField from '../../ui/UiField.vue';
import { useConnection } from '../connection/store';
import OfferRow from './OfferRow.vue';

const emit = defineEmits<{ installed: []; close: [] }>();
const connection = useConnection();
const site = useStored('skills.site', '');
const query = ref('');
const found = shallowRef<{ index: string; skills: SkillOffer[]; total: number } | null>(null);
const searching = useAction();

async function search(): Promise<void> {
  await searching.run(async () => {
    found.value = null;
    found.value = await connection.broker.call('skills.search', { site: site.value.trim(), query: query.value });
  });
}
</script>

<template>
  <UiDialog
    :title="t('skills.installing.title')"
    :description="t('skills.installing.hint')"
    :width="680"
    @close="emit('close')"
  >
    <form class="row search" @submit.prevent="search">
      <UiField v-slot="{ id }" class="grow" :label="t('skills.installing.site')">
        <input :id v-model="site" class="input" placeholder="example.com" spellcheck="false" required autofocus />
      </UiField>
      <UiField v-slot="{ id }" :label="t('skills.installing.words')">
        <input :id v-model="query" class="input" maxlength="500" />
      </UiField>
      <UiButton type="submit" variant="primary" :icon="Search" :busy="searching.busy" :disabled="!site.trim()">
        {{ t('skills.installing.search') }}
      </UiButton>
    </form>
    <UiError v-if="searching.error" :error="searching.error" />
    <template v-if="found">
      <ul v-if="found.skills.length" class="group fixed" :aria-label="t('skills.installing.results')">
        <OfferRow
          v-for="offer in found.skills"
          :key="offer.name"
          :offer
          :site="found.index"
          @installed="emit('installed')"
        />
      </ul>
      <div v-else class="group"><UiEmpty :title="t('skills.noMatch')" :hint="found.index" /></div>
      <p v-if="found.total > found.skills.length" class="muted small">
        {{ t('skills.installing.more', { count: found.total - found.skills.length }) }}
      </p>
    </template>
    <template #actions>
      <UiButton @click="emit('close')">{{ t('frame.close') }}</UiButton>
    </template>
  </UiDialog>
</template>

<style scoped>
.search {
  align-items: end;
}
</style>
