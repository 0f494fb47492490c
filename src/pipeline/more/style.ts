/** Light and colour, which the pixels tell without any model. */
import { listed } from "../../english/grammar.ts";
import { colourShares, flatColourShares, isMonochrome, isNeutral, type Colour } from "../../image/colours.ts";
import { stated, type Step } from "./step.ts";

/** Shares of the picture. Any colour in shade is grey or brown, so those must take more. */
const SHARES = { main: 0.12, neutral: 0.25, grey: 0.45, accent: 0.006, background: 0.45, dark: 0.5 };
const MOST_NAMED = 3;

function shareToBeMain(colour: Colour): number {
  if (colour === "grey") return SHARES.grey;
  return isNeutral(colour) || colour === "brown" ? SHARES.neutral : SHARES.main;
}

const mainOf = (shares: [Colour, number][]): Colour[] =>
  shares
    .filter(([colour, share]) => share >= shareToBeMain(colour))
    .slice(0, MOST_NAMED)
    .map(([colour]) => colour);

export const light: Step = async ({ analysis: { picture, appearance } }) => {
  const shares = colourShares(picture);
  const main = mainOf([...shares]);
  const isDark = appearance.kind === "photo" && shares.get("black")! >= SHARES.dark;
  return [
    ...(isMonochrome(picture)
      ? [stated("styleMonochrome")]
      : main.length
        ? [stated(main.length > 1 ? "styleColours" : "styleColour", listed(main))]
        : []),
    ...(isDark ? [stated("styleDark")] : []),
    ...(appearance.defects.includes("blurred") ? [stated("defect_blurred")] : []),
  ];
};

/** Of a screen, a slide or a poster. A backdrop of ours is not the picture's. */
export const colourScheme: Step = async (context) => {
  const { picture } = context.analysis;
  if (picture.transparent) return [];
  const [[ground, share], ...rest] = flatColourShares(picture);
  if (share < SHARES.background) return light(context);
  const accents = rest
    .filter(([colour, own]) => own >= (isNeutral(colour) ? SHARES.neutral : SHARES.accent))
    .slice(0, MOST_NAMED)
    .map(([colour]) => colour);
  return [accents.length ? stated("styleGroundWith", ground, listed(accents)) : stated("styleGround", ground)];
};
