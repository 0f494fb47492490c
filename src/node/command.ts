import { codeOf } from "../shared/failure.ts";

const NO_MEMORY = "There is not enough memory for the models. Close some programs, and try again.";

/** Runs a command from the folder where it was typed, and turns any failure into one line and an exit code. */
export async function runCommand(synopsis: string, main: (usage: Error) => Promise<void>): Promise<void> {
  const usage = new Error(`Usage: ${synopsis}`);
  if (process.argv.includes("--help")) return console.log(usage.message);
  if (process.env.npm_package_name === "altogether") process.chdir(process.env.INIT_CWD!);
  try {
    await main(usage);
  } catch (error) {
    console.error(codeOf(error) === "failNoMemory" ? NO_MEMORY : (error as Error).message);
    process.exitCode = 1;
  }
}

/** The named parts, or all of them. */
export function chooseParts<Part>(parts: Record<string, Part>, names: string[]): [string, Part][] {
  const unknown = names.find((name) => !Object.hasOwn(parts, name));
  if (unknown) throw new Error(`"${unknown}" is not one of: ${Object.keys(parts).join(", ")}`);
  return Object.entries(parts).filter(([name]) => !names.length || names.includes(name));
}
