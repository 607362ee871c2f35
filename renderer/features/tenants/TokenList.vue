<script setup lang="ts">
import type { OpenSession } from '@shared/api/tenants';
import type { StoredToken } from '@shared/domain/tenant';
import { Plus } from '@lucide/vue';
import { computed, ref, shallowRef } from 'vue';
import { t } from '../../locales';
import { formatAge } from '../../locales/format';
import { useAction } from '../../ui/action';
import UiBadge from '../../ui/UiBadge.vue';
import UiButton from '../../ui/UiButton.vue';
import UiConfirm from '../../ui/UiConfirm.vue';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiError from '../../ui/UiError.vue';
import UiVirtualList from '../../ui/UiVirtualList.vue';
import { useConnection } from '../connection/store';
import TokenDialog from './TokenDialog.vue';

const ROW_HEIGHT = 38;
const MAX_ROWS_SHOWN = 10;

/** `tenants` are those for which this user can make tokens. */
const { tokens } = defineProps<{ tokens: StoredToken[]; sessions: OpenSession[]; tenants: string[] }>();
const emit = defineEmits<{ changed: [] }>();
const { broker } = useConnection();
const revoking = useAction();
const [isCreating, showsRevoked] = [ref(false), ref(false)];
const doomed = shallowRef<StoredToken>();
const shown = computed(() => tokens.filter(({ revokedAt }) => showsRevoked.value || !revokedAt));

async function revoke({ id }: StoredToken): Promise<void> {
  if (await revoking.run(() => broker.call('tokens.revoke', { id }))) emit('changed');
}
</script>

<template>
  <section class="stack">
    <div class="row">
      <h2 class="grow">{{ t('storedTokens.title') }}</h2>
      <label v-if="tokens.some(({ revokedAt }) => revokedAt)" class="row muted">
        <input v-model="showsRevoked" type="checkbox" />{{ t('storedTokens.showRevoked') }}
      </label>
      <UiButton v-if="tenants.length > 0" :icon="Plus" @click="isCreating = true">{{
        t('storedTokens.create')
      }}</UiButton>
    </div>
    <UiError v-if="revoking.error" :error="revoking.error" />
    <UiEmpty v-if="shown.length === 0" :title="t('storedTokens.none')" />
    <div v-else class="group tokens" :style="{ height: `${Math.min(shown.length, MAX_ROWS_SHOWN) * ROW_HEIGHT}px` }">
      <UiVirtualList
        v-slot="{ item }"
        :items="shown"
        :row-height="ROW_HEIGHT"
        :key-of="({ id }) => id"
        :label="t('storedTokens.title')"
      >
        <div class="row token">
          <span class="medium truncate fixed user" :title="item.user">{{ item.user }}</span>
          <span class="truncate fixed place">{{ item.tenant }} · {{ t(`storedTokens.roles.${item.role}`) }}</span>
          <span class="muted truncate grow" :title="item.label">{{ item.label }}</span>
          <UiBadge v-if="item.revokedAt">{{ t('storedTokens.revoked') }}</UiBadge>
          <UiBadge v-else-if="sessions.some(({ tokenId }) => tokenId === item.id)" tone="success">
            {{ t('storedTokens.connected') }}
          </UiBadge>
          <span class="code muted fixed">{{ item.id }}</span>
          <time class="muted small fixed" :datetime="item.createdAt">{{ formatAge(item.createdAt) }}</time>
          <UiButton
            variant="quiet"
            :disabled="item.revokedAt !== null"
            :title="t('storedTokens.revokeOne', { id: item.id, user: item.user })"
            @click="doomed = item"
          >
            {{ t('storedTokens.revoke') }}
          </UiButton>
        </div>
      </UiVirtualList>
    </div>
    <TokenDialog v-if="isCreating" :tenants @saved="emit('changed')" @close="isCreating = false" />
    <UiConfirm
      v-if="doomed"
      :title="t('storedTokens.revokeOne', { id: doomed.id, user: doomed.user })"
      :description="t('storedTokens.revokeHint')"
      :confirm-label="t('storedTokens.revoke')"
      @confirm="revoke(doomed)"
      @close="doomed = undefined"
    />
  </section>
</template>

<style scoped>
.tokens {
  display: flex;
  flex-direction: column;
  box-sizing: content-box;
}

.token {
  height: 100%;
  padding: 0 6px 0 12px;
}

.user {
  width: 140px;
}

.place {
  width: 170px;
}
</style>
