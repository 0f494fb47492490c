/** SigLIP base, whose config.json leaves all of these to the defaults of `transformers`. */
export const SIGLIP = {
  tower: { hidden_size: 768, num_hidden_layers: 12, num_attention_heads: 12, layer_norm_eps: 1e-6 },
  imageSize: 224,
  patchSize: 16,
  /** It was trained on texts padded to this length, and reads the last place. */
  textLength: 64,
  padToken: 1,
  /** The learned factor that turns a cosine into a logit. */
  logitScale: 117.33,
};
