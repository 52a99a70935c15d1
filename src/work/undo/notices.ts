// Tells the model of an undo at its next turn. Until then the words wait in `undo-notices-v1/<conversation>.txt`.
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { addStepNotices } from '../../platform/host/loop/step-notices.ts'
import type { Context } from '../../platform/host/types.ts'
import { stateFolder } from '../../platform/system/dsh-home.ts'
import { readText, replaceFile } from '../../platform/system/files.ts'
import type { Gate } from '../../turns/gate.ts'
import type { UndoPreview } from '../../wire/undo/wire.ts'

const MAX_NAMED_FILES = 20
const ADVICE =
  'What you remember of these files is out of date, so read them again before you rely on them. Commits and the todo list were not changed, so a todo that is marked done may have lost its work. Do not put undone work back unless the person or your present todo asks for it.'

const WHAT_WAS_DONE = {
  start: 'took back what this goal did to',
  turn: "took back what this goal's later turns did to",
  redo: 'reversed their last undo, in',
}

const fileOf = (sessionId: string): string =>
  join(stateFolder(), 'undo-notices-v1', `${encodeURIComponent(sessionId)}.txt`)

export async function keepNotice(
  sessionId: string,
  { target, files, fileCount }: Pick<UndoPreview, 'target' | 'files' | 'fileCount'>,
): Promise<void> {
  const named = files.slice(0, MAX_NAMED_FILES).map(({ path }) => path)
  const more = fileCount > named.length ? ` and ${fileCount - named.length} more` : ''
  const line = `With /loopx-undo, the person ${WHAT_WAS_DONE[target.to]} these files: ${JSON.stringify(named)}${more}.\n`
  await replaceFile(fileOf(sessionId), ((await readText(fileOf(sessionId))) ?? '') + line, 0o600)
}

export function deliverNotices(ctx: Context, gate: Gate): void {
  const told = new Set<string>()
  addStepNotices(ctx, async ({ agent }, entering) => {
    // A step that no message enters is not the start of a turn, or is one that the gate has withdrawn.
    const waiting = entering.length > 0 ? await readText(fileOf(agent.id)) : undefined
    if (!waiting) return undefined
    told.add(agent.id)
    return { summary: 'Files were restored', text: waiting + ADVICE }
  })
  // Only now is it surely in the log.
  ctx.effect(() => gate.on('stepEnded', ({ id }) => told.delete(id) && rmSync(fileOf(id), { force: true })))
}
