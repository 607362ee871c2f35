<script setup lang="ts">
import { t } from '../../locales';
import logo from '../../ui/logo.svg';
import SignInForm from '../tenants/SignInForm.vue';
</script>

<template>
  <main class="stack signed-out">
    <img :src="logo" alt="ForgePilot" width="36" height="36" />
    <h1>{{ t('connection.signedOut') }}</h1>
    <p class="muted">{{ t('connection.signedOutCause') }}</p>
    <p>{{ t('connection.signedOutStep') }}</p>
    <pre class="block">forgepilot serve</pre>
    <p class="muted small">{{ t('connection.signedOutClone') }}</p>
    <SignInForm />
  </main>
</template>

<style scoped>
.signed-out {
  width: min(420px, 90vw);
  margin: auto;
  padding-bottom: 10vh;
}

h1 {
  margin-top: 6px;
  font-size: var(--text-xl);
}
</style>
