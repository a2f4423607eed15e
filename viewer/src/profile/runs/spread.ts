export interface Spread {
  count: number;
  mean: number;
  minimum: number;
  lowerQuartile: number;
  median: number;
  upperQuartile: number;
  maximum: number;
}

/** Quantiles are interpolated, as in R's default. Undefined of no values. */
export function spreadOf(values: Float64Array): Spread | undefined {
  if (values.length === 0) return undefined;
  const sorted = values.slice().sort();
  const quantile = (fraction: number) => {
    const at = fraction * (sorted.length - 1);
    const below = sorted[Math.floor(at)];
    return below + (sorted[Math.ceil(at)] - below) * (at % 1);
  };
  const [minimum, lowerQuartile, median, upperQuartile, maximum] = [0, 0.25, 0.5, 0.75, 1].map(quantile);
  const mean = values.reduce((sum, value) => sum + value) / values.length;
  return { count: values.length, mean, minimum, lowerQuartile, median, upperQuartile, maximum };
}
