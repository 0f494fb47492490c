/** Pictures that are not plain photos, drawn at random. `photo` is a data address. */
import { range } from "es-toolkit";
import { CENTRED, type Canvas } from "./canvas.ts";

export type Design = (canvas: Canvas, photo: string) => void;

function place(canvas: Canvas, href: string, x = 0, y = 0, width = canvas.width, height = canvas.height): void {
  canvas.draw("image", { href, x, y, width, height, preserveAspectRatio: "xMidYMid slice" });
}

export const meme: Design = (canvas, photo) => {
  const { random, width, height } = canvas;
  const size = random.between(0.04, 0.085) * width;
  if (random.chance(0.25)) {
    canvas.fill("white");
    const top = canvas.write(canvas.sentence(), 12, 8, size * 0.7, width - 24) + 12;
    return place(canvas, photo, 0, top, width, height - top);
  }
  place(canvas, photo);
  const outline = { stroke: "black", "stroke-width": random.between(1, 5), "paint-order": "stroke" };
  const style = { ...CENTRED, ...outline, fill: "white", "font-weight": random.pick(["bold", "bold", "normal"]) };
  for (const top of random.shuffled([4, height - size * 2.8]).slice(0, random.integer(1, 2))) {
    canvas.write(canvas.words(2, 7), width / 2, top, size, width * 0.9, style);
  }
};

export const sign: Design = (canvas, photo) => {
  const { random, width, height } = canvas;
  const [paper, ink] = canvas.contrast();
  const [across, down] = [width * random.between(0.45, 1), height * random.between(0.3, 0.95)];
  const [x, y] = [random.between(0, width - across), random.between(0, height - down)];
  const transform = `rotate(${random.between(-7, 7)} ${width / 2} ${height / 2}) skewX(${random.between(-5, 5)})`;
  place(canvas, photo);
  canvas.draw("rect", { x, y, width: across, height: down, rx: random.integer(0, 20), fill: paper, transform });
  const size = Math.min(down / 4, across * random.between(0.08, 0.17));
  const style = { ...CENTRED, fill: ink, transform, "font-weight": random.pick(["bold", "normal"]) };
  canvas.write(canvas.words(1, 5), x + across / 2, y + down * 0.12, size, across * 0.9, style);
  // The photo shines through, for the uneven light of a real surface.
  canvas.draw("image", { href: photo, width, height, preserveAspectRatio: "none", opacity: random.between(0.05, 0.3) });
  canvas.draw("rect", { width, height, fill: canvas.colour(10, 60), opacity: random.between(0, 0.35) });
};

export const banner: Design = (canvas, photo) => {
  const { random, width, height } = canvas;
  const [paper, ink] = canvas.contrast();
  canvas.fill(paper);
  const room = random.chance(0.55) ? width * random.between(0.5, 0.7) : width;
  if (room < width) place(canvas, photo, room, 0, width - room, height);
  let top = height * random.between(0.02, 0.15);
  for (const scale of range(random.integer(1, 4)).map((line) => (line ? random.between(0.4, 0.8) : 1))) {
    const style = { fill: random.chance(0.7) ? ink : canvas.colour(40, 55), "font-weight": scale > 0.6 ? 700 : 400 };
    top = 10 + canvas.write(canvas.words(1, 5), 14, top, scale * Math.min(height / 5, room / 9), room - 28, style);
  }
};

export const post: Design = (canvas, photo) => {
  const { random, width, height } = canvas;
  const [paper, ink] = random.pick([
    ["white", "#111"],
    ["#f3f4f6", "#222"],
    ["#15202b", "#eee"],
    ["black", "#e7e9ea"],
    ["#363b4a", "#d9e1e8"],
  ]);
  const size = random.between(15, 24);
  const chat = random.chance(0.25);
  canvas.fill(paper);
  let top = 12;
  if (random.chance(0.5)) {
    canvas.draw("rect", { width, height: size * 3, fill: canvas.colour(20, 45) });
    canvas.write(`${random.integer(1, 12)}:${random.integer(10, 59)} ${canvas.words(1, 2)}`, 14, 12, size, width, {
      fill: "white",
    });
    top += size * 3;
  }
  while (top < height - size * 5) {
    const left = size * 4;
    if (chat) {
      canvas.draw("rect", {
        x: left - 8,
        y: top,
        width,
        height: size * 5,
        rx: 14,
        fill: canvas.colour(),
        opacity: 0.3,
      });
    }
    canvas.draw("circle", { cx: size * 2, cy: top + size * 1.3, r: size * 1.2, fill: canvas.colour() });
    top = canvas.write(canvas.words(1, 2), left, top, size, width - left, { fill: ink, "font-weight": "bold" });
    top = 8 + canvas.write(canvas.sentence(random.integer(1, 3)), left, top + 4, size, width - left, { fill: ink });
    if (random.chance(0.2)) {
      place(canvas, photo, left, top, width - left - 20, width * 0.35);
      top += width * 0.35 + 8;
    }
    const counts = `${random.integer(2, 99)} replies ${random.integer(2, 999)} likes`;
    top = size + canvas.write(counts, left, top, size * 0.85, width, { fill: "#7d8590" });
    canvas.draw("rect", { y: top - size / 2, width, height: 1, fill: "#8886" });
  }
};

