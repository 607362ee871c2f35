<script setup lang="ts">
import { readBoard } from '@shared/api/board';
import type { Group } from '@shared/domain/group-standing';
import { MAX_POST_LENGTH } from '@shared/domain/group-rules';
import { MessagesSquare } from '@lucide/vue';
import { t } from '../../locales';
import { formatAge } from '../../locales/format';
import { useAction } from '../../ui/action';
import { useStored } from '../../ui/stored';
import UiButton from '../../ui/UiButton.vue';
import UiCard from '../../ui/UiCard.vue';
import UiError from '../../ui/UiError.vue';
import UiResource from '../../ui/UiResource.vue';
import UiTextarea from '../../ui/UiTextarea.vue';
import { useFetched } from '../connection/fetched';
import { useConnection } from '../connection/store';

const { group } = defineProps<{ group: Group }>();
const { broker } = useConnection();
const posting = useAction();
const draft = useStored(`draft.board.${group.id}`, '');
const board = useFetched(
  () => readBoard(broker, group.id),
  () => group.messageCount,
);

async function post(): Promise<void> {
  const text = draft.value;
  if (!text.trim() || !(await posting.run(() => broker.call('groups.post', { groupId: group.id, text })))) return;
  if (draft.value === text) draft.value = '';
}
</script>

<template>
  <UiCard :icon="MessagesSquare" :title="t('groups.board.title')">
    <UiResource v-slot="{ value: messages }" :of="board">
      <p v-if="messages.length === 0" class="muted">{{ t('groups.board.none') }}</p>
      <ul v-else class="stack">
        <li v-for="{ number, part, sender, text, createdAt } in messages" :key="number" class="quote">
          <p class="row small">
            <strong>{{ part === null ? sender : t('groups.team.name', { number: part }) }}</strong>
            <time class="muted" :datetime="createdAt">{{ formatAge(createdAt) }}</time>
          </p>
          <p class="verbatim">{{ text }}</p>
        </li>
      </ul>
    </UiResource>
    <UiError v-if="posting.error" :error="posting.error" />
    <div v-if="group.actions.includes('post')" class="row">
      <UiTextarea
        v-model="draft"
        class="input"
        rows="1"
        :maxlength="MAX_POST_LENGTH"
        :aria-label="t('groups.board.label')"
        :placeholder="t('groups.board.placeholder')"
        @submit="post"
      />
      <UiButton :disabled="!draft.trim()" :busy="posting.busy" needs="edit" @click="post">{{
        t('groups.board.post')
      }}</UiButton>
    </div>
  </UiCard>
</template>
