export interface TokenProbability {
  id: number;
  probability: number;
}

/** Tokens further than this below the best logit are too unlikely to matter, which spares most exponentials. */
const NEGLIGIBLE = 10;

/** The tokens that could come next, likeliest first. */
export function nextTokens(logits: Float32Array): TokenProbability[] {
  let best = -Infinity;
  for (let id = 0; id < logits.length; id++) if (logits[id] > best) best = logits[id];
  const found: TokenProbability[] = [];
  let total = 0;
  for (let id = 0; id < logits.length; id++) {
    if (logits[id] < best - NEGLIGIBLE) continue;
    const probability = Math.exp(logits[id] - best);
    total += probability;
    found.push({ id, probability });
  }
  for (const choice of found) choice.probability /= total;
  return found.sort((a, b) => b.probability - a.probability);
}
