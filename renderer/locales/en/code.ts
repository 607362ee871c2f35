export const code = {
  pathOffer: {
    noDesktop: {
      title: 'No file manager can be opened',
      hint: 'The machine that ForgePilot runs on has no desktop in this session. This is the path on that machine.',
    },
    noClipboard: { title: 'Copy the path', hint: 'This page may not use the clipboard. Select the path and copy it.' },
    path: 'Path',
    copy: 'Copy path',
    close: 'Close',
  },
  secrets: {
    masked: 'This file may hold secrets',
    maskedHint: 'Its text stays masked until you ask for it.',
    shown: 'The secrets in this file are on show',
    show: 'Show the text',
    hide: 'Mask again',
  },
};
