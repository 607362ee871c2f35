import { expect, noModel, test } from './window';

test('set-up finds Ollama, explains a wrong URL, and keeps profiles', async ({ openWindow }) => {
  const { page, button, dialog, model, json } = await openWindow({ trust: null, env: noModel });
  await button('Set up a model').click();
  await expect(page.getByText('Ollama is running, with 1 model.')).toBeVisible();
  await expect(page.getByRole('combobox', { name: 'Model' })).toHaveText('test-model');
  await button('Test connection').click();
  await expect(page.getByText('can call tools')).toBeVisible();
  await button('Save').click();
  const profiles = page.getByRole('list', { name: 'Saved profiles' }).getByRole('listitem');
  await expect(profiles).toContainText(['In use']);

  await page.getByRole('radio', { name: 'OpenAI-compatible server' }).check();
  await page.getByLabel('Server URL').fill(`${model.origin}/wrong`);
  await page.getByLabel('Model', { exact: true }).fill('test-model');
  await button('Test connection').click();
  await expect(page.getByRole('alert').filter({ hasText: 'MODEL_UNAVAILABLE' })).toBeVisible();

  await page.getByLabel('Server URL').fill(model.url);
  await expect(page.getByRole('alert')).toHaveCount(0);
  // Only on Linux can the tests hide the keychain.
  if (process.platform === 'linux') await expect(page.getByLabel('Use FORGEPILOT_API_KEY')).toBeVisible();
  await page.getByLabel('Profile name').fill('second');
  await button('Save').click();
  await expect(profiles.filter({ hasText: 'second' })).toContainText('In use');

  await button('Use').click();
  await expect(profiles.filter({ hasNotText: 'second' })).toContainText('In use');
  await profiles.filter({ hasText: 'second' }).getByRole('button', { name: 'Remove' }).click();
  await dialog.getByRole('button', { name: 'Remove' }).click();
  await expect(profiles).toHaveCount(1);
  expect((await json(['models', 'list'])).profiles).toMatchObject([{ provider: 'ollama', model: 'test-model' }]);
});

test('the demo runs a whole task without a model, and says that it is scripted', async ({ openWindow }) => {
  const app = await openWindow({ trust: null, env: noModel });
  await app.button('Run the demo').click();
  await expect(app.conversation).toContainText("the model's replies are scripted");
  await app.button('Approve plan').click();
  await app.reaches('Change ready');
  await expect(app.change).toContainText('All checks passed');
  await app.change.getByRole('button', { name: 'New' }).click();
  await expect(app.change.locator('.line-delete')).toHaveCount(0);
  await expect(app.change.locator('.line-insert').first()).toBeVisible();
  await app.button('Apply to my files').click();
  await app.reaches('Completed');
  expect(app.model.requests).toEqual([]);
});

test('the window follows the system theme, and keeps Chinese and dark', async ({ openWindow }) => {
  const app = await openWindow({ trust: null });
  const { page } = app;
  const [light, dark] = ['rgb(255, 255, 255)', 'rgb(22, 23, 27)'];
  await page.emulateMedia({ colorScheme: 'dark' });
  await expect(page.locator('body')).toHaveCSS('background-color', dark);
  await page.emulateMedia({ colorScheme: 'light' });
  await expect(page.locator('body')).toHaveCSS('background-color', light);

  await page.getByRole('link', { name: 'Settings', exact: true }).click();
  await page.getByRole('navigation', { name: 'Sections' }).getByRole('link', { name: 'Appearance' }).click();
  await app.choose('Theme', 'Dark');
  await page.getByRole('navigation', { name: 'Sections' }).getByRole('link', { name: 'General' }).click();
  await app.choose('Language', '简体中文');
  await expect(page.getByRole('heading', { name: '设置', exact: true })).toBeVisible();
  await page.reload();
  await expect(page.locator('html')).toHaveAttribute('lang', 'zh-CN');
  await expect(page.locator('body')).toHaveCSS('background-color', dark);
  await page.getByRole('link', { name: '模型', exact: true }).click();
  await expect(page.getByText('正在使用环境变量指定的 test-model')).toBeVisible();

  await page.getByRole('link', { name: '首页', exact: true }).click();
  await app.button('新建工作区').first().click();
  await app.dialog.getByLabel('名称').fill('a/b');
  await app.button('创建').click();
  await expect(app.dialog.getByRole('alert')).toContainText('“a/b”不能用作工作区名称。');
  await expect(app.dialog.getByRole('alert')).toContainText('请填写单个文件夹的名称');
});
