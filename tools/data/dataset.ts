/** Reads the data folder; docs/training.md gives its layout. */
import { readFileSync } from "node:fs";
import path from "node:path";
import { gunzipSync } from "node:zlib";
import { crop, viewOf } from "../../src/image/framing.ts";
import { WHOLE, type Box } from "../../src/image/geometry.ts";
import { resize, type Picture } from "../../src/image/picture.ts";
import { readPicture } from "../../src/node/picture-file.ts";

interface Photo {
  id: string;
  /** An absolute path, or null where there are only annotations. */
  file: string | null;
  width: number;
  height: number;
  /** Set where only a part of the file is meant. */
  part?: Box;
}

export interface CocoPhoto extends Photo {
  captions: string[];
  boxes: { label: string; box: Box; crowd: boolean }[];
}

export interface Phrase {
  text: string;
  start: number;
  type: string;
  boxes: Box[];
}

export interface EntitiesPhoto extends Photo {
  sentences: { text: string; phrases: Phrase[] }[];
}

/** A picture of any kind. `label` names its subject, and `captions` hold its publisher's alt text. */
export interface WildPicture extends Photo {
  file: string;
  set: string;
  label?: string;
  captions?: string[];
}

/** One that a model has captioned. */
export interface CaptionedPicture extends WildPicture {
  caption: string;
  subject?: { name: string; box: Box };
  /** Whether it holds each of the things that were asked about. */
  judged?: Map<string, boolean>;
}

export type AnyPhoto = CocoPhoto | EntitiesPhoto | CaptionedPicture;

function readLines<Row>(file: string): Row[] {
  const bytes = readFileSync(file);
  const lines = (file.endsWith(".gz") ? gunzipSync(bytes) : bytes).toString().trim().split("\n");
  return lines.map((line) => JSON.parse(line));
}

export class Dataset {
  constructor(readonly folder: string) {}

  coco(split: "train" | "no-pixels" | "stream" | "dev"): CocoPhoto[] {
    return this.read("coco", `${split}.jsonl`);
  }

  entities(split: "train" | "val" | "test"): EntitiesPhoto[] {
    return this.read("entities", `${split}.jsonl.gz`);
  }

  /** The other names of each COCO class. */
  synonyms(): Record<string, string[]> {
    return JSON.parse(readFileSync(path.join(this.folder, "coco", "synonyms.json"), "utf8"));
  }

  read<Row extends { id?: string; file: string | null }>(set: string, index = "index.jsonl"): Row[] {
    return readLines<Row>(path.join(this.folder, set, index)).map((row) => ({
      ...row,
      id: `${set}-${row.id ?? path.basename(row.file!)}`,
      file: row.file && path.resolve(this.folder, set, row.file),
    }));
  }
}

export const hasPixels = ({ file }: Photo): boolean => file !== null;

export const showsPeople = ({ boxes }: CocoPhoto): boolean => boxes.some(({ label }) => label === "person");

/** Entities photos are stored stretched to a square, so this restores their shape. */
export async function pictureOf({ file, width, height, part = WHOLE }: Photo): Promise<Picture> {
  const picture = await readPicture(file!);
  const stretched = picture.width === picture.height && width !== height;
  return crop(stretched ? resize(picture, width, height) : picture, part);
}

/** A set without a split is tuned on its even lines and reported on these. Lines count from 1. */
export const oddLines = <Row>(rows: Row[]): Row[] => rows.filter((_, index) => index % 2 === 0);

/** The part of a picture that the pipeline encodes. */
export async function viewOfPhoto(photo: Photo): Promise<Picture> {
  const picture = await pictureOf(photo);
  return crop(picture, viewOf(picture));
}

/** The sets whose `label` is the subject of the picture, and not a title. */
export const hasSubject = (picture: WildPicture): picture is WildPicture & { label: string } =>
  ["things", "imagenet"].includes(picture.set);
