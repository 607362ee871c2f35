import '@fontsource-variable/inter';
import '@fontsource-variable/jetbrains-mono';
import './ui/theme.css';
import './ui/base.css';
import { createPinia } from 'pinia';
import { createApp } from 'vue';
import App from './App.vue';
import { i18n } from './locales';
import { createAppRouter } from './router';

createApp(App).use(createPinia()).use(i18n).use(createAppRouter()).mount('#app');
