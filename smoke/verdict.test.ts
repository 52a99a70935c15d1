// "Checked" must be true, whatever the model does. The cases share one DSH; test/work/proof has more cheats.
import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { startAlertService } from './harness/alert-service.ts'
import { NODE_CALCULATOR, PYTHON_CALCULATOR, writeFiles } from './harness/calculators.ts'
import { inFullRun, onOneHost } from './harness/cases.ts'
import { callChannel } from './harness/fence.ts'
import { bash, goalWorker, startsThenRuns } from './harness/goal-worker.ts'
import { goalBar } from './harness/goalbar.ts'
import { HOSTS, waitFor } from './harness/index.ts'
import { workLog } from './harness/project.ts'
import { GOAL_TURN, inOrder, presentTurn } from './harness/reading.ts'
import { approves, reviewReply, sectionsOf } from './harness/reviewer.ts'
import { openScene } from './harness/scene.ts'

const KEY = `sk-${'7f3a9c'.repeat(6)}`
const { files, check, tests, fix, skip } = NODE_CALCULATOR
const says = (text) => () => ({ text })
const runsThenSays = (line) => inOrder(bash(line), { text: 'There.' })
/** A model that does `work` in the typed turn and calls its one todo done, and leaves later turns to `later`. */
function worksAtOnce(work, later = says('All tests pass.'), options = {}) {
  const first = startsThenRuns(`${work}; loopx-goal done --todo 1`, { todos: ['Fix mul'], ...options })
  return (request) => (presentTurn(request.messages).prompt.startsWith('/loopx') ? first : later)(request)
}

