/** The beam penalty: what a caption loses for differing from what the detector saw. Penalties are in nats, like the decoder's log probabilities. */
import { sumBy } from "es-toolkit";
import type { Lexicon } from "../../english/lexicon.ts";
import { namesSeveral } from "../../english/plurals.ts";
import type { Pointer } from "./pointer.ts";

const PENALTIES = {
  /** Naming a kind of object that the detector finds less likely than `doubt`; it grows as the likelihood falls. */
  absent: 9,
  doubt: 0.85,
  /** Closing a piece without naming its region. */
  unmentioned: 2,
  /** Ending the sentence before a region is reached. */
  unreached: 4,
  /** Either, for a word that the user taught. */
  untaught: 12,
  repeat: 4,
  /** Saying one for several, or the reverse, for each unit of log odds against it. */
  number: 3,
};

export class BeamPenalty {
  constructor(
    private readonly lexicon: Lexicon,
    private readonly presence: Map<string, number>,
  ) {}

  /** `pieces` holds the words for each pointer so far. The last piece is still open, unless the caption is finished. */
  of(pieces: string[], plan: Pointer[], finished: boolean): number {
    const text = pieces.join("");
    const mentions = this.lexicon.mentions(text);
    const labels = mentions.map(({ label }) => label);
    const planned = (label: string): number => plan.filter((pointer) => pointer.label === label).length;
    const repeats = labels.filter((label, index) => {
      const allowed = Math.max(planned(label), label === "person" ? 2 : 1);
      return labels.slice(0, index).filter((earlier) => earlier === label).length >= allowed;
    });
    const missed = plan
      .slice(0, pieces.length - Number(!finished))
      .filter((pointer) => pointer.label && !this.names(text, pointer));
    const unreached = finished ? plan.slice(pieces.length).filter((pointer) => !this.names(text, pointer)) : [];
    const miscount = ({ label, region, taught }: Pointer): number =>
      label && labels.includes(label) && region?.several && !taught
        ? Math.max(0, namesSeveral(text, mentions, label) ? -region.several : region.several)
        : 0;
    return (
      sumBy(this.lexicon.nounsIn(text), ({ label }) => this.doubt(label)) +
      sumBy(missed, ({ taught }) => (taught ? PENALTIES.untaught : PENALTIES.unmentioned)) +
      sumBy(unreached, ({ taught }) => (taught ? PENALTIES.untaught : PENALTIES.unreached)) +
      PENALTIES.number * sumBy(plan, miscount) +
      PENALTIES.repeat * repeats.length
    );
  }

  names(text: string, { label }: Pointer): boolean {
    return Boolean(label && this.lexicon.find(text, label));
  }

  /** 0 for anything that may well be there. */
  doubt(label: string): number {
    if (!this.lexicon.isExhaustive(label)) return 0;
    return PENALTIES.absent * Math.max(0, Math.log(PENALTIES.doubt / Math.max(this.presence.get(label)!, 1e-4)));
  }
}
