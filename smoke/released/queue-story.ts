// A second home of each release from 0.4.0: a project with its own terms, a goal on its branch, and one that still waits.
import { basename } from 'node:path'
import { commitFirst, namedWorker, queueOf } from '../harness/queue.ts'
import type { Scene } from '../harness/scene.ts'

export const PROJECT = { check: 'test -e set-up.tmp && ls *.log', setup: 'touch set-up.tmp', tokens: 800_000 }
export const QUEUED = { ended: 'Write wallaby', waiting: 'Write 鸸鹋 as emu' }

/** Leaves the home as a crash would, and resolves with the conversation that queued the goals. */
export async function actOutQueue(scene: Scene): Promise<{ queuing: { id: string; folder: string } }> {
  await scene.restart({ settings: { 'loopx-driver': { queueBudget: '10 tokens', maxRunningGoals: 1 } } })
  scene.answerCopies(namedWorker())
  const chat = await scene.chat(() => ({ text: 'Hello.' }))
  const person = await commitFirst(chat.cwd)
  await person("echo '*.tmp' > .gitignore; git add .; git commit -qm Ignore")
  await scene.dsh.waitForSkill(chat.id, 'loopx', { timeoutMs: 300_000 })
  await chat.command(`/loopx-check --project ${PROJECT.check}`)
  await chat.command(`/loopx-setup --project ${PROJECT.setup}`)
  await chat.command(`/loopx-budget --project ${PROJECT.tokens} tokens`)
  for (const task of Object.values(QUEUED)) await chat.command(`/loopx-queue ${task}`)
  await queueOf(scene).reaches('wallaby', 'done')
  await queueOf(scene).reaches('emu', 'queue_budget')
  await scene.dsh.kill()
  return { queuing: { id: chat.id, folder: basename(chat.cwd) } }
}
