export const composer = {
  references: {
    tooLong: 'Select at most {count} characters, or add the whole file.',
    tooMany: 'A message takes at most {count} references. Remove one first.',
  },
};
