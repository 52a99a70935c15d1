// Acts out story.ts in a real DSH with the plugin under test, and leaves the home as a crash would.
import { basename } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { startAlertService } from '../harness/alert-service.ts'
import { callChannel } from '../harness/fence.ts'
import { goalWorker, startsThenRuns } from '../harness/goal-worker.ts'
import { goalBar } from '../harness/goalbar.ts'
import { type Script, waitFor } from '../harness/index.ts'
import { ownWayWorker } from '../harness/own-way-worker.ts'
import { isGoalTurn, quote, todoBegunBy } from '../harness/reading.ts'
import type { Chat, Scene } from '../harness/scene.ts'
import * as story from './story.ts'
import { type Conversations, TYPED } from './story.ts'

export async function actOutStory(scene: Scene): Promise<Conversations> {
  const phone = await startAlertService()
  scene.home.cleanups.push(phone.close)
  scene.home.env[story.SAVED.hookVariable] = phone.url
  const alerted = (count: number) => waitFor(() => phone.received.length >= count, { what: `alert ${count}` })
  await saveSettings(scene)

  const goal = await withTerms(scene)
  await scene.restart({ env: story.observing(goal.id) })
  await pauseHalfWay(scene, goal)
  await run(scene, goal, ...Object.entries(story.NOTES).map(([scope, text]) => `/remember --${scope} ${text}`))

  // The observer goes off, since it counts another conversation's events against its ledger.
  await scene.restart({ env: {} })
  const undone = await finishedAfterNoAnswer(scene)
  await alerted(1)
  await run(scene, undone, '/loopx-undo', '/loopx-undo confirm')
  const twice = await finishedAndChecked(scene)
  await alerted(2)
  const cancelled = await hangingInItsTurn(scene, goalWorker({ todos: 1 }), TYPED.cancelled)
  await run(scene, cancelled, '/loopx-cancel')
  await cancelled.rests('cancelled')
  phone.answer = { status: 503 }
  const asking = await waitingForAnswer(scene)
  await waitFor(async () => (await asking.status()).includes('An alert'))

  // With the row off, whatever alert is due stays so.
  await scene.restart({ disabled: ['loopx-alerts'] })
  await finishSecondGoal(scene, twice)
  const stopped = await hangingInItsTurn(scene, ownWayWorker({ todos: 1 }), TYPED.stopped)
  await scene.dsh.cancel(stopped.id)
  await stopped.rests('stopped')
  const cut = await cutByCrash(scene)

  const chats = Object.entries({ goal, stopped, cut, undone, asking, cancelled, twice })
  return Object.fromEntries(chats.map(([part, { id, cwd }]) => [part, { id, folder: basename(cwd) }])) as Conversations
}

async function run(scene: Scene, { id }: Chat, ...lines: string[]): Promise<void> {
  for (const line of lines) {
    const reply = await scene.dsh.command(id, line)
    if (reply?.kind !== 'success') throw new Error(`${line} failed: ${reply?.text}`)
  }
}

async function saveSettings({ dsh }: Scene): Promise<void> {
  const { tokens, hookVariable, hookToken } = story.SAVED
  const target = { kind: 'webhook', url: `$${hookVariable}`, secret: '', token: hookToken, chatId: '' }
  const values = { budget: `${tokens} tokens`, answerTimeoutMs: '1 s', targets: [target], detail: true }
  const { settings } = await callChannel(dsh, 'loopx-settings', 'read', {})
  const edits = Object.entries(values).map(([key, value]) => [key, { value, seen: settings[key].value }])
  const { problems } = await callChannel(dsh, 'loopx-settings', 'save', { edits: Object.fromEntries(edits) })
  if (problems.length > 0) throw new Error(`The settings were not saved: ${JSON.stringify(problems)}`)
}

/** A conversation with no event is not kept, and the observer needs its id before DSH starts. */
async function withTerms(scene: Scene): Promise<Chat> {
  const { check, tokens, hours } = story.PAUSED
  const chat = await scene.chat(goalWorker({ todos: story.TODOS }))
  await scene.dsh.waitForSkill(chat.id)
  await run(scene, chat, `/loopx-check ${check}`, `/loopx-budget ${tokens} tokens ${hours}h`)
  return chat
}

/** Pause is pressed during the first automatic turn, which then finishes its todo. */
async function pauseHalfWay(scene: Scene, chat: Chat): Promise<void> {
  const worker = chat.script
  chat.script = async (request) => {
    if (todoBegunBy(request)) await goalBar(scene.dsh, chat.id).pause()
    return worker(request)
  }
  await chat.type(TYPED.goal)
  await goalBar(scene.dsh, chat.id).reaches('paused')
  await chat.rests('paused')
}

async function finishedAfterNoAnswer(scene: Scene): Promise<Chat> {
  const worker = goalWorker({ todos: ['Feed'] })
  const questions = [{ id: 'food', question: story.UNANSWERED }]
  const asked = [{ tool: { name: 'ask_user_question', args: { questions } } }]
  const chat = await scene.chat((request) => {
    if (!isGoalTurn(request)) return worker(request)
    // The worker would take the question's result for that of its own command.
    const messages = request.messages.filter(({ text }) => !text.includes('This is not an answer from the person'))
    return asked.shift() ?? worker({ ...request, messages })
  })
  await chat.type(TYPED.undone)
  await chat.rests('done')
  return chat
}

async function finishedAndChecked(scene: Scene): Promise<Chat> {
  const chat = await scene.chat(goalWorker({ todos: ['Weigh'], check: story.AGENTS_CHECK }))
  await chat.type(TYPED.twice)
  await chat.rests('done')
  return chat
}

async function finishSecondGoal(scene: Scene, chat: Chat): Promise<void> {
  chat.script = goalWorker({ todos: ['Measure'] })
  await chat.type(story.SECOND_TASK)
  await waitFor(async () => (await chat.workLog()).includes('Measure'))
  await chat.rests('done')
  await run(scene, chat, `/loopx-check ${story.NEXT.check}`, `/loopx-budget ${story.NEXT.tokens} tokens`)
}

async function waitingForAnswer(scene: Scene): Promise<Chat> {
  const chat = await scene.chat(
    startsThenRuns(`loopx-goal ask --question ${quote(story.QUESTION)}`, { todos: ['Paint'] }),
  )
  await chat.type(TYPED.asking)
  await chat.rests('needs_gate')
  return chat
}

async function hangingInItsTurn(scene: Scene, worker: Script, typed: string): Promise<Chat> {
  const chat = await scene.chat((request) => (isGoalTurn(request) ? { hang: true } : worker(request)))
  await chat.type(typed)
  await waitFor(() => chat.requests.some(isGoalTurn))
  return chat
}

async function cutByCrash(scene: Scene): Promise<Chat> {
  const chat = await scene.chat(() => ({ hang: true }))
  await chat.type(TYPED.cut)
  await waitFor(() => chat.requests.length > 0)
  const captured = async () => (await scene.dsh.fetch('/dsh-agent-memory/data/human')).text()
  await waitFor(async () => (await captured()).includes(TYPED.cut))
  // DSH writes its logs up to 200 ms late.
  await sleep(1000)
  await scene.dsh.kill()
  return chat
}
