export const recovery = {
  restoration: {
    title: 'ForgePilot’s database was damaged',
    restored: 'The backup of {time} was restored. Later tasks and settings are missing; your projects’ files are safe.',
    empty: 'There was no sound backup, so it has started empty. Your projects’ files are safe.',
    keptAs: 'The damaged file is kept as',
    dismiss: 'Dismiss',
  },
};
