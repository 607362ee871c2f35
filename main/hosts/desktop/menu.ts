// Only types are imported, so that it can be tested without electron.
import type { ContextMenuParams, MenuItemConstructorOptions as Item } from 'electron';
import type { Words } from './words';

interface MenuOptions {
  isMac: boolean;
  isPackaged: boolean;
  openFolder: () => void;
  reload: () => void;
}

/** Electron has no menu of its own for a right click. Empty where there is no text to act on. */
export function textMenuTemplate(
  { menu: labels }: Words,
  { isEditable, editFlags }: Pick<ContextMenuParams, 'isEditable' | 'editFlags'>,
): Item[] {
  const { canCut, canCopy, canPaste, canSelectAll } = editFlags;
  const item = (role: 'cut' | 'copy' | 'paste' | 'selectAll', enabled: boolean): Item => ({
    role,
    label: labels[role],
    enabled,
  });
  if (!isEditable) return canCopy ? [item('copy', true)] : [];
  return [item('cut', canCut), item('copy', canCopy), item('paste', canPaste), item('selectAll', canSelectAll)];
}

/** Electron's own labels for roles are English in every locale, so each item is given one. */
export function menuTemplate({ menu: labels }: Words, { isMac, isPackaged, openFolder, reload }: MenuOptions): Item[] {
  const item = (role: keyof Words['menu'] & NonNullable<Item['role']>): Item => ({ role, label: labels[role] });
  const line: Item = { type: 'separator' };
  const appMenu: Item = {
    role: 'appMenu',
    submenu: [
      item('about'),
      line,
      item('services'),
      line,
      item('hide'),
      item('hideOthers'),
      item('unhide'),
      line,
      item('quit'),
    ],
  };
  return [
    ...(isMac ? [appMenu] : []),
    {
      label: labels.fileMenu,
      submenu: [
        { label: labels.openFolder, accelerator: 'CmdOrCtrl+O', click: openFolder },
        line,
        item(isMac ? 'close' : 'quit'),
      ],
    },
    {
      ...item('editMenu'),
      // On macOS, copy and paste work only through these roles.
      submenu: [
        item('undo'),
        item('redo'),
        line,
        item('cut'),
        item('copy'),
        item('paste'),
        item('delete'),
        line,
        item('selectAll'),
      ],
    },
    {
      label: labels.viewMenu,
      submenu: [
        // The role would not ask about unsaved edits.
        { label: labels.reload, accelerator: 'CmdOrCtrl+R', click: reload },
        { ...item('toggleDevTools'), visible: !isPackaged },
        line,
        item('resetZoom'),
        item('zoomIn'),
        item('zoomOut'),
        line,
        item('togglefullscreen'),
      ],
    },
    {
      ...item('windowMenu'),
      submenu: [item('minimize'), ...(isMac ? [item('zoom'), line, item('front')] : [item('close')])],
    },
  ];
}
