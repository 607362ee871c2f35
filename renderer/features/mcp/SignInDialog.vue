<script setup lang="ts">
import { ExternalLink } from '@lucide/vue';
import { onUnmounted, ref, useId } from 'vue';
import { t } from '../../locales';
import { useAction } from '../../ui/action';
import UiButton from '../../ui/UiButton.vue';
import UiDialog from '../../ui/UiDialog.vue';
import UiError from '../../ui/UiError.vue';
import UiField from '../../ui/UiField.vue';
import UiLoading from '../../ui/UiLoading.vue';
import UiSpinner from '../../ui/UiSpinner.vue';
import { useConnection } from '../connection/store';
import type { Named } from './servers';

const { named } = defineProps<{ named: Named }>();
const emit = defineEmits<{ signedIn: []; close: [] }>();
const connection = useConnection();
const [signing, pasting] = [useAction(), useAction()];
const formId = useId();
const page = ref<string | null>(null);
const pasted = ref('');

async function signIn(): Promise<void> {
  pasted.value = '';
  pasting.error = null;
  const isDone = await signing.run(async () => {
    page.value = (await connection.broker.call('mcp.signIn', named)).url;
    await connection.broker.call('mcp.awaitSignIn', named);
  });
  page.value = null;
  if (!isDone) return;
  emit('signedIn');
  emit('close');
}

const open = (url: string): void => void window.open(url, '_blank', 'noopener,noreferrer');
const paste = (): Promise<boolean> =>
  pasting.run(() => connection.broker.call('mcp.finishSignIn', { ...named, text: pasted.value }));

// One that cannot be cancelled expires by itself.
onUnmounted(() => void (signing.busy && connection.broker.call('mcp.cancelSignIn', named).catch(() => {})));
void signIn();
</script>

<template>
  <UiDialog
    :title="t('mcp.named.signIn', { name: named.name })"
    :description="t('mcp.signIn.hint')"
    :width="560"
    @close="emit('close')"
  >
    <UiError v-if="signing.error" :error="signing.error" />
    <form v-else-if="page" :id="formId" class="stack" @submit.prevent="paste">
      <div class="row">
        <UiButton variant="primary" :icon="ExternalLink" @click="open(page)">{{ t('mcp.signIn.open') }}</UiButton>
        <UiSpinner />
        <span class="muted small" role="status">{{ t('mcp.signIn.waiting') }}</span>
      </div>
      <UiField v-slot="{ id }" :label="t('mcp.signIn.page')">
        <input :id class="input code" readonly :value="page" />
      </UiField>
      <UiField v-slot="{ id }" :label="t('mcp.signIn.paste')" :hint="t('mcp.signIn.pasteHint')">
        <input :id v-model="pasted" class="input code" required autocomplete="off" spellcheck="false" />
      </UiField>
      <UiError v-if="pasting.error" :error="pasting.error" />
    </form>
    <UiLoading v-else />
    <template #actions>
      <UiButton @click="emit('close')">{{ t('common.cancel') }}</UiButton>
      <UiButton v-if="signing.error" variant="primary" @click="signIn">{{ t('mcp.signIn.again') }}</UiButton>
      <UiButton v-else type="submit" :form="formId" :disabled="!pasted" :busy="pasting.busy">
        {{ t('mcp.signIn.finish') }}
      </UiButton>
    </template>
  </UiDialog>
</template>
