<script setup lang="ts">
import { Cpu, Play } from '@lucide/vue';
import { useRouter } from 'vue-router';
import { t } from '../../locales';
import UiBadge from '../../ui/UiBadge.vue';
import UiButton from '../../ui/UiButton.vue';

defineProps<{ demoBusy: boolean }>();
const emit = defineEmits<{ demo: [] }>();
const router = useRouter();
</script>

<template>
  <div class="welcome">
    <section class="stack offer">
      <h2 class="row"><Cpu class="mark" />{{ t('home.modelTitle') }}</h2>
      <p class="muted grow">{{ t('home.modelText') }}</p>
      <UiButton variant="primary" @click="router.push('/models')">{{ t('models.setUp') }}</UiButton>
    </section>
    <section class="stack offer">
      <h2 class="row">
        <Play class="mark" />{{ t('home.demoTitle') }}<UiBadge>{{ t('demo.scripted') }}</UiBadge>
      </h2>
      <p class="muted grow">{{ t('home.demoText') }}</p>
      <UiButton :busy="demoBusy" needs="edit" @click="emit('demo')">{{ t('demo.run') }}</UiButton>
    </section>
  </div>
</template>

<style scoped>
.welcome {
  display: grid;
  grid-template-columns: repeat(auto-fit, minmax(260px, 1fr));
  gap: 12px;
}

.offer {
  align-items: flex-start;
  padding: 16px;
  border: 1px solid var(--border);
  border-radius: var(--radius-lg);
  background: var(--raised);
  box-shadow: var(--shadow-low);
}

.mark {
  box-sizing: content-box;
  padding: 6px;
  border-radius: var(--radius-md);
  background: color-mix(in srgb, var(--accent) 11%, transparent);
  color: var(--accent);
}
</style>
