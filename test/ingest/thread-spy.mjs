// Loaded into the command with --import. It prints each part that a reading thread hands in.
process.on('worker', (worker) => {
  worker.on('message', ({ sources }) => {
    const episodes = sources?.flatMap((source) => source.episodes) ?? [];
    console.error(
      `from a thread: ${JSON.stringify(episodes.map(({ task_id, content }) => `${task_id} ${content.fingerprint}`))}`,
    );
  });
});
