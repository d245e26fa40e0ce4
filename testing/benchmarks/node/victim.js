// A worker that takes one job, tells its parent, and holds the job until it is killed.
const { module, connection, name, settings } = JSON.parse(process.argv[2]);
const { openWorker } = await import(module);

process.on('disconnect', () => process.exit());
const worker = await openWorker(connection, name, settings, () => new Promise(() => process.send('holding')));
worker.start();
