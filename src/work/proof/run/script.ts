// The bash text that runs a check.

export const quoted = (word: string): string => `'${word.replaceAll("'", `'\\''`)}'`

/** In a bash of its own, so that an error quotes the person's lines and not ours. */
export async function scriptOf(command: string): Promise<string> {
  return `exec bash -o pipefail -c -- ${quoted(command)} 2>&1`
}