/** A screenshot as app stores and reviews show it, inside a phone's outline. */
export const phone: Design = (canvas, photo) => {
  const { random, width, height } = canvas;
  post(canvas, photo);
  const rim = random.between(14, 30);
  const outline = { fill: "none", "stroke-width": rim };
  canvas.draw("rect", {
    x: -rim / 2,
    y: -rim / 2,
    width: width + rim,
    height: height + rim,
    rx: rim * 4,
    ...outline,
    "stroke-width": 2 * rim,
    stroke: "white",
  });
  canvas.draw("rect", {
    x: rim / 2,
    y: rim / 2,
    width: width - rim,
    height: height - rim,
    rx: rim * 3,
    ...outline,
    stroke: "#111",
  });
};

function shapes(canvas: Canvas, count: number, [left, top, across, down]: number[]): void {
  const { random } = canvas;
  const point = (): string => `${left + random.between(0, across)} ${top + random.between(0, down)}`;
  const stroke = random.pick(["none", "black"]);
  for (let drawn = 0; drawn < count; drawn++) {
    const style = { fill: canvas.colour(), stroke, "stroke-width": random.between(1, 5) };
    const [cx, cy] = point().split(" ");
    if (random.chance(0.35)) canvas.draw("circle", { cx, cy, r: random.between(0.05, 0.25) * across, ...style });
    else canvas.draw("path", { d: `M${point()} Q${point()} ${point()} Q${point()} ${point()}Z`, ...style });
  }
}

function emblem(canvas: Canvas, share: number, middle: number): void {
  const { random, width, height } = canvas;
  const [x, y, r] = [width / 2, height * middle, (Math.min(width, height) * share) / 2];
  const [corners, dent] = [2 * random.pick([2, 3, 5, 6, 24]), random.pick([1, 1, 0.45, 0.8])];
  const points = range(corners).map((corner) => {
    const [angle, reach] = [(2 * Math.PI * corner) / corners, corner % 2 ? r * dent : r];
    return [x + reach * Math.sin(angle), y - reach * Math.cos(angle)];
  });
  const style = { fill: canvas.colour(), stroke: random.pick(["none", "black"]), "stroke-width": r / 15 };
  if (random.chance(0.7)) canvas.draw("polygon", { points: points.join(" "), ...style });
  else {
    const strokes = { fill: "none", stroke: canvas.colour(10, 60), "stroke-width": r / 5, "stroke-linecap": "round" };
    canvas.draw("polyline", { points: random.shuffled(points).slice(0, 4).join(" "), ...strokes });
  }
  shapes(canvas, random.integer(0, 4), [x - r / 2, y - r / 2, r, r]);
}

export const logo: Design = (canvas) => {
  const { random, width, height } = canvas;
  const [paper, ink] = canvas.contrast();
  canvas.fill(paper);
  const share = random.pick([0, 0.35, 0.5, 0.9]);
  if (share) emblem(canvas, share, share > 0.5 ? 0.5 : 0.3);
  const style = { ...CENTRED, fill: ink, "font-weight": random.pick(["bold", "normal"]) };
  const top = height * (share && share <= 0.5 ? 0.6 : 0.38);
  canvas.write(canvas.words(1, 2), width / 2, top, width * random.between(0.07, 0.16), width, style);
};

export const icon: Design = (canvas) => {
  canvas.fill(canvas.contrast()[0]);
  emblem(canvas, canvas.random.between(0.4, 1), 0.5);
};

export const abstract: Design = (canvas) => {
  canvas.fill(canvas.contrast()[0]);
  shapes(canvas, canvas.random.integer(5, 40), [0, 0, canvas.width, canvas.height]);
};
