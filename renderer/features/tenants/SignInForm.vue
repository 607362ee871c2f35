<script setup lang="ts">
import { ref, useId } from 'vue';
import { t } from '../../locales';
import UiButton from '../../ui/UiButton.vue';
import { isTokenRefused } from '../connection/channels';
import { useConnection } from '../connection/store';

const connection = useConnection();
const id = useId();
const typed = ref('');
const state = ref<'idle' | 'asking' | 'refused'>('idle');

async function submit(): Promise<void> {
  const token = typed.value.trim();
  state.value = 'asking';
  // Any other character cannot be sent in a header, which would look like a server that is away.
  if (!/^[ -~]+$/.test(token) || (await isTokenRefused(token))) state.value = 'refused';
  else connection.changeUser(token);
}
</script>

<template>
  <form class="stack tight" @submit.prevent="submit">
    <label :for="id" class="medium">{{ t('signIn.token') }}</label>
    <div class="row">
      <input
        :id
        v-model="typed"
        class="input code"
        type="password"
        autocomplete="off"
        placeholder="fpt_…"
        maxlength="600"
        :aria-invalid="state === 'refused'"
        @input="state = 'idle'"
      />
      <UiButton type="submit" variant="primary" :disabled="!typed.trim()" :busy="state === 'asking'">
        {{ t('signIn.submit') }}
      </UiButton>
    </div>
    <p class="toned small" data-tone="danger" role="alert">{{ state === 'refused' ? t('signIn.refused') : '' }}</p>
  </form>
</template>
