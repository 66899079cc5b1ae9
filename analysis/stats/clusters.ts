/** One task's value, with its repeats already averaged. Tasks that share a cluster are not independent. */
export interface Observation {
  value: number;
  cluster: string;
}

export interface Cluster {
  size: number;
  total: number;
}

export interface ClusteredMean {
  n: number;
  mean: number;
  /** Cluster-robust; null with fewer than two clusters. */
  se: number | null;
  clusters: Cluster[];
  /** Kish's count: as many equal clusters as would give the same precision. */
  effectiveClusters: number;
}

/** Differences smaller than this are rounding error, not data. */
export const TOLERANCE = 1e-12;

/** Null for no observations. */
export function clusteredMean(observations: readonly Observation[]): ClusteredMean | null {
  // Tasks nearly always come in order and each as its own cluster, which saves looking them up.
  const areApart = observations.every(({ cluster }, at) => at === 0 || (observations[at - 1]?.cluster ?? '') < cluster);
  const byName = new Map<string, Cluster>();
  const clusters: Cluster[] = [];
  let total = 0;
  for (const { value, cluster: name } of observations) {
    total += value;
    const known = byName.get(name);
    if (known) {
      known.size += 1;
      known.total += value;
      continue;
    }
    const cluster = { size: 1, total: value };
    clusters.push(cluster);
    if (!areApart) byName.set(name, cluster);
  }
  return meanOfClusters(clusters, observations.length, total);
}

/** As `clusteredMean`, of `n` observations that are already summed, by cluster and in all. */
export function meanOfClusters(clusters: Cluster[], n: number, total: number): ClusteredMean | null {
  if (n === 0) return null;
  const mean = total / n;
  let squares = 0;
  let squaredSizes = 0;
  for (const cluster of clusters) {
    squares += (cluster.total - cluster.size * mean) ** 2;
    squaredSizes += cluster.size ** 2;
  }
  const count = clusters.length;
  const se = count < 2 ? null : Math.sqrt((count / (count - 1)) * squares) / n;
  return { n, mean, se: se !== null && se < TOLERANCE ? 0 : se, clusters, effectiveClusters: (n * n) / squaredSizes };
}
