// The original dsh-loopx-plugin used this same folder: a `pip install --target` folder, and `loopx_cli.py` to run it.
import { utimes } from 'node:fs/promises'
import { join } from 'node:path'
import { namesIn, readText, replaceFile } from '../../system/files.ts'
import { LAUNCHER_MARK } from '../launcher.ts'
import { discardIfOld } from './generation.ts'

/** Any Python may run it, so it only hands over to the one in the receipt. */
const FORWARDER = `# ${LAUNCHER_MARK}. Conversations that the original plugin began still run this file.
import json, os, subprocess, sys

here = os.path.dirname(os.path.abspath(__file__))
with open(os.path.join(here, "current.json"), "rb") as receipt:
    python = json.loads(receipt.read().decode("utf-8"))["python"]["path"]
sys.exit(subprocess.call([python, "-I", "-S", "-X", "utf8", os.path.join(here, "launcher.py")] + sys.argv[1:]))
`

export function formerInstalls(root: string): string[] {
  const folders = namesIn(root).map((name) => join(root, name))
  return folders.filter((folder) => namesIn(folder).some((name) => /^loopx-.+\.dist-info$/.test(name)))
}

/** Once ours works: one LoopX serves old conversations too, and the former install is retired like a generation. */
export async function takeOver(root: string): Promise<void> {
  const script = join(root, 'loopx_cli.py')
  const text = await readText(script)
  if (text !== undefined && text !== FORWARDER) {
    await replaceFile(script, FORWARDER, 0o755)
    for (const folder of formerInstalls(root)) await utimes(folder, new Date(), new Date())
  }
  for (const folder of formerInstalls(root)) await discardIfOld(folder)
}
