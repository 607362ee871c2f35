<script setup lang="ts">
import type { ConnectionTest } from '@shared/domain/model';
import type { ModelCheck } from '@shared/domain/model-check';
import { computed, ref, shallowRef } from 'vue';
import { t } from '../../locales';
import { useAction } from '../../ui/action';
import UiButton from '../../ui/UiButton.vue';
import UiConfirm from '../../ui/UiConfirm.vue';
import UiError from '../../ui/UiError.vue';
import { useConnection } from '../connection/store';
import CheckResult from './CheckResult.vue';
import JobProgress from './JobProgress.vue';
import { useModelJobs } from './jobs';
import TestResult from './TestResult.vue';

/** Without `profile` it is the environment's model that is tried. */
const { subject, profile, lastCheck } = defineProps<{
  subject: string;
  profile?: string;
  lastCheck?: ModelCheck | null;
  /** Whether it is known to cost nothing. */
  free?: boolean;
  chats: boolean;
}>();
const { broker } = useConnection();
const jobs = useModelJobs();
const [testing, checking] = [useAction(), useAction()];
const tested = shallowRef<ConnectionTest | null>(null);
const checked = shallowRef<ModelCheck | null>(null);
const confirming = ref(false);

const job = computed(() => jobs.running.find((one) => one.kind === 'check' && one.subject === subject));
const shownCheck = computed(() => (profile === undefined ? checked.value : lastCheck));

async function test(): Promise<void> {
  tested.value = null;
  tested.value = await broker.call('models.test', { name: profile });
}

const check = (): Promise<boolean> => checking.run(async () => (checked.value = await jobs.check(profile)));
</script>

<template>
  <div class="row">
    <div class="grow">
      <slot />
      <CheckResult v-if="shownCheck" :check="shownCheck" />
    </div>
    <slot name="before" />
    <template v-if="chats">
      <UiButton :title="t('homePage.testHint')" :busy="testing.busy" @click="testing.run(test)">{{
        t('models.testShort')
      }}</UiButton>
      <UiButton
        :title="t('modelCheck.hint')"
        :busy="checking.busy"
        :disabled="Boolean(job)"
        needs="configure"
        @click="free ? check() : (confirming = true)"
      >
        {{ t('modelCheck.start') }}
      </UiButton>
    </template>
    <slot name="after" />
  </div>
  <JobProgress v-if="job" :job />
  <UiError v-if="checking.error" :error="checking.error" />
  <UiError v-if="testing.error" :error="testing.error" />
  <TestResult v-if="tested" :test="tested" />
  <UiConfirm
    v-if="confirming"
    :title="t('modelCheck.confirm', { name: subject })"
    :description="t('modelCheck.costs')"
    :confirm-label="t('modelCheck.start')"
    @confirm="check"
    @close="confirming = false"
  />
</template>
