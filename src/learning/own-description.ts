/** A corrected picture's description. It is tied to regions, so that "Describe more" goes on from it. */
import { compact, upperFirst } from "es-toolkit";
import type { Lexicon } from "../english/lexicon.ts";
import { fixedPhrase } from "../english/phrases.ts";
import type { Analysis } from "../pipeline/analysis/analysis.ts";
import { inPicture } from "../pipeline/assemble.ts";
import { ground, mentioned } from "../pipeline/caption/grounding.ts";
import type { Correction } from "../shared/correction.ts";
import { passage, type Description } from "../shared/description.ts";
import { renamed } from "./words/rename.ts";
import { subjectOf } from "./words/subject.ts";
import type { English } from "./words/suggest.ts";

export function ownDescription(correction: Correction, analysis: Analysis, english: English): Description {
  const { box, label, word } = correction;
  const name = label ?? word?.text;
  const subject = name ? subjectOf(correction, analysis, english) : undefined;
  const [caption, addition] = withLabel(correction, subject?.label, english.lexicon);
  const own = subject && { ...mentioned(subject, name!), label: name!, box: box ?? inPicture(subject.box, analysis) };
  const others = ground(caption, analysis.regions, english.lexicon)
    .filter(({ id }) => id !== own?.id)
    .map((region) => ({ ...region, box: inPicture(region.box, analysis) }));
  const regions = compact([own, ...others]);
  const passages = [
    passage("user", "caption", caption, regions),
    ...(addition ? [passage("user", "list", addition)] : []),
  ];
  return { kind: analysis.appearance.kind, passages, regions };
}

/** A label is always heard. It replaces our noun where the user kept our sentence, and else follows theirs. */
function withLabel({ caption, original, label, word }: Correction, noun = "", lexicon: Lexicon): [string, string?] {
  if (!label || caption.toLowerCase().includes((word?.text ?? label).toLowerCase())) return [caption];
  const taught = word ?? { text: label, isName: true };
  const replaced = noun && caption === original ? renamed(caption, { label: noun }, taught, lexicon) : caption;
  return replaced === caption ? [caption, fixedPhrase("markedLabel", label)] : [upperFirst(replaced)];
}
