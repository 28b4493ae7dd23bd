// Yoga with DataLoader and compiled queries, and no cache.
import { serveYoga } from './shared/yoga.js';

serveYoga();
