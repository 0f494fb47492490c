/** Model-written corrections to what the counts say about nouns. */
import type { Category } from "../../src/shared/description.ts";

const words = (list: string): Set<string> => new Set(list.trim().split(/\s+/));

/** COCO's class names, where captions use another word. */
const EVERYDAY_NAMES: Record<string, string> = {
  "dining table": "table",
  "sports ball": "ball",
  "potted plant": "plant",
  "tennis racket": "racket",
  "baseball bat": "bat",
  "baseball glove": "mitt",
  "cell phone": "phone",
  "wine glass": "glass",
  "hair drier": "dryer",
  tv: "television",
};
export const labelOfClass = (name: string): string => EVERYDAY_NAMES[name] ?? name;

export const SYNONYMS: Record<string, string[]> = {
  airplane: ["plane", "jet", "aircraft", "airliner", "jetliner"],
  bicycle: ["bike"],
  bird: ["duck", "pigeon", "seagull", "goose", "parrot"],
  boat: ["ship", "sailboat"],
  car: ["taxi", "van", "suv"],
  cat: ["kitten", "kitty"],
  couch: ["sofa"],
  cow: ["bull", "cattle", "calf"],
  cup: ["mug"],
  dog: ["puppy"],
  donut: ["doughnut"],
  "fire hydrant": ["hydrant"],
  hat: ["cap"],
  horse: ["pony"],
  "hot dog": ["hotdog"],
  "living room": [],
  city: [],
  flower: [],
  light: [],
  motorcycle: ["motorbike", "moped", "dirt bike", "motor cycle", "motor bike"],
  oven: ["stove"],
  phone: ["cellphone", "smartphone"],
  racket: ["racquet"],
  refrigerator: ["fridge"],
  remote: ["controller", "remote control"],
  sandwich: ["burger", "hamburger"],
  sheep: ["lamb"],
  skateboard: ["skate board"],
  street: ["road"],
  suitcase: ["luggage"],
  surfboard: ["surf board"],
  handbag: ["purse"],
  "teddy bear": ["stuffed animal"],
  television: ["tv", "monitor"],
  tie: ["necktie"],
  "traffic light": ["stop light", "stoplight", "traffic signal"],
};

export const IMPLIED_BY: Record<string, string[]> = {
  building: ["house", "store", "shop"],
  cabinet: ["cupboard"],
  enclosure: ["pen", "zoo"],
  fence: ["railing", "gate"],
  glasses: ["sunglasses", "goggles"],
  grass: ["field", "lawn", "pitch", "yard", "backyard"],
  jacket: ["coat", "suit"],
  lamp: ["light"],
  mountain: ["hill"],
  pants: ["jeans"],
  pavement: ["street", "sidewalk", "walkway", "intersection"],
  plate: ["dish"],
  pole: ["post"],
  rock: ["cliff"],
  sand: ["beach", "shore"],
  shirt: ["jersey", "sweater", "sweatshirt", "uniform"],
  shoes: ["boots", "sneakers"],
  sign: ["stop sign"],
  sky: ["cloud"],
  snow: ["slope"],
  swimsuit: ["bikini"],
  table: ["desk"],
  tree: ["forest"],
  water: ["ocean", "sea", "lake", "river", "stream", "pool", "wave"],
};

/** Heads of phrases that point at nothing one could box, or that captions mostly use as adjectives or verbs. */
export const NOT_THINGS = words(`
  action adult air area back background base baseball basketball bottom break camera case center color corner country
  course day display distance edge end event fan fighter flight flip football foreground front game ground him home
  image inside item jump kick line lot male match midair middle moment night number object obstacle one orange other
  outdoor outside party passenger photo photograph picture place play pose race rest ride scene serve shot show side ski
  soccer something sport stand stop stunt surf surface swing tennis them thing time top traffic trick type view walk
  way work`);

export const NOUNS_IN_ING = words("awning building ceiling clothing painting railing string");

/** Names that would only compete with a more exact one. */
export const TOO_GENERAL = words(`
  animal attire beverage clothes clothing device equipment furniture gear machine makeup meal outfit reflection shadow
  structure vehicle wii wood`);

/** Entities files these under "scene", but they take up only a part of the picture. */
export const SCENERY = words(`
  bridge building bush cliff dock fence floor fountain gate house mountain pier post ramp seat shadow sky tent tower
  track wave`);

export const SETTINGS = words("city").add("living room");

export const CATEGORY_FIXES: [Category, Set<string>][] = [
  ["vehicles", words("boat bus canoe motorcycle train")],
  ["other", words("backpack bag handbag leash mitt mouse ring umbrella")],
];
