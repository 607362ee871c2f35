<script setup lang="ts">
import { Download } from '@lucide/vue';
import { computed, ref } from 'vue';
import { t } from '../../locales';
import { useAction } from '../../ui/action';
import UiButton from '../../ui/UiButton.vue';
import UiCallout from '../../ui/UiCallout.vue';
import UiError from '../../ui/UiError.vue';
import UiField from '../../ui/UiField.vue';
import JobProgress from './JobProgress.vue';
import { useModelJobs } from './jobs';

const { baseUrl } = defineProps<{ baseUrl: string }>();
const jobs = useModelJobs();
const pulling = useAction();
const name = ref('');
const lastPulled = ref('');
const pulls = computed(() => jobs.running.filter(({ kind }) => kind === 'pull'));

async function pull(): Promise<void> {
  const model = name.value.trim();
  if (!model) return;
  lastPulled.value = '';
  if (await jobs.pull(model, baseUrl)) [lastPulled.value, name.value] = [model, ''];
}
</script>

<template>
  <UiField v-slot="{ id }" :label="t('modelJobs.pullLabel')">
    <div class="row">
      <input
        :id
        v-model="name"
        class="input"
        spellcheck="false"
        placeholder="qwen3:4b"
        @keydown.enter.prevent="pulling.run(pull)"
      />
      <UiButton
        :icon="Download"
        :disabled="!name.trim() || !baseUrl"
        :busy="pulling.busy"
        needs="configure"
        @click="pulling.run(pull)"
      >
        {{ t('modelJobs.startPull') }}
      </UiButton>
    </div>
  </UiField>
  <JobProgress v-for="job in pulls" :key="job.id" :job />
  <UiError v-if="pulling.error" :error="pulling.error" />
  <UiCallout v-if="lastPulled" tone="success" role="status">{{
    t('modelJobs.pulled', { name: lastPulled })
  }}</UiCallout>
</template>
