export interface VocabularyData {
  /** Words that the training captions use. Any other is new to the model. */
  common: string[];
  /** Well-known proper nouns, in lower case: mostly places, brands, feasts and people. */
  proper: string[];
  /** From WordNet: words whose commonest sense is the same. */
  synonyms: Record<string, string[]>;
}

export interface Vocabulary {
  common: Set<string>;
  proper: Set<string>;
  synonyms: Map<string, string[]>;
}

export const vocabularyOf = (data: VocabularyData): Vocabulary => ({
  common: new Set(data.common),
  proper: new Set(data.proper),
  synonyms: new Map(Object.entries(data.synonyms)),
});
