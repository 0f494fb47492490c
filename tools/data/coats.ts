/** The cats of the COCO stream by their coat, model-labelled by looking. Photos of cats with several coats are left out. */
import { mapValues } from "es-toolkit";

export const COATS = mapValues(
  {
    ginger: "80949 61333 245576 361621 574810 58111 416256 202445 435299 63552",
    "black and white": "433134 286708 277584 540928 231831 333772 329319",
    black: "311789 115885 466339 494634 223747 357941 245764 101420",
    tabby: "125850 343076 574315 255965 163155 89271 240940 405306 222235 106389 424545 101762 77595 157807 177015",
    other: "515025 385205 94336 353970 425390 196393 562150 320554 411665",
  },
  (ids) => ids.split(" ").map((id) => `coco-${id}`),
);