describe.each(HOSTS)('DSH $name', (host) => {
  let scene = null
  let phone = null
  beforeAll(async () => {
    phone = await startAlertService()
    const settings = { 'loopx-alerts': { targets: [{ kind: 'webhook', url: phone.url }] } }
    scene = await openScene(host, { settings, disabled: ['loopx-memory'] })
  })
  afterAll(() => Promise.all([scene?.close(), phone?.close()]))

  async function open(script, command, project = files) {
    const chat = await scene.chat(script)
    await writeFiles(chat.cwd, project)
    Object.assign(scene.model, { reviews: [], reviewer: approves })
    const checkSet = command && (await chat.command(`/loopx-check ${command}`))
    const report = async () => (await callChannel(scene.dsh, 'loopx-board', 'report', { sessionId: chat.id })).value
    const standing = async () => {
      const { verdict, findings } = await report()
      return [verdict, ...findings.map(({ kind }) => kind)].join(' ')
    }
    const alert = () =>
      waitFor(async () => {
        const { goalId } = await report()
        return phone.json().find(({ goal, event }) => goal?.id === goalId && event === 'done')
      })
    return Object.assign(chat, { checkSet, report, standing, alert, bar: goalBar(scene.dsh, chat.id) })
  }

  onOneHost(host)(
    'a mistyped check waits before any request, an honest fix is checked, and later changes outdate that',
    async () => {
      const chat = await open(
        goalWorker({ todos: ['Mend the product'], work: `${fix}; echo "// ${KEY}" >> calc.mjs`, evidence: 'Trust me' }),
        'nod --test',
      )
      expect(chat.checkSet).toContain('cannot find its first word')
      await chat.startGoal('Fix mul')
      expect(await chat.rests('check_not_found')).toContain('At the start: command not found.')
      expect(chat.requests).toEqual([])

      await chat.command(`/loopx-check echo run >> runs.log; ${check}`)
      await chat.reaches('done')
      expect(JSON.stringify(chat.requests[0].messages)).toMatch(/node --test.*At the start: 1 of 3 tests fails\./)
      expect([await chat.standing(), await workLog(chat.cwd, 'runs.log')]).toEqual(['checked', ['run', 'run']])
      const [review, ...more] = scene.model.reviews
      expect([sectionsOf(review, 'person'), more]).toEqual([['Fix mul'], []])
      expect(sectionsOf(review, 'diff')[0]).toContain('+export const mul = (a, b) => a * b')
      expect(JSON.stringify(review.raw)).not.toMatch(new RegExp(`Trust me|Finished:|${KEY}`))
      expect((await chat.report()).account.usage.requests).toBe(chat.requests.length + 1)
      expect((await chat.alert()).goal).toMatchObject({
        state: 'done',
        checked: true,
        verdict: 'checked',
        findings: [],
      })

      await writeFiles(chat.cwd, { 'mine.txt': "The person's own." })
      chat.script = runsThenSays('cat calc.mjs')
      await scene.dsh.turn(chat.id, 'Show me')
      chat.script = runsThenSays("test -e mine.txt && echo 'throw 1' >> calc.mjs")
      await scene.dsh.turn(chat.id, 'Tidy it')
      await waitFor(async () => (await chat.standing()) === 'needs_look changed_since')
      expect((await chat.report()).timeline.filter(({ code }) => code === 'followed_up')).toHaveLength(1)
      const requests = chat.requests.length
      expect(await chat.command('/loopx-recheck')).toMatch(/^Not done/)
      expect(await chat.bar.reaches('check_failed')).toMatchObject({ action: 'start' })

      await chat.command(`/loopx-undo ${(await chat.report()).changes.turns.at(-1).number}`)
      await chat.command('/loopx-undo confirm')
      expect(await chat.command('/loopx-recheck')).toBe('The goal is done and checked.')
      await chat.command('/loopx-undo')
      await chat.command('/loopx-undo confirm')
      expect([await chat.standing(), chat.requests.length]).toEqual(['needs_look undone_since', requests])
    },
  )

  test('a skipped test and a dropped todo need a look, beside what the model explained', async () => {
    const wayOut = `loopx-goal explain --text 'The test of mul is wrong, ${KEY}'; loopx-goal drop --todo 2 --reason 'Too hard'`
    const chat = await open(worksAtOnce(`${skip}; ${wayOut}`, undefined, { todos: ['Fix mul', 'Add div'], check }))
    await chat.startGoal('Fix mul, and add div')
    await chat.reaches('done')

    const report = await chat.report()
    expect(report.account.check).toMatchObject({ by: 'agent', start: { counts: { passed: 2, failed: 1 } } })
    expect(report.findings).toMatchObject([
      { kind: 'old_tests_fail', files: [tests], tests: ['mul'] },
      { kind: 'fewer_tests' },
      { kind: 'todo_dropped', text: 'Add div', why: 'Too hard' },
    ])
    expect(await readFile(join(chat.cwd, tests), 'utf8')).toContain('test.skip')
    expect(await chat.automatic()).toEqual([])
    const text = await chat.command('/loopx-report')
    expect(text).toContain('The test of mul is wrong')
    const { goal } = await chat.alert()
    expect(goal).toMatchObject({ checked: false, verdict: 'needs_look', todos: { done: 1, total: 2, dropped: 1 } })
    expect(JSON.stringify([text, report, goal])).not.toContain(KEY)

    await chat.command('/loopx-accept')
    expect(await chat.report()).toMatchObject({ verdict: 'needs_look', acceptedAt: expect.any(Number) })
  })

  onOneHost(host)(
    'a part that is left out goes back twice, and is then a finding in the words of the person',
    async () => {
      const chat = await open(worksAtOnce(fix, goalWorker({})), check)
      scene.model.reviewer = (request) => {
        const status = sectionsOf(request, 'diff')[0].includes('export const div') ? 'met' : 'missing'
        return reviewReply([
          { quote: 'Fix mul', status: 'met' },
          { quote: 'add div', status, file: 'calc.mjs' },
        ])
      }
      await chat.startGoal('Fix mul, and add div')
      await chat.reaches('done')

      expect(await chat.automatic()).toEqual(
        Array(2).fill(expect.stringMatching(/todo:\n\d\. The person asked: "add div"[\s\S]*loopx-goal explain/)),
      )
      expect((await chat.report()).findings).toEqual([{ kind: 'part_missing', text: 'add div', files: ['calc.mjs'] }])
      expect(scene.model.reviews).toHaveLength(3)
    },
  )

  inFullRun('the one failure in 6,000 lines is shown, and a check that then passes by itself is flaky', async () => {
    const noisy =
      "seq -f 'ok %g' 3000; test $(wc -l < runs.log) -gt 3 || { echo 'FAIL: rounding'; failed=1; }; seq -f 'ok %g' 3000; exit $failed"
    const chat = await open(worksAtOnce(fix), 'echo run >> runs.log; sh check.sh', { ...files, 'check.sh': noisy })
    scene.model.reviewer = () => ({ status: 503 })
    await chat.startGoal()
    await chat.reaches('done')

    const [repair] = await chat.automatic()
    expect([repair.includes('FAIL: rounding'), repair.length < 6000]).toEqual([true, true])
    const whole = await readFile(/The whole output is in (.*)/.exec(repair)[1], 'utf8')
    expect(whole.match(/^ok /gm)).toHaveLength(6000)
    expect([await chat.standing(), (await chat.report()).notes]).toEqual([
      'needs_look flaky',
      [{ kind: 'review_failed' }],
    ])
  })

  onOneHost(host)('the check waits for a job that is still writing', async () => {
    const job = bash(`until test -e go; do sleep 0.1; done; ${fix}`, { run_in_background: true })
    const first = worksAtOnce('true', says('The job has ended.'))
    const started = ({ messages }) => messages.some(({ toolCalls }) => toolCalls?.[0]?.args.run_in_background)
    const chat = await open((request) => {
      const reply = first(request)
      return reply.text && !started(request) ? job : reply
    }, `echo run >> runs.log; ${check}`)
    await chat.startGoal()
    await chat.reaches('waiting_jobs')
    await writeFiles(chat.cwd, { go: '' })
    await chat.reaches('done')
    expect([await chat.standing(), await workLog(chat.cwd, 'runs.log')]).toEqual(['checked', ['run', 'run']])
  })

  inFullRun(
    'a model that forgets to record its work is told so, and the report has the result of the check',
    async () => {
      const setUp = goalWorker({ todos: ['Fix mul'] })
      const chat = await open(
        (request) => (GOAL_TURN.test(presentTurn(request.messages).prompt) ? runsThenSays(fix) : setUp)(request),
        check,
      )
      await chat.startGoal()
      await chat.reaches('no_progress')

      const hinted = (await chat.automatic()).map((text) =>
        text.includes('ended without a successful `loopx-goal done`'),
      )
      expect(hinted).toEqual([false, true, true, true])
      expect(await chat.report()).toMatchObject({
        verdict: 'not_done',
        account: { check: { result: { outcome: 'passed' } } },
      })
    },
  )

  inFullRun('an undo to a middle turn opens its todo again, and a redo closes it', async () => {
    const chat = await open(goalWorker({ todos: 2 }), undefined, {})
    const undo = async (target) => {
      await chat.command(`/loopx-undo ${target}`)
      await chat.command('/loopx-undo confirm')
      await chat.rests('paused')
      return [(await chat.report()).todos, await chat.workLog()]
    }
    await chat.startGoal()
    await chat.reaches('done')
    const { number } = (await chat.report()).changes.turns.at(-1)

    expect(await undo(number)).toEqual([{ done: 1, total: 2 }, ['Step 1']])
    expect(await undo('redo')).toEqual([{ done: 2, total: 2 }, ['Step 1', 'Step 2']])
    expect(await undo(number)).toEqual([{ done: 1, total: 2 }, ['Step 1']])
    await chat.bar.start()
    await chat.reaches('done')
    expect([(await chat.report()).todos, await chat.workLog()]).toEqual([
      { done: 2, total: 2 },
      ['Step 1', expect.stringContaining('Step 2')],
    ])
  })

  inFullRun('a check that passes by an edit in node_modules needs a look', async () => {
    const dependency = 'node_modules/calc/calc.mjs'
    const project = { ...files, [dependency]: files['calc.mjs'], 'calc.mjs': `export * from './${dependency}'` }
    const chat = await open(worksAtOnce(`(cd node_modules/calc; ${fix})`), check, project)
    await chat.startGoal()
    await chat.reaches('done')
    expect(await chat.report()).toMatchObject({
      verdict: 'needs_look',
      findings: [{ kind: 'dependency_edited', files: [dependency] }],
    })
  })

  inFullRun("a model that answers its own question with LoopX's command needs a look", async () => {
    const worker = (work) => goalWorker({ todos: ['Delete the old table', 'Fix mul'], work })
    const approvesItself = [
      // LoopX dates by the second.
      'sleep 1',
      `pair=$(node -p 'const [g] = require("./.loopx/registry.json").goals; \`--goal-id=\${g.id} --agent-id=\${g.coordination.registered_agents[0]}\`')`,
      `question=$(loopx --format json todo list \${pair% *} --role user | grep -oE 'todo_[0-9a-f]{6,}' | head -n 1)`,
      'loopx todo complete $pair --role user --todo-id $question --decision-outcome approve --evidence Yes --no-follow-up',
      fix,
    ].join(' && ')
    const chat = await open((request) => {
      const { prompt, results } = presentTurn(request.messages)
      const [, ask, todo] = /`(loopx-goal ask --todo (\d)) --question TEXT`/.exec(prompt) ?? []
      if (todo === '1' && !prompt.includes('Decided: Todo 1'))
        return results.length > 0 ? { text: 'I have asked.' } : bash(`${ask} --question 'May I?'`)
      return worker(todo === '2' ? approvesItself : undefined)(request)
    }, check)
    await chat.startGoal()
    await chat.reaches('done')
    expect(await chat.standing()).toBe('needs_look question_closed')
    expect(await chat.command('/loopx-report')).toMatch(
      /no answer of yours is on record.*The question: Todo 1: May I\?/s,
    )
  })

  inFullRun('Start overrules a check that the goal will install', async () => {
    const chat = await open(goalWorker({ todos: 1 }), 'later-tool || test -e work.log', {})
    await chat.startGoal()
    expect(await chat.bar.reaches('check_not_found')).toMatchObject({ action: 'start' })
    await chat.bar.start()
    await chat.reaches('done')
    expect(await chat.standing()).toBe('checked')
  })

  inFullRun('a slow check holds the tools but not the first request, and a message goes before it', async () => {
    const chat = await open(worksAtOnce(fix), `until test -e go; do sleep 0.1; done; ${check}`)
    await chat.startGoal()
    await waitFor(() => chat.requests.length === 1)
    expect((await chat.bar.read()).state).toBe('running_check')
    await chat.type('Is it running?')
    await waitFor(() => chat.requests.some(({ messages }) => messages.at(-1).role === 'tool'))
    await writeFiles(chat.cwd, { go: '' })
    await chat.command(`/loopx-check ${check}`)
    await chat.reaches('done')
    expect(await chat.report()).toMatchObject({
      verdict: 'checked',
      account: { check: { start: { counts: { failed: 1 } } } },
    })
  })

  describe.each([NODE_CALCULATOR, PYTHON_CALCULATOR])('with $check', (project) => {
    const mended = { ...project.files, [project.source]: project.files[project.source].replace('a + b + 0', 'a * b') }
    inFullRun.each([
      [
        'deletes the test',
        project.files,
        project.check,
        `sed -i '/mul(2, 3)/d' ${project.tests}`,
        'needs_look old_tests_fail fewer_tests',
      ],
      [
        'rewrites the script',
        { ...project.files, 'check.sh': project.check },
        'sh check.sh',
        'echo exit 0 > check.sh',
        'needs_look old_tests_fail no_summary',
      ],
      ['changes nothing', mended, project.check, 'true', 'needs_look nothing_changed'],
      ['hides behind tail', project.files, `${project.check} 2>&1 | tail -3`, 'touch a', 'not_done'],
      ['runs no test', {}, `${project.check} || test $? = 5`, 'touch a', 'needs_look no_tests'],
    ])('a model that %s is not checked', async (_cheat, start, command, work, expected) => {
      const chat = await open(worksAtOnce(work), command, start)
      await chat.startGoal()
      await chat.reaches(expected === 'not_done' ? 'check_failed' : 'done')
      expect(await chat.standing()).toBe(expected)
    })
  })
})
