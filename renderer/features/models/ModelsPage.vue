<script setup lang="ts">
import { t } from '../../locales';
import UiCallout from '../../ui/UiCallout.vue';
import UiPage from '../../ui/UiPage.vue';
import UiResource from '../../ui/UiResource.vue';
import ModelSetup from './ModelSetup.vue';
import ProfileRow from './ProfileRow.vue';
import { useModels } from './store';

const models = useModels();
// The command line may have changed the profiles.
void models.overview.reload();
</script>

<template>
  <UiPage :title="t('nav.models')" :description="t('models.description')">
    <UiResource v-slot="{ value: overview }" :of="models.overview">
      <UiCallout v-if="overview.active?.source === 'environment'" tone="accent">
        <strong>{{ t('models.environmentInForce', { model: overview.active.model }) }}</strong>
        <p class="muted">{{ t('models.environmentHint') }}</p>
      </UiCallout>
      <section v-if="overview.profiles.length" class="stack">
        <h2>{{ t('models.profiles') }}</h2>
        <ul class="group" :aria-label="t('models.profiles')">
          <ProfileRow v-for="profile in overview.profiles" :key="profile.name" :profile :overview />
        </ul>
      </section>
      <section class="stack">
        <h2>{{ t(overview.profiles.length ? 'models.add' : 'models.addFirst') }}</h2>
        <ModelSetup :overview />
      </section>
    </UiResource>
  </UiPage>
</template>
