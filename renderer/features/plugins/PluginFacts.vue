<script setup lang="ts">
import { showInvisible } from '@shared/domain/approvals';
import type { ComparedPart, Plugin, PluginPart } from '@shared/domain/plugin';
import { pluginPartKinds } from '@shared/domain/plugin-terms';
import { describeSource } from '@shared/domain/plugin-text';
import { computed } from 'vue';
import { t } from '../../locales';
import { translate } from '../../locales/received';
import UiBadge from '../../ui/UiBadge.vue';
import { changeTones, describeVersion } from './words';

type Shown = Pick<Plugin, 'description' | 'source' | 'commit'> & {
  parts: (PluginPart & Partial<ComparedPart>)[];
  unsupported: string[];
  replaces?: Plugin | null;
};

/** Commands are shown whole, because the user decides by them. */
const { plugin } = defineProps<{ plugin: Shown }>();
const groups = computed(() =>
  pluginPartKinds
    .map((kind) => ({ kind, parts: plugin.parts.filter((part) => part.kind === kind) }))
    .filter(({ parts }) => parts.length > 0),
);
const replaced = computed(() => {
  const { replaces } = plugin;
  if (!replaces) return '';
  const isMoved = describeSource(replaces) !== describeSource(plugin);
  return [describeVersion(replaces), isMoved && describeSource(replaces)].filter(Boolean).join(' · ');
});
</script>

<template>
  <div class="stack fixed">
    <p v-if="plugin.description" class="verbatim">{{ showInvisible(plugin.description) }}</p>
    <dl class="facts">
      <dt>{{ t('plugins.source') }}</dt>
      <dd class="code verbatim">{{ describeSource(plugin) }}</dd>
      <dt>{{ t('plugins.pinned') }}</dt>
      <dd :class="plugin.commit ? 'code verbatim' : 'small'">{{ plugin.commit ?? t('plugins.copyOfFolder') }}</dd>
      <template v-if="replaced">
        <dt>{{ t('plugins.replaces') }}</dt>
        <dd class="code verbatim">{{ replaced }}</dd>
      </template>
      <template v-if="plugin.unsupported.length">
        <dt>{{ t('plugins.unsupported') }}</dt>
        <dd class="code verbatim toned" data-tone="warning">{{ showInvisible(plugin.unsupported.join(', ')) }}</dd>
      </template>
    </dl>
    <div v-for="{ kind, parts } in groups" :key="kind" class="stack tight">
      <p class="small">
        <strong>{{ t(`plugins.kinds.${kind}`) }}</strong>
        <span class="muted"> · {{ t(`plugins.hints.${kind}`) }}</span>
      </p>
      <ul class="group" :aria-label="t(`plugins.kinds.${kind}`)">
        <li v-for="(part, at) in parts" :key="at" class="stack tight small part">
          <div class="row">
            <span class="medium verbatim">{{ showInvisible(part.name) || t('plugins.otherEvent') }}</span>
            <UiBadge v-if="part.change" :tone="changeTones[part.change]">
              {{ t(`plugins.changes.${part.change}`) }}
            </UiBadge>
            <UiBadge v-if="part.problem" tone="danger">{{ t('plugins.unusable') }}</UiBadge>
          </div>
          <del v-for="line in part.before" :key="line" class="muted verbatim" :class="{ code: kind !== 'skill' }">
            {{ showInvisible(line) }}
          </del>
          <p v-for="line in part.lines" :key="line" class="verbatim" :class="kind === 'skill' ? 'muted' : 'code'">
            {{ showInvisible(line) }}
          </p>
          <p v-if="part.problem" class="toned verbatim" data-tone="danger">{{ translate(part.problem) }}</p>
          <p v-for="warning in part.warnings" :key="warning" class="toned verbatim" data-tone="warning">
            {{ translate(warning) }}
          </p>
        </li>
      </ul>
    </div>
  </div>
</template>

<style scoped>
.part {
  padding: 6px 10px;
}

del {
  white-space: normal;
}
</style>
