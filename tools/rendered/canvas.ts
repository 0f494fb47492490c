import { escape, range } from "es-toolkit";
import type { Random } from "../../src/shared/random.ts";

const FONTS = ["Liberation Sans", "Liberation Serif", "Liberation Mono", "Noto Sans", "Noto Serif", "DejaVu Sans"];
/** A generous letter width, in ems, so that lines fit in any of the fonts. */
const LETTER_WIDTH = 0.62;

export const CENTRED = { "text-anchor": "middle" };

type Attributes = Record<string, string | number>;

/** A small SVG sheet that remembers the text written on it. */
export class Canvas {
  readonly written: string[] = [];
  readonly font: string;
  private readonly elements: string[] = [];

  constructor(
    readonly random: Random,
    readonly width: number,
    readonly height: number,
    private readonly sentences: string[],
  ) {
    this.font = random.pick(FONTS);
  }

  draw(tag: string, attributes: Attributes, content = ""): void {
    const pairs = Object.entries(attributes).map(([name, value]) => `${name}="${escape(String(value))}"`);
    this.elements.push(`<${tag} ${pairs.join(" ")}>${escape(content)}</${tag}>`);
  }

  fill(colour: string): void {
    this.draw("rect", { width: this.width, height: this.height, fill: colour });
  }

  /** Writes wrapped text from `top` down, and returns where it ends. */
  write(text: string, x: number, top: number, size: number, width: number, attributes: Attributes = {}): number {
    const perLine = Math.max(4, Math.floor(width / (size * LETTER_WIDTH)));
    const lines = text.match(new RegExp(`\\S.{0,${perLine - 1}}(?=\\s|$)|\\S+`, "g")) ?? [];
    const fitting = lines.slice(0, Math.max(0, Math.floor((this.height - top) / (size * 1.3))));
    fitting.forEach((line, index) => {
      const y = top + size * (1 + 1.3 * index);
      this.draw("text", { x, y, "font-size": size, "font-family": this.font, ...attributes }, line);
    });
    this.written.push(...fitting);
    return top + size * 1.3 * fitting.length;
  }

  sentence(count = 1): string {
    return range(count)
      .map(() => this.random.pick(this.sentences))
      .join(" ");
  }

  words(least: number, most: number): string {
    const words = this.sentence(4).match(/[a-z]{3,}/gi)!;
    const text = words.slice(0, this.random.integer(least, most)).join(" ");
    return this.random.chance(0.5) ? text.toUpperCase() : text.replace(/\b\w/g, (letter) => letter.toUpperCase());
  }

  colour(darkest = 25, lightest = 75): string {
    const { random } = this;
    return `hsl(${random.integer(0, 359)},${random.integer(20, 100)}%,${random.integer(darkest, lightest)}%)`;
  }

  /** A background and an ink that can be read on it. */
  contrast(): [paper: string, ink: string] {
    const pair: [string, string] = [
      this.random.chance(0.5) ? "white" : this.colour(75, 97),
      this.random.chance(0.4) ? "black" : this.colour(8, 35),
    ];
    return this.random.chance(0.65) ? pair : [pair[1], pair[0]];
  }

  toSvg(): Buffer {
    const size = `width="${this.width}" height="${this.height}"`;
    return Buffer.from(`<svg xmlns="http://www.w3.org/2000/svg" ${size}>${this.elements.join("")}</svg>`);
  }
}
