type Results = Map<unknown, unknown>;

/** Remembers a function's result for each list of arguments, for as long as the first of them lives. */
export function cached<Owner extends object, Rest extends unknown[], Result>(
  compute: (owner: Owner, ...rest: Rest) => Result,
): (owner: Owner, ...rest: Rest) => Result {
  const byOwner = new WeakMap<Owner, Results>();
  return (owner, ...rest) => {
    let results = byOwner.get(owner) ?? new Map();
    byOwner.set(owner, results);
    for (const key of rest) {
      if (!results.has(key)) results.set(key, new Map());
      results = results.get(key);
    }
    if (!results.has(compute)) results.set(compute, compute(owner, ...rest));
    return results.get(compute);
  };
}
