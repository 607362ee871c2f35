<script setup lang="ts">
import type { RawRequests } from '@shared/api/models';
import { Trash } from '@lucide/vue';
import { ref } from 'vue';
import { t } from '../../locales';
import { useAction } from '../../ui/action';
import UiButton from '../../ui/UiButton.vue';
import UiConfirm from '../../ui/UiConfirm.vue';
import UiError from '../../ui/UiError.vue';
import UiResource from '../../ui/UiResource.vue';
import { useFetched } from '../connection/fetched';
import { useConnection } from '../connection/store';

const emit = defineEmits<{ changed: [] }>();
const { broker } = useConnection();
const raw = useFetched(() => broker.call('models.rawRequests', {}));
const changing = useAction();
const confirming = ref(false);

async function change(request: () => Promise<RawRequests>): Promise<void> {
  if (await changing.run(async () => (raw.value = await request()))) emit('changed');
}

const turn = (on: boolean): Promise<void> => change(() => broker.call('models.setDebug', { on }));
</script>

<template>
  <section class="stack">
    <h2>{{ t('rawRequests.title') }}</h2>
    <p class="muted">{{ t('rawRequests.description') }}</p>
    <UiResource v-slot="{ value: { debug, files, folder } }" :of="raw">
      <p v-if="debug || files" class="small verbatim">{{ t('rawRequests.kept', { count: files, folder }) }}</p>
      <div class="row">
        <UiButton :busy="changing.busy" needs="configure" @click="debug ? turn(false) : (confirming = true)">
          {{ t(debug ? 'rawRequests.turnOff' : 'rawRequests.turnOn') }}
        </UiButton>
        <UiButton
          v-if="files"
          :icon="Trash"
          needs="configure"
          @click="change(() => broker.call('models.deleteRawRequests', {}))"
        >
          {{ t('rawRequests.delete') }}
        </UiButton>
      </div>
    </UiResource>
    <UiError v-if="changing.error" :error="changing.error" />
    <UiConfirm
      v-if="confirming"
      :title="t('rawRequests.confirm')"
      :description="t('rawRequests.risk')"
      :confirm-label="t('rawRequests.turnOn')"
      @confirm="turn(true)"
      @close="confirming = false"
    />
  </section>
</template>
