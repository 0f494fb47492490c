export interface VocabularyData {
  /** Words that the training captions use. Any other is new to the model. */
  common: string[];
  /** Those that often start a caption, where a capital marks no name. */
  openers: string[];
  /** From WordNet: words whose commonest sense is the same. */
  synonyms: Record<string, string[]>;
}

export interface Vocabulary {
  common: Set<string>;
  openers: Set<string>;
  synonyms: Map<string, string[]>;
}

export const vocabularyOf = (data: VocabularyData): Vocabulary => ({
  common: new Set(data.common),
  openers: new Set(data.openers),
  synonyms: new Map(Object.entries(data.synonyms)),
});
