export const semantic = {
  semantic: {
    title: 'Semantic search',
    description: 'An embedding model helps to find the files for a request that uses other words than the code does.',
    states: {
      off: 'Off',
      reading: 'Looking through the files',
      embedding: 'Embedding',
      ready: 'Ready',
      paused: 'Paused with the index',
      failed: 'Stopped',
    },
    profile: 'Embedding model',
    choose: 'Choose a saved model',
    noProfiles: 'No model is saved yet. Add one that is made for embeddings.',
    consent:
      'The code of this project will be sent to {baseUrl}, for {model} to embed. So will later edits, in the background, and each request that files are ranked for.',
    safeguards: 'Sensitive and forbidden files are never sent, and known secrets are masked.',
    turnOn: 'Send the code and turn on',
    turnOff: 'Turn off',
    offTitle: 'Turn semantic search off?',
    offEffect: 'Nothing more is sent, and the vectors are deleted. Turning it on again sends all the code anew.',
    sendsTo: 'Code goes to {profile}, at {baseUrl}.',
    progress: 'Chunks embedded: {embedded} of {chunks}, {size} on disk',
    limit:
      'The limit of {limit} chunks leaves out {count} file. Exclude folders from the index to make room. | The limit of {limit} chunks leaves out {count} files. Exclude folders from the index to make room.',
    rankedWithout: 'The last request was ranked without semantic search.',
    add: 'Add an embedding model',
    addHint: 'For example nomic-embed-text. Tasks keep their own model.',
    testAndSave: 'Test and save',
  },
};
