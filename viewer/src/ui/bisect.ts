/** The first index in [0, size) of which `reached` is true, given that it stays true; else `size`. */
export function firstWhere(size: number, reached: (index: number) => boolean): number {
  let low = 0;
  for (let high = size; low < high; ) {
    const middle = (low + high) >> 1;
    if (reached(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}
