import { parentPort, workerData } from 'node:worker_threads';
import { verdictsOnActions } from '../analysis/detectors/built-in.js';
import { serveOrders } from '../ingest/serve-orders.js';

if (parentPort) await serveOrders(parentPort, workerData, verdictsOnActions);
