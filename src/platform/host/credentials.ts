import type { Context } from './types.ts'

interface Credentials {
  resolve(name: string): Promise<{ value: string } | undefined>
}

/** DSH's credential of that name, or else the environment variable. A profile may have no store of credentials. */
export async function readCredential(ctx: Context, name: string): Promise<string | undefined> {
  const credentials = ctx.get('credentials') as Credentials | undefined
  try {
    return (await credentials?.resolve(name))?.value ?? process.env[name]
  } catch {
    // The store refuses a name that it could not hold.
    return process.env[name]
  }
}
